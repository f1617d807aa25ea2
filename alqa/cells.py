"""Keeping users' text from becoming a formula when a CSV file is opened in a spreadsheet."""

import re
from typing import Any

# Text that already looks guarded is guarded again, so that reading can always take one guard off.
FORMULA = re.compile(r"'*[=+\-@\t\r]")


def guard(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def unguard(cell: Any) -> Any:
    return cell.removeprefix("'") if isinstance(cell, str) and FORMULA.match(cell) else cell
