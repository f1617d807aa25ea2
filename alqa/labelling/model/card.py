"""A saved model's card, as the Hugging Face hub shows it."""

from pathlib import Path

import yaml

from alqa import __version__
from alqa.core.task import Task
from alqa.labelling.model.calibration import Calibration
from alqa.labelling.model.metadata import own_settings

MARK = "Saved by `alqa train`"


def card_path(folder: Path) -> Path:
    """A README of the user's own is never replaced."""
    readme = folder / "README.md"
    is_foreign = readme.exists() and MARK.encode() not in readme.read_bytes()
    return folder / "MODEL_CARD.md" if is_foreign else readme


def card(task: Task, labels: int, seed: int, calibration: Calibration | None) -> str:
    """It quotes no label, and of a starting folder only the name."""
    experiment, start = task.experiment, Path(task.experiment.model).expanduser()
    header = {"library_name": "transformers", "tags": ["alqa", experiment.task]}
    if not start.is_dir():
        header["base_model"] = experiment.model.partition("@")[0]
    settings = {
        "task": experiment.task,
        "model": start.resolve().name if start.is_dir() else experiment.model,
        **own_settings(experiment),
        "precision": experiment.precision,
        "seed": seed,
        "training": experiment.training.model_dump(mode="json", exclude_none=True),
    }
    # Indented, and not fenced, so that no question can end the block.
    listing = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, default_flow_style=None)
    listing = "".join(f"    {line}\n" for line in listing.splitlines())
    confidence = (
        f"`confidence` is {task.predictor.meaning}. It was calibrated by Platt scaling on "
        f"{calibration.examples:,} of the labels, each predicted by a model that had not seen it."
        if calibration
        else "`confidence` is the model's own likelihood, and is not calibrated."
    )
    if calibration and task.predictor.may_abstain:
        confidence += (
            " It gives no answer where the log-odds of that against its best answer exceed "
            f"{calibration.threshold:g}, a threshold that was chosen on the same predictions."
        )
    return f"""\
---
{yaml.safe_dump(header, sort_keys=False)}---

# A model for the task `{experiment.task}`

{MARK} (version {__version__}), after training on {labels:,} labelled {task.noun}.

## Use

```sh
alqa predict FILE --model FOLDER --out filled.xlsx
alqa evaluate TEST --model FOLDER
```

{confidence}

## Settings

{listing}
## Limits

No score is recorded here: measure one with `alqa evaluate`, on a random draw of your own data.
The licence of the starting model applies, and the weights may reveal what they were trained on.
"""
