"""The tasks, and the evidence that each can give.

Code is named as "module:attribute" and imported on use, so that planning a study needs no torch
and a job depends only on the modules that it runs.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pass:
    """One run of the model over the pool: `function(learner, request)` returns named arrays."""

    function: str
    gives: tuple[str, ...]
    after: str | None = None
    seeded: bool = False


@dataclass(frozen=True)
class Task:
    learner: str
    metrics: str
    passes: dict[str, Pass]
    describes: tuple[str, ...]
    """Evidence that is read off the examples, with no model."""
    settings: tuple[str, ...] = ()
    """The keys of a study that the learner reads, besides `training` and `scoring`."""
    encode: str | None = None
    """`encode(experiment, model)` is a function that adds columns of tokens to examples."""
    check_model: str | None = None
    """`check_model(model, experiment)` refuses a fetched model that cannot serve."""
    embed: str | None = None
    """`embed(examples, experiment, encoder)` gives embeddings that no training changes."""
    models: tuple[str, ...] = ()
    """Models that are built in. Such a task fetches none, and runs all its rounds in one job."""
    predicts: tuple[str, ...] = ("test",)
    strata: str | None = None
    """A column of whose values the initial set holds at least one each."""
    plane: bool = False
    """The default of `scoring.plane`."""

    @property
    def evidence(self) -> set[str]:
        fixed = EMBEDDINGS if self.embed else ()
        given = (name for each in self.passes.values() for name in each.gives)
        return {*self.describes, *fixed, *given}

    def passes_for(self, needs: frozenset[str]) -> list[str]:
        """The passes that give `needs`, each after the one that it follows."""
        wanted = {name for name, each in self.passes.items() if needs & set(each.gives)}
        earlier = {self.passes[name].after for name in wanted}
        return [name for name in self.passes if name in wanted | earlier]


EMBEDDINGS = ("embeddings", "labelled_embeddings")

TASKS = {
    "qa": Task(
        learner="alqa.tasks.qa.learner:Reader",
        metrics="alqa.tasks.qa.metrics:METRICS",
        encode="alqa.tasks.qa.tokens:Encoder",
        check_model="alqa.tasks.qa.check:check_model",
        passes={
            "plain": Pass(
                "alqa.tasks.qa.evidence:plain",
                ("probs", "nll", "gradients", "labelled_gradients", *EMBEDDINGS),
            ),
            "dropout": Pass(
                "alqa.tasks.qa.evidence:dropout", ("member_probs",), after="plain", seeded=True
            ),
        },
        describes=("ids", "texts", "labelled_texts", "words", "contexts", "labelled_contexts"),
        settings=("precision", "windows", "allow_no_answer"),
    ),
    "translation": Task(
        learner="alqa.tasks.translation.learner:Translator",
        metrics="alqa.tasks.translation.metrics:METRICS",
        encode="alqa.tasks.translation.tokens:Encoder",
        check_model="alqa.tasks.translation.check:check_model",
        embed="alqa.tasks.translation.embeddings:embed",
        passes={"likelihood": Pass("alqa.tasks.translation.evidence:likelihood", ("nll",))},
        describes=("ids", "texts", "labelled_texts", "words"),
        settings=("precision", "languages", "generation"),
        plane=True,
    ),
    "classification": Task(
        learner="alqa.tasks.classification.learner:Classifier",
        metrics="alqa.tasks.classification.metrics:METRICS",
        passes={
            "plain": Pass(
                "alqa.tasks.classification.evidence:plain", ("probs", "nll", *EMBEDDINGS)
            ),
            "gradients": Pass(
                "alqa.tasks.classification.evidence:gradients",
                ("gradients", "gradient_lengths"),
                after="plain",
            ),
            "committee": Pass("alqa.tasks.classification.evidence:committee", ("member_probs",)),
        },
        describes=("ids",),
        settings=("model",),
        models=("logistic_regression", "linear_svm"),
        predicts=("test", "pool"),
        strata="label",
    ),
}
