"""The first step of a round: a pass of the model over the candidates."""

from pkgutil import resolve_name

from alqa.core.learner import Arrays, Learner, Request
from alqa.loop.round import Round


def score(learner: Learner, name: str, this: Round, earlier: Arrays) -> Arrays:
    function = resolve_name(this.task.learner.passes[name].function)
    labelled = this.labelled_examples
    return function(learner, Request(this.unlabelled, labelled, earlier, this.seed_for(name)))
