"""A strategy or a filter, and what its signature says about how to call it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import Parameter
from pathlib import Path
from typing import Any

from alqa.core.errors import InputError
from alqa.core.plugins import Plugin, checked_options, parameters_of
from alqa.strategies.machinery.picker import Picker
from alqa.strategies.machinery.stochastic import draw

RESERVED = ("strategy", "evidence", "size", "seed", "filter", "unit")
"""The parameters of `select`, which takes a strategy's options as further keywords."""


@dataclass(frozen=True)
class Method:
    name: str
    function: Callable[..., Any]
    needs: frozenset[str]
    """Every field of `Evidence` that it may read."""
    required: frozenset[str]
    """Those of `needs` without which it is refused. With `@needs`, that is all of them."""
    files: tuple[Path, ...] = ()
    """Its own file, then the user's modules that this imports. Empty if it was passed directly."""

    @property
    def file(self) -> Path:
        return self.files[0]

    @property
    def parameters(self) -> list[Parameter]:
        """Those after the evidence."""
        function = self.function
        return parameters_of(function.value if isinstance(function, Plugin) else function)[1:]

    @property
    def takes_picker(self) -> bool:
        """Whether there is a second parameter that is not an option."""
        return any(
            parameter.kind in (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
            and parameter.default is Parameter.empty
            and (parameter.annotation is Parameter.empty or "Picker" in str(parameter.annotation))
            for parameter in self.parameters[:1]
        )

    @property
    def options(self) -> dict[str, Parameter]:
        return {each.name: each for each in self.parameters[self.takes_picker :]}

    @property
    def drawing_options(self) -> dict[str, Parameter]:
        """Those of `draw`, which a strategy that returns scores has besides its own."""
        parameters = [] if self.takes_picker else parameters_of(draw)[2:]
        return {each.name: each for each in parameters if each.name not in self.options}

    def run(self, evidence: Any, picker: Picker, options: Mapping[str, Any]) -> None:
        drawing = {name: options[name] for name in self.drawing_options if name in options}
        own = {name: value for name, value in options.items() if name not in drawing}
        if self.takes_picker:
            self.function(evidence, picker, **own)
        else:
            draw(self.function(evidence, **own), picker, **drawing)

    def check_options(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Refuse what the signature does not allow; return the values in their annotated types."""
        owner, known = f"strategy '{self.name}'", self.options | self.drawing_options
        checked = checked_options(owner, list(known.values()), options)
        if taken := options.keys() & RESERVED:
            raise InputError(f"{owner}: '{min(taken)}' cannot name an option")
        if "coldness" in self.drawing_options.keys() & options and not options.get("noise"):
            raise InputError(f"{owner}: 'coldness' needs the option 'noise'")
        return checked
