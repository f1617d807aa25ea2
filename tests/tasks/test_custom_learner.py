"""A user's class, and any scikit-learn classifier, as a study's learner."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier

from alqa.core import examples
from alqa.core.errors import InputError
from alqa.core.files import remove
from alqa.loop.outputs import read_rows
from alqa.workflow.jobs.report import outdated
from alqa.workflow.results.published import reused
from tests.support import TINY_BERT
from tests.workflow.in_process import opened, run_study
from tests.workflow.plugins import scores, stages, write_examples_of

COPYING = """
class Copy:
    works_untrained = True

    def __init__(self, says=None):
        self.says = says

    def fit(self, examples, seed, unlabelled):
        assert len(unlabelled().column_names) < len(examples.column_names)

    def nll(self, examples):
        return range(len(examples))

    def predict(self, examples):
        rows = examples.to_pylist()
        assert not {"answers", "target", "values", "label"} & set(rows[0])
        return [self.says or row["source"] for row in rows]
"""


@pytest.fixture
def study(tmp_path):
    return write_examples_of("learners.md", tmp_path) | {"seeds": [0]}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def with_learner(study, **keys):
    return study | {"learners": [{"name": "bayes", **keys}]}


def trained_on(run, pool):
    rows = np.r_[read_rows(run / "initial.csv"), read_rows(run / "selected.csv")]
    return pool.take(rows)


def test_the_manuals_learner_predicts_as_scikit_learns_and_fetches_no_model(tmp_path, study):
    workspace, worked = run_study(tmp_path, study)
    assert stages(worked) == {"fetch_source", "split", "trajectory", "publish", "collect"}
    data, run = (
        workspace.results / "mine/_data",
        workspace.results / "mine/bayes/margin/none/seed-0",
    )
    labelled = trained_on(run, examples.read(data / "pool.arrow")).to_pandas()
    test = examples.read(data / "test.arrow").to_pandas()
    words = CountVectorizer(analyzer=lambda text: text.lower().split()).fit(labelled.text)
    model = MultinomialNB(alpha=0.5, fit_prior=False).fit(
        words.transform(labelled.text), labelled.label
    )
    predicted = np.load(run / "rounds.npz")["test"][-1]
    assert list(predicted) == list(model.predict(words.transform(test.text)))
    assert scores(workspace).value.iloc[-1] == pytest.approx(100 * np.mean(predicted == test.label))


@pytest.mark.parametrize("initial", [0, 10])
def test_a_job_a_step_gives_the_same_as_one_job(tmp_path, study, initial):
    study["budget"]["initial"] = initial
    whole = run_study(tmp_path, study)[0]
    expected, picks = (
        scores(whole),
        read_rows(whole.results / "mine/bayes/margin/none/seed-0/selected.csv"),
    )
    edit(tmp_path / "mine.py", "class NaiveBayes:\n", "class NaiveBayes:\n    one_job = False\n")
    workspace, worked = run_study(tmp_path, study)
    assert {"start", "score", "select_batch", "annotate", "train"} <= stages(worked)
    pd.testing.assert_frame_equal(scores(workspace), expected)
    rounds = sorted(workspace.results.glob("mine/bayes/margin/none/seed-0/round-*/selected.csv"))
    assert np.array_equal(np.concatenate(list(map(read_rows, rounds))), picks)


def test_its_code_its_options_and_their_files_rerun_it_and_say_so(tmp_path, study):
    edit(tmp_path / "mine.py", "0.1):", "0.1, words=None):\n        import helper")
    (tmp_path / "helper.py").write_text("A = 1")
    (tmp_path / "words.txt").write_text("a")
    keys = study["learners"][0] | {"words": "words.txt"}
    run_study(tmp_path, study := with_learner(study, **keys))

    def changes(study):
        found = outdated(opened(tmp_path, study))
        return {
            line for job, lines in found.items() if job.SCRIPT == "trajectory" for line in lines
        }

    edit(tmp_path / "mine.py", "import helper", "import helper  # for later")
    assert changes(study | {"training": {"inverse_regularisation": 1}}) == set()
    (changed,) = changes(with_learner(study, **keys | {"alpha": 1}))
    assert changed == "learner.alpha has changed from 0.5 to 1"
    for file, old in [("helper.py", "A"), ("words.txt", "a"), ("mine.py", "lower")]:
        edit(tmp_path / file, old, "upper")
        assert changes(study) == {f"{file} has changed"}
        edit(tmp_path / file, "upper", old)


def test_a_published_run_with_an_option_is_not_one_without(tmp_path, study):
    workspace = run_study(tmp_path, study)[0]
    remove(workspace.results)
    assert len(reused(opened(tmp_path, study))) == 2
    assert not reused(opened(tmp_path, with_learner(study, use="./mine.py:NaiveBayes")))


def test_each_run_gives_it_its_own_seed_even_with_no_initial_labels(tmp_path, study):
    edit(tmp_path / "mine.py", "self, alpha", "self, seed, alpha")
    edit(tmp_path / "mine.py", "self.alpha = alpha", "self.alpha = alpha + seed")
    edit(
        tmp_path / "mine.py", "return np.array(list(self.counts))", "return np.full(3, self.alpha)"
    )
    study |= {"seeds": [1, 2], "strategies": "random", "budget": {"batch": 9, "rounds": 1}}
    runs = sorted(run_study(tmp_path, study)[0].results.rglob("rounds.npz"))
    assert [np.load(run)["test"][-1, 0] for run in runs] == ["1.5", "2.5"]


def test_its_encoder_runs_once_and_can_follow_a_built_in_one(tmp_path, study):
    (tmp_path / "own.py").write_text(
        "import numpy as np\n"
        "class Own:\n"
        "    encoder = 'frozen'\n"
        "    def encode(self, examples):\n"
        "        assert 'label' not in examples.column_names\n"
        "        return {'half': np.stack(examples['embedding'].to_numpy())[:, :64]}\n"
        "    def fit(self, examples): pass\n"
        "    def embeddings(self, examples): return np.stack(examples['half'].to_numpy())\n"
        "    def predict(self, examples): return map(len, examples['half'].to_pylist())\n"
    )
    study |= {"model": TINY_BERT, "strategies": ["kcenter"]}
    workspace, worked = run_study(tmp_path, with_learner(study, use="./own.py:Own"))
    assert [job.SCRIPT for job in worked].count("tokenise") == 1
    (run,) = workspace.results.rglob("rounds.npz")
    assert set(np.load(run)["test"].flat) == {"64"}
    (encoding,) = (job for job in worked if job.SCRIPT == "tokenise")
    assert "text_classification.frozen" in [part.name for part in encoding.parts()]


def test_the_manuals_pipeline_learns(tmp_path, study):
    workspace = run_study(tmp_path, with_learner(study, use="./pipeline.py:TfIdf"))[0]
    assert scores(workspace).value.iloc[-1] > 90  # Each class has words of its own.


@pytest.mark.parametrize(
    "keys, says, source",
    [
        ({"task": "translation", "languages": ["en", "de"]}, None, "translation"),
        ({"task": "qa"}, "red", "qa"),
        ({"task": "fields", "questions": {"day": "When?"}}, {"day": "Monday"}, "fields"),
    ],
)
def test_it_serves_every_task(tmp_path, keys, says, source):
    (tmp_path / "mine.py").write_text(COPYING)
    study = keys | {
        "seeds": [0],
        "strategies": ["nsp"],
        "budget": {"batch": 3, "rounds": 2},
        "learner": {"use": "./mine.py:Copy", "says": says},
        "datasets": {"a": {"split": {"source": f"demo/{source}", "test": 10}}},
    }
    workspace = run_study(tmp_path, study)[0]
    test = examples.read(workspace.results / "a/_data/test.arrow").to_pylist()
    expected = {"qa": ["red"] * len(test), "fields": ['{"day": "Monday"}'] * len(test)}
    predicted = np.load(workspace.results / "a/nsp/none/seed-0/rounds.npz")["test"][-1]
    assert list(predicted) == (expected.get(source) or [row["source"] for row in test])


@pytest.mark.parametrize("task", ["text_classification", "classification"])
def test_a_classifier_predicts_as_it_does_by_itself(tmp_path, study, task):
    study |= {"task": task, "strategies": ["margin", "bald", "badge"], "scoring": {"members": 2}}
    if task == "classification":
        study["datasets"]["mine"]["split"] = {"source": "digits/all", "test": 40, "pool": 80}
    else:
        study["model"] = TINY_BERT
    keys = {"classifier": "sklearn.neighbors.KNeighborsClassifier", "n_neighbors": 3}
    workspace = run_study(tmp_path, with_learner(study, **keys))[0]
    suffix, column = ("", "features") if task == "classification" else ("-tokens", "embedding")
    pool, test = (
        examples.read(next(workspace.results.glob(f"mine/*/{part}{suffix}.arrow")))
        for part in ("pool", "test")
    )
    run = workspace.results / "mine/bayes/margin/none/seed-0"
    labelled = trained_on(run, pool)
    labels = [name.lower() for name in labelled["label"].to_pylist()]
    model = KNeighborsClassifier(3).fit(labelled[column].to_pylist(), labels)
    predicted = np.char.lower(np.load(run / "rounds.npz")["test"][-1])
    assert list(predicted) == list(model.predict(test[column].to_pylist()))


@pytest.mark.parametrize(
    "keys, message",
    [
        ({"use": "./mine.py:NaiveBays"}, "has no class 'NaiveBays': did you mean 'NaiveBayes'?"),
        ({"use": "./mine.py"}, "names no class"),
        ({"use": "./none.py:A"}, "none.py: cannot read the file"),
        ({"use": "./mine.py:softmax"}, "must be a class with a method 'fit'"),
        ({"use": "./mine.py:NaiveBayes", "alfa": 1}, "no option 'alfa': did you mean 'alpha'?"),
        ({"use": "./mine.py:NaiveBayes", "alpha": "much"}, "'alpha' should be a valid number"),
        ({"use": "./pipeline.py:ComplementNB"}, "'fit' gets one table of examples"),
        ({"use": "frozn"}, "no learner 'frozn': did you mean 'frozen'?"),
        ({"use": "frozen", "alpha": 1}, "'frozen' has no option 'alpha'"),
        ({"modle": "x"}, "unknown key 'modle': did you mean 'model'?"),
        ({"classifier": "os.system"}, "not an installed classifier"),
        ({"classifier": "sklearn.svm.SVR"}, "not an installed classifier"),
        ({"classifier": "sklearn.svm.SVC", "kernal": "rbf"}, "did you mean 'kernel'?"),
        ({"classifier": "sklearn.svm.SVC", "use": "frozen"}, "exclude each other"),
    ],
)
def test_a_faulty_learner_is_refused_before_any_job(tmp_path, study, keys, message):
    with pytest.raises(InputError, match=f"tiny.yaml.*{re.escape(message)}"):
        opened(tmp_path, with_learner(study, **keys))


def test_evidence_that_it_lacks_is_refused_and_so_are_too_few_predictions(tmp_path, study):
    with pytest.raises(InputError, match=r"needs embeddings.*NaiveBayes' does not give"):
        opened(tmp_path, study | {"strategies": ["kmeans"]})
    edit(tmp_path / "mine.py", "argmax(axis=1)]", "argmax(axis=1)][1:]")
    with pytest.raises(SystemExit, match="'predict' gave 39 rows for 40 examples"):
        run_study(tmp_path, study)
