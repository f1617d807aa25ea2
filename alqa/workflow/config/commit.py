"""The commit that this alqa is, where that can be told."""

import json
import subprocess
from functools import cache
from importlib import metadata

from alqa.core.files import HOME


@cache
def commit() -> str | None:
    """With "+edited" where a checkout's code differs from it."""
    try:
        if not (HOME / ".git").exists():
            origin = metadata.distribution("alqa").read_text("direct_url.json") or "{}"
            return json.loads(origin).get("vcs_info", {}).get("commit_id")
        edited = git("status", "--porcelain", "--", "alqa", "scripts")
        return git("rev-parse", "HEAD") + ("+edited" if edited else "")
    except (OSError, subprocess.CalledProcessError, metadata.PackageNotFoundError):
        return None


def git(*arguments: str) -> str:
    command = ["git", "--no-optional-locks", *arguments]
    return subprocess.check_output(command, cwd=HOME, text=True, stderr=subprocess.DEVNULL).strip()
