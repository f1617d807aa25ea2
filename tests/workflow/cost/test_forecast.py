"""What `alqa plan` says of hours and disk."""

import re

import pytest

from alqa.cli import main
from alqa.core.errors import InputError
from alqa.core.settings import Training
from alqa.workflow.cost import rates
from alqa.workflow.cost.estimates import Estimate, fitting
from alqa.workflow.cost.shapes import BASE, Shape, shape_in

pytestmark = pytest.mark.usefixtures("no_timing")


def planned(project, capsys, *options):
    """The table's rows by their first word, and all that is printed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.root)
        main(["plan", "tiny.yaml", *options])
    printed = capsys.readouterr().out
    return {line.split()[0]: line.split() for line in printed.splitlines()}, printed


def test_the_work_is_counted_and_the_hours_go_by_the_finished_jobs(project, capsys):
    project.set("regular", seeds=[0, 1, 2], budget={"rounds": 3})
    project.set("absent", strategies=["random"], split={"source": "mrqa/dev/DROP", "test": 10})
    rows, printed = planned(project, capsys)
    # 2 arms × 3 seeds; a round 0 and 2 × 3 trainings a seed; margin scores 3 times a seed.
    assert rows["regular"][1:5] == ["2", "6", "21", "9"]
    assert float(rows["regular"][-1]) > 0 and float(rows["absent"][-1]) > 0
    assert "going by the finished jobs" in printed and "mrqa/dev/DROP" in printed


def test_before_anything_has_run_there_are_hours_and_the_disk_is_within_a_fifth(
    finished, fresh, capsys
):
    rows, printed = planned(fresh, capsys)
    files = [*finished.results.rglob("*"), *finished.figures.rglob("*")]
    used = sum(path.stat().st_size for path in files if path.is_file())
    assert float(rows["all"][-3]) * 1e9 == pytest.approx(used, rel=0.2)
    assert re.search(r"About \d+ s left, from a short timing", printed)
    assert "guessed" not in printed and not (fresh.root / "results").exists()


def test_a_gpu_is_named_or_given_by_its_rate(fresh, capsys):
    assert "on a GPU of 20 TFLOP/s, one job at a time" in planned(fresh, capsys, "--gpu", "20")[1]
    assert rates.stated("H100", "bf16").reads > rates.stated("h100", "fp32").reads
    for wrong in ("a1000", "0", "nan", "-3"):
        with pytest.raises(InputError, match="name one of h100, or give its TFLOP/s"):
            rates.stated(wrong, "fp32")


def test_a_training_by_hand():
    shape = Shape(bytes=0, weights=3000, in_layers=1000, layers=4, hidden=8)
    whole = fitting(shape, Training(epochs=2, batch_size=4), examples=10, tokens_each=5)
    # Six operations a weight and token: two forward, four backward.
    assert (whole.updates, whole.trains, whole.reads) == (6, 6 * 1000 * 100, 0)
    top = fitting(shape, Training(epochs=2, batch_size=4, top_layers=1), 10, 5)
    assert (top.trains, top.reads, top.weights_updated) == (6 * 250 * 100, 2 * 750 * 100, 6 * 250)
    averaged = Training(epochs=2, batch_size=4, restart=True, averaging={"folds": 2})
    assert fitting(shape, averaged, 10, 5, updates=7).updates == 3 * 7
    speed = rates.Rates("any", reads=10, decodes=1, trains=5, weights_updated=2)
    assert speed.seconds(Estimate(1, reads=20, decodes=3, trains=20, weights_updated=10)) == 15


def test_a_models_shape_is_read_from_its_header(bert, tmp_path):
    shape = shape_in(bert)
    # Four square matrices for attention and two of 128 × 512, with their biases and two norms.
    a_layer = 4 * 128 * 129 + 2 * 128 * 512 + 512 + 128 + 4 * 128
    assert (shape.layers, shape.hidden, shape.in_layers) == (2, 128, 2 * a_layer)
    (tmp_path / "model.safetensors").write_bytes(b"damaged")
    assert shape_in(tmp_path) is None
    assert BASE.scaled_to(BASE.bytes / 2).in_layers == BASE.in_layers / 2


@pytest.mark.slow
def test_this_machine_can_be_timed(monkeypatch):
    monkeypatch.undo()
    found = rates.timed("fp32")
    assert min(found.reads, found.trains, found.weights_updated) > 0
