"""A run that Python steps."""

from dataclasses import dataclass
from typing import Any, Self, Unpack

from numpy.typing import ArrayLike

from . import _native
from ._diagram import Source
from ._keywords import Names, SetupKeywords
from ._model import Model
from ._values import listed, samples


@dataclass(frozen=True)
class Action:
    """Something that a member did. `details` has its words and values by name."""

    time: float
    member: str
    name: str
    block: str
    details: dict[str, Any]


class Simulation(_native.Simulation):
    """A run that you step yourself, of a `Model` or of what one is made from.

    `simulation["y"]` is an array with a row for each member, which is flat for a scalar. It has the values of the last
    step, or before the first step those that this will give.
    """

    model: Model

    def __new__(cls, diagram: Source | Model, **keywords: Unpack[SetupKeywords]) -> Self:
        if isinstance(diagram, Model) and keywords:
            raise TypeError(f"a Model is loaded already, so give it `{next(iter(keywords))}` when you make it")
        model = diagram if isinstance(diagram, Model) else Model(diagram, **keywords)
        simulation = super().__new__(cls, model._native, model._native.threads)
        simulation.model = model
        return simulation

    @property
    def actions(self) -> list[Action]:
        """What the members did during the last call of `step`."""
        return [Action(*fields) for fields in self._actions()]

    def swap(self, members: Names | None, sets: Names, *, fade: float = 0) -> None:
        """Gives members other parameter sets, over `fade` seconds. `None` stands for everyone."""
        self._swap(None if members is None else listed(members), listed(sets), fade)

    def hear(self, voice: ArrayLike, rate: int) -> None:
        """Adds samples to the talk, and starts one if there is none. Each step takes its share of them."""
        array = samples(voice)
        self._hear(array.ravel(), int(rate), array.shape[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.model,), (self._names_read(), self.snapshot())

    def __setstate__(self, state: tuple[list[str], bytes]) -> None:
        names, snapshot = state
        # Reading a signal before the first step has it kept.
        for name in names:
            self[name]
        self.restore(snapshot)
