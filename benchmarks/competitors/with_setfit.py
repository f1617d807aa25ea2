"""SetFit with its defaults: one epoch over all pairs of labels, and then a logistic regression."""

from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments

from benchmarks.competitors.jobs import Job, serve


def solve(job: Job) -> list[int]:
    model = SetFitModel.from_pretrained(job.model)
    arguments = TrainingArguments(seed=job.seed, report_to="none", save_strategy="no")
    labels = Dataset.from_dict({"text": job.texts, "label": job.labels})
    Trainer(model=model, args=arguments, train_dataset=labels).train()
    return model.predict(job.test).tolist()


serve(solve)
