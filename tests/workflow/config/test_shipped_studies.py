"""What the studies that ship promise of their settings."""

import pytest

from alqa.core.files import read_json
from alqa.core.yaml_files import read_yaml
from alqa.workflow.config.study import study_of
from tests.support import ROOT


@pytest.mark.parametrize("name", ["relations", "drop", "it", "law"])
def test_a_confirmed_arm_stays_what_it_was_when_recommended_changes(name):
    path = ROOT / f"studies/confirm-{name}.yaml"
    study = study_of(read_yaml(path), path, {"qa": "longest", "translation": "longest"})
    ran = read_json(ROOT / f"figures/confirm-{name}/study.json")["datasets"]
    for dataset, experiment in study.datasets.items():
        today = [each.model_dump() for each in experiment.strategies]
        assert today == ran[dataset]["settings"]["strategies"]
