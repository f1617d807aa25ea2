"""What texts are known by."""

import hashlib
import re
import unicodedata

HASH = re.compile(r"\bx[0-9a-f]{15}\b")
BATCH_COLUMN = "alqa_batch"
"""The column that says which batch of a project a row belongs to."""


def hash_of(*texts: str) -> str:
    """The same whatever a spreadsheet or an editor does to their white space."""
    joined = "\n".join(" ".join(text.split()) for text in texts)
    digest = hashlib.sha256(unicodedata.normalize("NFC", joined).encode())
    # The letter keeps a spreadsheet from taking it for a number.
    return f"x{digest.hexdigest()[:15]}"
