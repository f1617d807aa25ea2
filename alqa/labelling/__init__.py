"""Active learning on your own data, with people as the oracle."""

from alqa.labelling.evaluation.learning_curve import Progress
from alqa.labelling.evaluation.scores import Evaluation
from alqa.labelling.io.documents import Questions
from alqa.labelling.io.writers import write_batch, write_table
from alqa.labelling.project import Project

__all__ = ["Evaluation", "Progress", "Project", "Questions", "write_batch", "write_table"]
