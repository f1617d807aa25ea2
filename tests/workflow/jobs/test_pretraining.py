import numpy as np
from safetensors.numpy import load_file

from tests.workflow.in_process import run_study
from tests.workflow.project import TINY


def test_pretraining_trains_the_layers_that_the_rounds_freeze(tmp_path, bert):
    dataset = TINY["datasets"]["adapted"] | {"training": {"top_layers": 1}, "strategies": "random"}
    workspace, _ = run_study(tmp_path, TINY | {"datasets": {"a": dataset}})
    (pretrained,) = workspace.results.glob("_pretrained/*/model/model.safetensors")
    lowest = "bert.encoder.layer.0.attention.self.query.weight"
    before, after = (load_file(path)[lowest] for path in (bert / "model.safetensors", pretrained))
    assert np.abs(after - before).max() > 1e-5
