"""SetFit with its defaults: one epoch over all pairs of labels, and then a logistic regression.

Many labels have too many pairs. Then it gets 20 of each kind a label, as in its paper.
"""

from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments

from benchmarks.competitors.jobs import Job, serve

MOST_FOR_ALL_PAIRS = 100


def solve(job: Job) -> list[int]:
    model = SetFitModel.from_pretrained(job.model)
    pairs = 20 if len(job.texts) > MOST_FOR_ALL_PAIRS else None
    arguments = TrainingArguments(
        seed=job.seed, num_iterations=pairs, report_to="none", save_strategy="no"
    )
    labels = Dataset.from_dict({"text": job.texts, "label": job.labels})
    Trainer(model=model, args=arguments, train_dataset=labels).train()
    return model.predict(job.test).tolist()


serve(solve)
