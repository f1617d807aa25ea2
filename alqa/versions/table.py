"""The versions of alqa's parts, and whether its code is the code that they stand for.

versions.yaml declares each part's version. code_hashes.txt has the hash of every file as it was
committed with those versions, and `make versions` writes it. A file with another hash has been
edited, and counts as a version of its own.
"""

import json
import subprocess
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import yaml

from alqa.core.files import HOME, PACKAGE
from alqa.versions.code import closure, is_wiring, module_file, parse, shipped_name

VERSIONS = Path(__file__).with_name("versions.yaml")
HASHES = Path(__file__).with_name("code_hashes.txt")
DRAWN_FROM = (".csv", ".jinja", ".mplstyle", ".bib")


class Part(NamedTuple):
    """A reader, learner, strategy or stage, as far as one job runs it."""

    kind: str
    name: str
    code: tuple[str | Path | None, ...]
    """Modules and files. All that they import belongs to it too."""


@cache
def declared_versions() -> dict[str, dict[str, int]]:
    return yaml.safe_load(VERSIONS.read_bytes())


@cache
def committed_hashes() -> dict[str, str]:
    return dict(line.split() for line in HASHES.read_text("utf-8").splitlines())


@cache
def code_of(parts: tuple[Part, ...]) -> tuple[dict[str, str], dict[str, int], dict[str, str]]:
    """The `files`, `versions` and `edits` of a recipe."""
    roots = [module_file(c) if isinstance(c, str) else c for p in parts for c in p.code if c]
    own: dict[str, str] = {}
    edits = {}
    for path in sorted(closure(roots)):
        if not (name := shipped_name(path)):
            own[path.name] = f"{own.get(path.name, '')}{parse(path).hash}"
        elif parse(path).hash != committed_hashes().get(name):
            edits[name] = parse(path).hash
    versions = {f"{p.kind} {p.name}": declared_versions()[p.kind].get(p.name, 1) for p in parts}
    return own, {part: number for part, number in versions.items() if number > 1}, edits


def drawing_files() -> list[Path]:
    """What the report reads, besides its code."""
    files = [*(PACKAGE / "analysis").rglob("*.*"), PACKAGE / "core/references.bib"]
    return sorted(path for path in files if path.suffix in DRAWN_FROM)


def todays_hashes() -> dict[str, str]:
    files = [*PACKAGE.rglob("*.py"), *HOME.glob("scripts/*.py"), *drawing_files()]
    found = {str(shipped_name(path)): parse(path).hash for path in files if not is_wiring(path)}
    return dict(sorted(found.items()))


@cache
def commit() -> str | None:
    """The commit that this alqa is, if known. With "+edited" if the code differs from it."""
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
