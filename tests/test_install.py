"""Installed into a new environment, alqa runs in an empty folder outside the checkout."""

import os
import subprocess
import sys

import pytest
import yaml

from tests.support import ROOT
from tests.workflow.project import TINY

pytestmark = pytest.mark.install


def call(*command, cwd=None):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_demo_and_a_users_study_run(tmp_path, origin):
    call(sys.executable, "-m", "venv", tmp_path / "environment")
    pip, alqa = (tmp_path / "environment/bin" / name for name in ("pip", "alqa"))
    package = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        call(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("alqa-*.whl")
    call(pip, "install", "--constraint", ROOT / "envs/constraints.txt", package)

    (folder := tmp_path / "my work").mkdir()
    printed = call(alqa, "run", cwd=folder)
    assert all(name in printed for name in ("questions", "sentences", "digits", "curves.png"))
    assert (folder / "figures/demo/curves.png").exists()

    (folder / "more.yaml").write_text("extends: starter\n")
    call(alqa, "run", "more.yaml", cwd=folder)
    assert (folder / "figures/more/runs.csv").read_text().count(",published,") == 12

    (folder / "mine.py").write_text("def pick(evidence):\n    return evidence.words\n")
    (folder / "mine.json").write_bytes((ROOT / "alqa/data/demo/qa.json").read_bytes())
    strategies = [{"name": "mine", "use": "./mine.py:pick"}]
    dataset = {"strategies": strategies, "split": {"source": "mine.json", "test": 20}}
    (folder / "my-study.yaml").write_text(yaml.safe_dump(TINY | {"datasets": {"own": dataset}}))
    call(alqa, "run", "my-study.yaml", cwd=folder)
    assert (folder / "results/my-study/own/mine/none/seed-0/round-2/selected.csv").exists()

    # Without --fresh, the runs that were just published would be taken as done.
    again = ["run", "my-study.yaml", "--fresh", "--results-dir", "other"]
    assert "gpu=1" in call(alqa, *again, "--", "--profile", "slurm", "-n", cwd=folder)
