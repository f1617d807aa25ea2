"""The passes of question answering, with the fields of each text joined."""

from dataclasses import replace

import numpy as np
from scipy.special import softmax

from alqa.core.learner import Arrays, Request
from alqa.tasks.fields.learner import FieldReader
from alqa.tasks.qa import evidence as qa


def plain(reader: FieldReader, request: Request) -> Arrays:
    found = by_text(reader, qa.plain(reader, request))
    by_field = found["probs"]
    rows = likeliest_rows(by_field, by_field.shape[-1])
    says_no_answer = found["places"][..., 1] == 0
    return {
        "probs": row_probs(by_field, rows),
        "nll": found["nll"].mean(axis=1),
        "no_answer_probs": (by_field * says_no_answer).sum(axis=2).prod(axis=1, dtype=float),
        # A text's loss is the sum of its fields', which share one output layer.
        **{name: found[name].sum(axis=1) for name in ("gradients", "labelled_gradients")},
        **{name: found[name].mean(axis=1) for name in ("embeddings", "labelled_embeddings")},
        "places": found["places"],
        "rows": rows,
    }


def dropout(reader: FieldReader, request: Request) -> Arrays:
    """Every member weighs the rows that the plain pass found."""
    places, rows = request.earlier["places"], request.earlier["rows"]
    asked = replace(request, earlier={"places": np.concatenate(places)})
    members = by_text(reader, qa.dropout(reader, asked))["member_probs"].transpose(2, 0, 1, 3)
    return {"member_probs": np.stack([row_probs(each, rows) for each in members], axis=1)}


def labelled(reader: FieldReader, request: Request) -> Arrays:
    by_field = by_text(reader, qa.labelled(reader, request))["labelled_probs"]
    return {"labelled_probs": row_probs(by_field, likeliest_rows(by_field, by_field.shape[-1]))}


def by_text(reader: FieldReader, arrays: Arrays) -> Arrays:
    """(N × fields, …) → (N, fields, …)"""
    fields = len(reader.experiment.questions)
    return {
        name: values.reshape(len(values) // fields, fields, *values.shape[1:])
        for name, values in arrays.items()
    }


def likeliest_rows(probs_nfc: np.ndarray, count: int) -> np.ndarray:
    """(N, fields, count): each field's candidate in the likeliest rows, best first.

    A row is one value for each field, and the fields are taken as independent.
    A row among the best starts with one of the best starts, so only those are ever extended.
    """
    texts, fields, candidates = probs_nfc.shape
    logs_nr = np.zeros((texts, 1))
    rows_nfr = np.empty((texts, 0, 1), np.int32)
    for field in range(fields):
        extended = logs_nr[:, :, None] + log(probs_nfc[:, None, field])
        extended = extended.reshape(texts, logs_nr.shape[1] * candidates)
        best_nr = np.argsort(-extended, axis=1, kind="stable")[:, :count]
        logs_nr = np.take_along_axis(extended, best_nr, axis=1)
        start_n1r, candidate_n1r = np.divmod(best_nr[:, None].astype(np.int32), candidates)
        rows_nfr = np.hstack([np.take_along_axis(rows_nfr, start_n1r, axis=2), candidate_n1r])
    return rows_nfr


def row_probs(probs_nfc: np.ndarray, rows_nfr: np.ndarray) -> np.ndarray:
    """(N, rows): the products of the fields' probabilities, scaled to sum to 1."""
    logs_nr = log(np.take_along_axis(probs_nfc, rows_nfr, axis=2)).sum(axis=1)
    return softmax(logs_nr, axis=1).astype(np.float32)


def log(probs: np.ndarray) -> np.ndarray:
    """Finite, and so low at 0 that a row with such a candidate has the probability 0."""
    return np.log(np.maximum(probs, np.finfo(float).tiny, dtype=float))
