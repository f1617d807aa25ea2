"""Each edit of a finished study reruns exactly the jobs that it touches."""

import os
import shutil
import subprocess

import pytest

from tests.workflow.project import CHECKOUT, REPORT, TINY


def arm(folder, rounds, scored=False):
    """An arm's own jobs. Round 1's scores are shared, and so not among them."""
    jobs = {f"{folder}/round-{number}/{step}" for number in rounds for step in ("select", "train")}
    return jobs | {
        f"{folder}/round-{number}/score-plain" for number in rounds if scored and number > 1
    }


def regular(seed=0, name="regular"):
    """Round 0 of the regular setting, and all that follows."""
    shared = {f"{name}/_shared/seed-{seed}/{step}" for step in ("train", "score-plain")}
    random = arm(f"{name}/random/none/seed-{seed}", [1, 2])
    return shared | random | arm(f"{name}/margin/none/seed-{seed}", [1, 2], scored=True)


HUDS = arm("adapted/huds/none/seed-0", [1])
ADAPTED = HUDS | {"adapted/_shared/seed-any/train", "adapted/_shared/seed-any/score-plain"}
PRETRAIN = {"_pretrained/google-bert-uncased-L-2-H-128-A-2/pretrain"}
PREPARE = {"regular/_data/split", "regular/_data/tokenise"}


def touch_everything(project):
    for name in [*CHECKOUT, "tiny.yaml", "questions.json"]:
        for path in [project.root / name, *(project.root / name).rglob("*")]:
            os.utime(path)


def reword(project):
    project.replace("alqa/tasks/neural/training.py", "# A seed for each step", "# One seed a step")
    project.replace("alqa/tasks/neural/training.py", "with a linear schedule", "that decays")
    project.replace("alqa/core/metric.py", "as a report writes it.", "for a report.")
    project.replace("alqa/tasks/neural/training.py", "training has diverged", "it has diverged")
    project.replace("scripts/train.py", "End a round", "Finish a round")
    project.replace("rules/rounds.smk", "picks a batch.", "chooses a batch.")
    project.replace("tiny.yaml", "task: qa", "task: qa  # questions")


def switch_branch_and_back(project):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run(
            ["git", *identity, *arguments], cwd=project.root, check=True, capture_output=True
        )

    git("init", "--initial-branch=main")
    git("add", "alqa/tasks/neural/training.py", "tiny.yaml", "questions.json", "figures")
    git("commit", "--message=study")
    git("switch", "--orphan", "other")
    assert not (project.root / "tiny.yaml").exists()
    git("switch", "main")


def edit_training_code(project):
    project.replace("alqa/tasks/neural/training.py", "rate * share", "rate * share**2")


def edit_metric_code(project):
    project.replace("alqa/tasks/qa/metrics.py", "2 * shared /", "shared /")


def edit_plotting_code(project):
    with (project.root / "alqa/analysis/figures/learning_curves.py").open("a") as file:
        file.write("\nWIDTH = 1\n")


def lose_snakemakes_notes_and_edit(project):
    shutil.rmtree(project.root / ".snakemake")
    project.set("adapted", strategies=[{"name": "huds", "weight": 0}])


def add_a_task(project):
    """With a column, a role and a key of its own."""
    tasks = project.root / "alqa/tasks"
    shutil.copytree(tasks / "translation", tasks / "summary")
    project.replace("alqa/tasks/summary/task.py", "tasks.translation", "tasks.summary")
    project.replace("alqa/tasks/summary/task.py", '"target"', '"abstract"')
    project.replace(
        "alqa/tasks/summary/settings.py", "    languages:", "    brief: int = 1\n    languages:"
    )
    line = '"summary": "alqa.tasks.summary.task:Translation",'
    project.replace("alqa/tasks/catalogue.py", "TASKS = {", f"TASKS = {{{line}")


def add_an_evidence_field(project):
    """Which every task gives."""
    field = 'rows: np.ndarray | None = declared("counts", "N")'
    project.replace(
        "alqa/core/evidence.py", "    nll: np.ndarray |", f"    {field}\n    nll: np.ndarray |"
    )
    (project.root / "alqa/loop/rows.py").write_text("def rows(this):\n    return this.candidates\n")
    project.replace("alqa/loop/catalogue.py", "= {", '= {"rows": "alqa.loop.rows:rows",')
    project.replace("alqa/core/task.py", '("ids", ', '("ids", "rows", ')


