"""Active learning for question answering and translation."""

from alqa.errors import InputError
from alqa.evidence import Evidence
from alqa.strategies.picker import Picker, Scores
from alqa.strategies.requirements import CheckedEvidence, needs
from alqa.strategies.selection import select

__all__ = ["CheckedEvidence", "Evidence", "InputError", "Picker", "Scores", "needs", "select"]
