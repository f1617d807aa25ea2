"""Active learning with people as the oracle, on the study's own tasks and strategies."""

from alqa.labelling.io.documents import Questions
from alqa.labelling.io.write_batch import write_batch
from alqa.labelling.io.write_table import write_table
from alqa.labelling.project import Project

__all__ = ["Project", "Questions", "write_batch", "write_table"]
