"""`reflexa.import_simulink`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _native
from ._keywords import File
from ._values import listed, toml


@dataclass(frozen=True)
class Imported:
    """What `import_simulink` gives. It can stand for its top diagram wherever a path can."""

    path: Path
    carried_over: list[str]
    approximate: list[str]
    left_to_do: list[str]

    def __fspath__(self) -> str:
        return str(self.path)


def import_simulink(
    model: File,
    output: File | None = None,
    *,
    workspace: File | Iterable[File] = (),
    param: Mapping[str, Any] | None = None,
) -> Imported:
    """Turns a `.slx` or `.mdl` file into diagrams in the folder `output`, as `reflexa import` does.

    `workspace` is a script or a MAT-file with the values of the model's variables. `param` gives them as numbers,
    arrays, or texts in MATLAB's notation.
    """
    params = [(name, value if isinstance(value, str) else toml(value)) for name, value in (param or {}).items()]
    folder = Path(model).stem if output is None else output
    path, account = _native.import_simulink(Path(model), Path(folder), listed(workspace), params)
    return Imported(path, *account)
