"""Diagrams that are built or changed in Python."""

import os
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
import tomlkit
from tomlkit.exceptions import ConvertError, TOMLKitError

from . import _native
from ._keywords import File
from ._values import inline

# What messages call a diagram that has no file. Its links lead from the working folder.
UNTITLED = "untitled.toml"


@tomlkit.register_encoder
def numpy_item(value: Any) -> Any:
    """Lets NumPy's values be assigned to any part of a diagram."""
    if not isinstance(value, np.generic | np.ndarray):
        raise ConvertError(f"a diagram cannot hold {value!r}")
    return inline(value)


class Diagram:
    """A diagram's file, to build or change. Comments and layout are kept.

    `source` is a path, a bundled diagram or a text. Other keywords set the file's keys, such as `title` and `step`.
    Index it to reach any part, as in `diagram["blocks"]["lag"]["tau"] = 2`.
    """

    def __init__(self, source: "Source | None" = None, **keys: Any) -> None:
        origin, text = (UNTITLED, "") if source is None else locate(source)
        if text is None:
            text = _native.read_diagram(origin)
        self._origin = absolute(origin)
        try:
            self._document = tomlkit.parse(text)
        except TOMLKitError as error:
            # Reflexa's own reader tells better what is wrong.
            _native.Model(["--", origin], text)
            raise _native.ReflexaError(f"{origin}: {error}") from None
        for key, value in keys.items():
            self[key] = value

    def __getitem__(self, key: str) -> Any:
        return self._document[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self._document[key] = inline(value)

    def __delitem__(self, key: str) -> None:
        del self._document[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._document)

    def add_param(self, name: str, value: Any, **details: Any) -> str:
        """Adds a param, and gives its name. Details are such as `min`, `max`, `unit` and `doc`."""
        return self._add("params", name, inline({"value": value, **details} if details else value))

    def add_input(self, name: str, default: Any = 0, **details: Any) -> str:
        """Adds an input, and gives its name. Details are such as `between`, `unit` and `doc`."""
        return self._add("inputs", name, inline({"default": default, **details} if details else default))

    def add_output(self, name: str, signal: str, **details: Any) -> str:
        """Adds an output, and gives its name. Details are such as `pulse`, `unit` and `doc`."""
        return self._add("outputs", name, inline({"from": signal, **details} if details else signal))

    def add_block(self, name: str, type: str | None = None, **fields: Any) -> str:
        """Adds a block, and gives its name, which is a wire from it. Write the field `in` as `in_`."""
        block = tomlkit.table()
        for field, value in ({"type": type} | fields if type else fields).items():
            block[field.removesuffix("_")] = inline(value)
        return self._add("blocks", name, block)

    def _add(self, section: str, name: str, item: Any) -> str:
        if section not in self._document:
            self._document[section] = tomlkit.table(is_super_table=section == "blocks")
        if name in self[section]:
            raise _native.ReflexaError(f"[{section}] already has `{name}`")
        self[section][name] = item
        return name

    @property
    def text(self) -> str:
        """The file as it would be saved."""
        return self._document.as_string()

    def save(self, path: File) -> None:
        """Writes a file for the editor or the command. Links to other files still lead to them."""
        _native.save_diagram(self.text, self._origin, path)

    def __reduce__(self) -> tuple[Any, ...]:
        return Diagram, (self.text + "\n" * ("\n" not in self.text),), {"_origin": self._origin}

    def _repr_svg_(self) -> str:
        return _native.draw_diagram(self.text, self._origin)


Source: TypeAlias = File | Diagram


def absolute(file: File) -> str:
    return os.fspath(file) if os.fspath(file).startswith("lib:") else os.path.abspath(file)


def locate(source: Source) -> tuple[str, str | None]:
    """The diagram's address, and the text that stands in for its file. A string of several lines is a text."""
    if isinstance(source, Diagram):
        return source._origin, source.text
    if isinstance(source, str) and "\n" in source:
        return UNTITLED, source
    return os.fspath(source), None
