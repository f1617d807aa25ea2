"""The names by which alqa knows things in users' files: texts' hashes, and its own columns."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

from alqa.core.cells import column_name

HASH = re.compile(r"\bx[0-9a-f]{15}\b")
BATCH_COLUMN = "alqa_batch"
"""The column that says which batch of a project a row belongs to."""


def hash_of(*texts: str) -> str:
    """The same whatever a spreadsheet or an editor does to their white space."""
    joined = "\n".join(" ".join(text.split()) for text in texts)
    digest = hashlib.sha256(unicodedata.normalize("NFC", joined).encode())
    # The letter keeps a spreadsheet from taking it for a number.
    return f"x{digest.hexdigest()[:15]}"


def free_column(name: str, taken: Iterable[object], prefix: str) -> str:
    """The name, with the prefix as often as it takes to differ from the `taken` ones."""
    names = {column_name(str(each)) for each in taken}
    while column_name(name) in names:
        name = prefix + name
    return name
