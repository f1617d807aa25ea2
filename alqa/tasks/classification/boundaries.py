"""Points in a plane, and the line between their two classes."""

import numpy as np
import pandas as pd
import pyarrow as pa

from alqa.core.learner import Arrays


def of_pool(pool: pa.Table) -> dict[str, pd.DataFrame]:
    if not is_flat(pool):
        return {}
    x, y = np.stack(pool["features"].to_numpy()).T
    columns = {"id": pool["id"].to_pylist(), "x": x, "y": y, "label": pool["label"].to_pylist()}
    return {"points": pd.DataFrame(columns)}


def of_run(pool: pa.Table, rows: list[np.ndarray], arrays: Arrays) -> dict[str, pd.DataFrame]:
    """`rows` are those that each round labelled."""
    if not is_flat(pool):
        return {}
    weights = arrays["weights"][:, 0].round(6)
    lines = [
        (number, pool["id"][row].as_py(), *weights[number])
        for number, batch in enumerate(rows)
        for row in batch
    ]
    columns = ["round", "id", "weight_x", "weight_y", "bias"]
    return {"boundaries": pd.DataFrame(lines, columns=columns)}


def is_flat(pool: pa.Table) -> bool:
    return len(pool["features"][0]) == len(pool["label"].unique()) == 2
