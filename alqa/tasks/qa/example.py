"""The example with which Lin 2024 explains F1."""

from alqa.tasks.qa.metrics import f1, normalise


def worked_example() -> dict[str, str | float]:
    """Its F1 with and without MRQA's normalisation."""
    prediction, answer = "the 14-story Theodore M. Hesburgh Library", "Theodore M. Hesburgh Library"
    return {
        "prediction": prediction,
        "answer": answer,
        "f1": 100 * f1(normalise(prediction), normalise(answer)),
        "f1_unnormalised": 100 * f1(prediction.split(), answer.split()),
    }
