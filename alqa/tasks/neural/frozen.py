"""An encoder in two parts: top layers that train, and frozen ones whose output can be replayed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch.nn import ModuleList

from alqa.core.errors import InputError
from alqa.tasks.neural.activation_cache import ActivationCache


class Reached(Exception):
    """Ends a forward pass at the last frozen layer, with its output."""


class FrozenEncoder:
    def __init__(self, model: Any, top_layers: int) -> None:
        depth, kind = model.config.num_hidden_layers, model.config.model_type
        if top_layers >= depth:
            raise InputError(
                f"the model has {depth} layers: lower training.top_layers, or set it to null"
            )
        unfit = InputError(f"{kind}'s layers cannot be run apart: set training.top_layers to null")
        lists = (each for each in model.base_model.modules() if isinstance(each, ModuleList))
        stack = next((each for each in lists if len(each) == depth), None)
        if stack is None:
            raise unfit
        parts = [] if model.base_model is model else model.children()
        head = [each for each in parts if each is not model.base_model]
        self.top = ModuleList([*list(stack)[-top_layers:], *head])
        """The layers that train, which are also the only ones with dropout."""
        self._encoder = model.base_model
        self._below = list(stack)[:-top_layers]
        self.cached = ActivationCache("the layers below the top", model, self.top.parameters())

        probe = torch.ones(1, 3, dtype=torch.long, device=model.device)
        output = self._output_below({"input_ids": probe})
        self._returns_tuple = isinstance(output, tuple)
        if self._hidden(output).shape[:2] != probe.shape:
            raise unfit

    def activations(self, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
        """(B, T, hidden): what the frozen layers hand to the top."""
        return self._hidden(self._output_below(inputs))

    @contextmanager
    def replaying(self, activations: torch.Tensor) -> Iterator[None]:
        """The frozen layers answer with `activations`, and the model's own code does the rest."""
        output = (activations, None) if self._returns_tuple else activations
        for layer in self._below:
            layer.forward = lambda *arguments, **options: output
        try:
            yield
        finally:
            for layer in self._below:
                del layer.forward

    def _output_below(self, inputs: dict[str, torch.Tensor]) -> Any:
        def stop(layer: Any, arguments: Any, output: Any) -> None:
            raise Reached(output)

        with torch.no_grad(), self._below[-1].register_forward_hook(stop):
            try:
                self._encoder(**inputs)
            except Reached as reached:
                return reached.args[0]

    def _hidden(self, output: Any) -> torch.Tensor:
        return output[0] if self._returns_tuple else output
