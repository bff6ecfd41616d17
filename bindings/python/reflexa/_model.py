"""What a diagram has, once it is loaded."""

from dataclasses import dataclass
from typing import Any, Unpack

from . import _native
from ._diagram import Source, locate
from ._flags import Flags, scratch_folder
from ._job import warn
from ._keywords import SetupKeywords


@dataclass(frozen=True)
class Variable:
    """A param, an input or an output. `width` is how many numbers one member has of it."""

    name: str
    width: int
    default: list[float]
    min: float
    max: float
    unit: str
    doc: str
    labels: list[str]


class Model:
    """A diagram with its cast, loaded and checked. It has no state, and a notebook shows it as a picture.

    The keywords are the flags of `reflexa check`, as for `run`. `params`, `inputs` and `outputs` give a `Variable`
    for each name, and `signals` has the names of all that can be read or traced.
    """

    def __init__(self, diagram: Source, **keywords: Unpack[SetupKeywords]) -> None:
        address, text = locate(diagram)
        with scratch_folder() as folder:
            self._describe(_native.Model([*Flags(keywords, SetupKeywords, folder).arguments, "--", address], text))
        warn(self._native.warnings())

    def _describe(self, native: _native.Model) -> None:
        self._native = native
        self.title, self.step, self.duration = native.about()
        self.members = native.members()
        self.sets = native.sets()
        self.signals = native.signals()
        self.params, self.inputs, self.outputs = (
            {fields[0]: Variable(*fields) for fields in kind} for kind in native.variables()
        )

    def __getstate__(self) -> tuple[bytes, int]:
        return self._native.sealed, self._native.threads

    def __setstate__(self, state: Any) -> None:
        sealed, threads = state
        with scratch_folder() as folder:
            (folder / "model").write_bytes(sealed)
            self._describe(_native.Model.unseal(folder / "model", threads))

    def __repr__(self) -> str:
        counts = [f"{kind}: {len(getattr(self, kind))}" for kind in ("members", "params", "inputs", "outputs")]
        return f"<Model {self.title!r}, {', '.join(counts)}>"

    def _repr_svg_(self) -> str:
        return self._native.svg()
