"""The sizes of the data sets, and a worked example of the metric."""

from collections.abc import Iterator

import pandas as pd

from alqa.analysis.results import StudyResults
from alqa.analysis.tables.costs import last_labels
from alqa.analysis.tables.table import Table, cells
from alqa.core.settings import FULL

FACTS = ["pool", "test", "test_groups", "pool_contexts", "pool_words"]


def sizes(results: StudyResults) -> pd.DataFrame:
    rows = []
    for dataset in results.datasets:
        facts, runs = dataset.about["facts"] or {}, pd.concat(map(last_labels, dataset.cases))
        rows.append(
            {"dataset": dataset.name, "task": dataset.settings["task"], "seeds": dataset.seeds}
            | {"labelled": runs.loc[runs["strategy"] != FULL, "labelled"].mean()}
            | {name: facts.get(name) for name in FACTS}
        )
    return pd.DataFrame(rows).astype(dict.fromkeys(FACTS, "Int64"))


def datasets(results: StudyResults) -> Iterator[Table]:
    rows = sizes(results)
    rows["labelled_share"] = rows["labelled"] / rows["pool"]
    shown = {
        "Data set": rows["dataset"],
        "Task": rows["task"],
        "Pool": cells(rows, "{pool:,}"),
        "Pool contexts": cells(rows, "{pool_contexts:,}"),
        "Labelled": cells(rows, "{labelled:,.0f}", " ({labelled_share:.1%})"),
        "Test": cells(rows, "{test:,}"),
        "Test groups": cells(rows, "{test_groups:,}"),
        "Seeds": cells(rows, "{seeds:d}"),
    }
    caption = (
        "Sizes in examples. Labelled: by the last round, with its share of the pool. Test groups: "
        "the independent units that the intervals resample."
    )
    yield Table("datasets", "Data sets", caption, rows, pd.DataFrame(shown))


def metric_example(results: StudyResults) -> Iterator[Table]:
    if example := results.study["metric_example"]:
        rows = pd.DataFrame([example])
        shown = {
            "Prediction": rows["prediction"],
            "Answer": rows["answer"],
            "F1": cells(rows, "{f1:.1f}"),
            "F1, not normalised": cells(rows, "{f1_unnormalised:.1f}"),
        }
        caption = (
            "F1 is the harmonic mean of the precision and recall of the predicted words. MRQA's "
            "evaluator, used throughout, first drops case, punctuation and articles."
        )
        yield Table("metric-example", "F1 on one example", caption, rows, pd.DataFrame(shown))