def add_unused_settings(project):
    for file, sections in {
        "alqa/core/settings/data.py": ["Slice", "Reading"],
        "alqa/core/settings/budget.py": ["Budget"],
        "alqa/core/settings/training.py": ["Training", "Scoring"],
        "alqa/core/settings/experiment.py": ["Experiment"],
        "alqa/tasks/qa/settings.py": ["Windows"],
    }.items():
        for name in sections:
            line = f"class {name}(Section):\n"
            project.replace(file, line, f"{line}    new_{name.lower()}: float = 0.5\n")


def add_a_longer_round(project):
    project.set("regular", budget={"batch": [4, 4, 8]})


EDITS = {
    "task added": (add_a_task, set()),
    "evidence field added": (add_an_evidence_field, set()),
    "unused settings added": (add_unused_settings, set()),
    "another task's key": (lambda project: project.set("regular", generation={"beams": 3}), set()),
    "a size a round": (
        add_a_longer_round,
        arm("regular/random/none/seed-0", [3])
        | arm("regular/margin/none/seed-0", [3], True)
        | REPORT,
    ),
    "a default that is read": (
        lambda project: project.replace(
            "alqa/core/settings/training.py", "rank: PositiveInt = 8", "rank: PositiveInt = 2"
        ),
        {"adapted/huds/none/seed-0/round-1/train"} | REPORT,
    ),
    "none": (lambda project: None, set()),
    "touch": (touch_everything, set()),
    "comments": (reword, set()),
    "key order": (lambda project: project.write_study(TINY, sort_keys=True), set()),
    "git branch": (switch_branch_and_back, set()),
    "no .snakemake": (lambda project: shutil.rmtree(project.root / ".snakemake"), set()),
    "plotting code": (edit_plotting_code, {"_report/draw"}),
    "metric code": (edit_metric_code, REPORT),
    "a figure lost": (lambda project: (project.figures / "curves.png").unlink(), {"_report/draw"}),
    "a data file overwritten": (
        lambda project: project.replace("figures/tiny/labels.csv", "margin", "other"),
        REPORT,
    ),
    "another name for the unit": (
        lambda project: project.set("regular", budget={"unit": "sentences"}),
        REPORT,
    ),
    "a decoding setting": (
        lambda project: project.set("adapted", windows={"answer": 5}),
        ADAPTED | REPORT,
    ),
    "a module that one strategy imports": (
        lambda project: project.replace(
            "alqa/strategies/machinery/plane.py", "STRATA = 10", "STRATA = 5"
        ),
        HUDS | REPORT,
    ),
    "strategy's module": (
        lambda project: project.replace("alqa/strategies/uncertainty.py", "-top_gap(", "top_gap("),
        arm("regular/margin/none/seed-0", [1, 2], scored=True) | REPORT,
    ),
    "strategy's options": (
        lambda project: project.set("adapted", strategies=[{"name": "huds", "weight": 1}]),
        HUDS | REPORT,
    ),
    "strategy's options, no .snakemake": (lose_snakemakes_notes_and_edit, HUDS | REPORT),
    "strategy added": (
        lambda project: project.set("regular", strategies=["random", "kcenter", "margin"]),
        arm("regular/kcenter/none/seed-0", [1, 2], scored=True) | REPORT,
    ),
    "strategy with new evidence added": (
        lambda project: project.set(
            "adapted", strategies=[{"name": "huds", "weight": 0.5}, "bald"]
        ),
        arm("adapted/bald/none/seed-0", [1]) | {"adapted/_shared/seed-0/score-dropout"} | REPORT,
    ),
    "filter added": (
        lambda project: project.set("adapted", filters=["none", "unique_context"]),
        arm("adapted/huds/unique_context/seed-0", [1]) | REPORT,
    ),
    "seed added": (lambda project: project.set("regular", seeds=[0, 1]), regular(seed=1) | REPORT),
    "data set added": (
        lambda project: project.set("more", **TINY["datasets"]["regular"]),
        regular(name="more") | {"more/_data/split", "more/_data/tokenise"} | REPORT,
    ),
    "one more round": (
        lambda project: project.set("regular", budget={"rounds": 3}),
        arm("regular/random/none/seed-0", [3])
        | arm("regular/margin/none/seed-0", [3], True)
        | REPORT,
    ),
    "one round fewer": (lambda project: project.set("regular", budget={"rounds": 1}), REPORT),
    "training setting": (
        lambda project: project.set("regular", training={"epochs": 3}),
        regular() | REPORT,
    ),
    "adapter's training setting": (
        lambda project: project.set("adapted", training={"adapter": {"rank": 2}}),
        {"adapted/huds/none/seed-0/round-1/train"} | REPORT,
    ),
    "oracle": (
        lambda project: project.set("adapted", oracle={"noise": 0.5}),
        {"adapted/huds/none/seed-0/round-1/train"} | REPORT,
    ),
    "main metric": (lambda project: project.set("regular", metric="exact_match"), REPORT),
    "top layers": (
        lambda project: project.set("regular", training={"top_layers": 1}),
        {"regular/_data/cache"} | regular() | REPORT,
    ),
    "data file": (
        lambda project: project.replace("questions.json", ": habitat", ": where"),
        {"_sources/questions-json/fetch_source"} | PREPARE | regular() | REPORT,
    ),
    "training code": (edit_training_code, PRETRAIN | ADAPTED | regular() | REPORT),
    "a result deleted": (
        lambda project: (
            project.results / "adapted/huds/none/seed-0/round-1/predictions.json"
        ).unlink(),
        {"adapted/huds/none/seed-0/round-1/train"} | REPORT,
    ),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_reruns_exactly(project, name):
    edit, expected = EDITS[name]
    edit(project)
    assert project.planned() == expected


@pytest.mark.slow
def test_after_each_edit_the_results_are_those_of_a_clean_run(finished, tmp_path):
    """Arms do not depend on each other, so one clean run serves all the edits that only add."""
    adding = ["strategy added", "filter added", "seed added", "data set added", "one more round"]
    widest = finished.clean_copy(tmp_path / "widest")
    for name in adding:
        EDITS[name][0](widest)
    EDITS["strategy with new evidence added"][0](widest)
    widest.run()
    wide = widest.outcomes()
    wide_metrics = set(wide["figures/tiny/metrics.csv"].splitlines())
    for number, name in enumerate(
        [
            *adding,
            "strategy with new evidence added",
            "one round fewer",
            "a result deleted",
            "plotting code",
        ]
    ):
        project = finished.copy(tmp_path / str(number))
        EDITS[name][0](project)
        project.run()
        found = project.outcomes()
        assert set(found["figures/tiny/metrics.csv"].splitlines()) <= wide_metrics, name
        rounds = {path: content for path, content in found.items() if path.startswith("results")}
        assert rounds == {path: wide[path] for path in rounds}, name
        assert project.planned() == set(), name


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "metric code",
        "strategy's module",
        "strategy's options",
        "training setting",
        "top layers",
        "data file",
        "training code",
    ],
)
def test_after_an_edit_that_changes_results_they_are_those_of_a_clean_run(
    finished, project, tmp_path, name
):
    EDITS[name][0](project)
    clean = project.clean_copy(tmp_path / "clean")
    project.run()
    clean.run()
    assert project.outcomes() == clean.outcomes() != finished.outcomes()
    assert project.planned() == set()


def test_a_users_strategy_reruns_when_a_module_beside_it_changes(fresh):
    (fresh.root / "mine.py").write_text(
        "from helpers import sign\n\ndef pick(e):\n    return sign() * e.probs[:, 0]\n"
    )
    (fresh.root / "helpers.py").write_text(
        "from alqa.strategies.machinery.geometry import BLOCK\n\ndef sign():\n    return BLOCK\n"
    )
    strategies = ["random", {"name": "mine", "use": "./mine.py:pick"}]
    own = {"strategies": strategies, "split": {"source": "blobs", "test": 9}}
    fresh.write_study(
        TINY | {"task": "classification", "model": "linear_svm", "datasets": {"a": own}}
    )
    fresh.run("--until", "trajectory")
    for file, old, new in [
        ("helpers.py", "return BLOCK", "return -BLOCK"),
        ("alqa/strategies/machinery/geometry.py", "2**21", "2**20"),
    ]:
        fresh.replace(file, old, new)
        assert fresh.planned() == {"a/mine/none/seed-0/trajectory"} | REPORT
        fresh.replace(file, new, old)
    assert fresh.planned() == REPORT
