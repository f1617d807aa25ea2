"""`python -m paper FILE.pdf` builds the paper. With no file, it brings the docs up to date."""

import subprocess
import sys
from pathlib import Path

from alqa.core.errors import InputError, one_line_errors
from alqa.core.files import HOME
from paper import studies, writing
from paper.typesetting import typeset


def update_data_files() -> None:
    """The texts are filled in from data files, which must first follow the runs."""
    for folder in studies.with_changed_runs():
        report = [sys.executable, "-m", "alqa", "report", str(studies.file_of(folder.name))]
        subprocess.run(report, cwd=HOME, stdout=sys.stderr, check=True)
    if stale := studies.with_changed_runs():  # A report never replaces a fuller one.
        raise InputError(
            f"{stale[0] / 'runs'}: holds other runs than the study has: "
            "run the study to make those that it lacks, and delete those of former settings"
        )


with one_line_errors():
    update_data_files()
    if len(sys.argv) > 1:
        Path(sys.argv[1]).write_bytes(typeset())
    else:
        for path, text in writing.pages().items():
            path.write_text(text, "utf-8")
