import pytest

from alqa.core.errors import InputError
from alqa.tasks.catalogue import task_of
from alqa.workflow.config.pins import Pins
from alqa.workflow.config.study import load_study, study_of

STUDY = """\
task: qa
model: some/model
seeds: [0, 1]
strategies: [random, {name: mine, use: huds, weight: 0.25}]
budget: {initial: 0, batch: 50, rounds: 4}
training: {epochs: 2, learning_rate: 3e-5}
datasets:
  first:
    pool: {source: a, skip: 150}
    test: {source: a, first: 150}
  2024:
    training: {epochs: 5}
    split: {source: b, test: 10, group_by: question}
"""


def loaded(tmp_path, text=STUDY, encoding="utf-8"):
    (tmp_path / "mine.yaml").write_bytes(text.encode(encoding))
    return load_study(tmp_path / "mine.yaml")


def test_a_data_set_overrides_the_study_key_by_key(tmp_path):
    study = loaded(tmp_path)
    first, second = study.datasets["first"], study.datasets["2024"]
    assert study.name == "mine"
    assert (first.training.epochs, second.training.epochs) == (2, 5)
    assert second.training.learning_rate == 0.00003
    assert (task_of(first).grouping, task_of(second).grouping) == ("context", "question")
    assert (first.filters, first.precision) == (("none",), "fp32")
    assert [(each.name, each.use, each.options) for each in first.strategies] == [
        ("random", "random", {}),
        ("mine", "huds", {"weight": 0.25}),
    ]


@pytest.mark.parametrize(
    ("task", "key"),
    [("fields", "questions"), ("text_classification", "classes"), ("spans", "types")],
)
def test_a_data_sets_own_names_replace_the_studys(tmp_path, task, key):
    text = f"""
    task: {task}
    model: some/model
    seeds: [0]
    strategies: [random]
    budget: {{initial: 8, batch: 8, rounds: 1}}
    {key}: {{city: a town, day: a date}}
    datasets:
      own: {{{key}: {{drug: a medicine, dose: an amount}}, split: {{source: a, test: 10}}}}
    """
    assert set(getattr(loaded(tmp_path, text).datasets["own"], key)) == {"drug", "dose"}


def test_recommended_is_each_tasks_own_strategy_under_that_name(tmp_path):
    text = STUDY.replace("[random,", "[recommended,")
    text = text.replace("  2024:\n", "  2024:\n    task: translation\n    languages: [en, de]\n")
    found = [each.strategies[0] for each in loaded(tmp_path, text).datasets.values()]
    assert [(each.name, each.use) for each in found] == [
        ("recommended", "gradient_herding"),
        ("recommended", "ngram_coverage"),
    ]
    with pytest.raises(InputError, match="classification has no 'recommended'"):
        loaded(
            tmp_path,
            text.replace("task: qa", "task: classification").replace("some/model", "linear_svm"),
        )
    with pytest.raises(InputError, match="unknown model 'some/model': use one of linear_svm"):
        loaded(tmp_path, STUDY.replace("task: qa", "task: classification"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_study_saved_on_windows_reads_the_same(tmp_path, encoding):
    assert (
        loaded(tmp_path, STUDY.replace("\n", "\r\n"), encoding).datasets
        == loaded(tmp_path).datasets
    )


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("strategies:", "stratgies:", ": unknown key 'stratgies': did you mean 'strategies'?"),
        ("seeds:", "Seeds:", ": unknown key 'Seeds': did you mean 'seeds'?"),
        ("rounds: 4", "round: 4", ": budget: unknown key 'round': did you mean 'rounds'?"),
        (
            "epochs: 5",
            "epoch: 5",
            "datasets.2024.training: unknown key 'epoch': did you mean 'epochs'?",
        ),
        ("batch: 50", "batch: 0", ": budget.batch: should be greater than 0, not 0"),
        ("batch: 50", "batch: many", ": budget.batch: should be a valid integer"),
        ("model: some/model\n", "", "datasets.first.model: missing: add it"),
        (
            "task: qa",
            "task: QA",
            ": task: unknown task 'QA': did you mean 'qa'?",
        ),
        ("task: qa", "task: translation", "translation needs 'languages'"),
        ("[0, 1]", "[0, 0]", "'seeds' lists 0 twice"),
        ("[0, 1]", "[]", ": seeds: is empty"),
        ("name: mine", "name: random", "'strategies' lists random twice"),
        ("name: mine", "name: ../mine", "cannot name a folder"),
        ("  first:", "  a/b:", "'a/b' cannot name a folder"),
        (
            "    test: {source: a, first: 150}\n",
            "",
            "datasets.first: give either 'pool' and 'test', or 'split'",
        ),
        ("seeds:", "model: other\nseeds:", ", line 3: 'model' is given twice"),
        ("  first:", "\tfirst:", ", line 8: "),
        ("    training: {epochs: 5}", "    precision: bf16", "never mixes precisions"),
        ("seeds:", "windows: {length: 64, overlap: 60}\nseeds:", "'overlap' of 60 leaves no room"),
        (STUDY, "", "no 'key: value' lines"),
    ],
)
def test_a_fault_is_one_line_with_the_file_the_place_and_the_fix(tmp_path, old, new, message):
    with pytest.raises(InputError) as raised:
        loaded(tmp_path, STUDY.replace(old, new))
    assert str(raised.value).startswith(str(tmp_path / "mine.yaml"))
    assert message in str(raised.value) and "\n" not in str(raised.value)


@pytest.mark.parametrize(
    "learners, expected",
    [
        (["frozen"], "bait"),
        (["reader"], "margin"),
        (["frozen", "reader"], "margin"),
        (["reader", "frozen"], "margin"),
    ],
)
def test_recommended_is_one_strategy_for_all_learners_of_a_study(learners, expected, tmp_path):
    text = f"""
        task: fields
        model: owner/model
        questions: {{day: When is it}}
        seeds: [0]
        strategies: [recommended]
        budget: {{batch: 2, rounds: 1}}
        learners: {[{"name": name, "use": name} for name in learners]}
        datasets: {{orders: {{split: {{source: demo/fields, test: 5}}}}}}
    """
    study = loaded(tmp_path, text)
    assert [each.strategies[0].use for each in study.experiments.values()] == [expected] * len(
        learners
    )
    # A pin holds for as long as every learner can serve it.
    for pinned, use in {"bait": expected, "entropy": "entropy"}.items():
        again = study_of(study.content, study.path, Pins(recommended={"fields": pinned}))
        assert {each.strategies[0].use for each in again.experiments.values()} == {use}
        assert (again.recommended, again.recommended_today) == (
            {"fields": use},
            {"fields": expected},
        )
