"""Python's values, as Reflexa's files and flags have them."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import tomlkit
from numpy.typing import ArrayLike, NDArray

from ._native import ReflexaError

MOST_CHANNELS = 64
# Floats may overshoot full scale. Far past it, they are of another scale.
LOUDEST_SAMPLE = 8


def is_file(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def listed(value: Any) -> list[Any]:
    """One item stands for a list of one."""
    return list(value) if isinstance(value, Iterable) and not is_file(value) else [value]


def has_labels(value: Any) -> bool:
    """Whether it is a pandas Series or frame whose rows have names, which must not be taken in their order."""
    return hasattr(value, "loc") and any(isinstance(label, str) for label in value.index)


def by_member(values: Any, members: list[str]) -> Any:
    """The rows of a dict, a Series or a frame, in the order of the cast."""
    if not isinstance(values, Mapping) and not has_labels(values):
        return values
    labels = list(values if isinstance(values, Mapping) else values.index)
    if len(labels) != len(members) or set(labels) != set(members):
        odd = sorted(map(str, set(labels) ^ set(members)))
        raise ReflexaError(f"rows with names must name each member once; these differ: {', '.join(odd[:8]) or 'none'}")
    return [values[member] for member in members] if isinstance(values, Mapping) else values.loc[members]


def plain(value: Any) -> Any:
    """The same, of Python's own types alone."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if is_file(value):
        return os.fspath(value)
    if isinstance(value, Mapping) or has_labels(value):
        return {key: plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    return value


def inline(value: Any) -> Any:
    """A TOML value that fits on a line."""
    # Only within an array does tomlkit make every table an inline one.
    array = tomlkit.array()
    try:
        array.append(plain(value))
    except (TypeError, ValueError):
        raise ReflexaError(f"{value!r} is not a number, a text, or a list or dict of those") from None
    return tomlkit.item(array[0])


def toml(value: Any) -> str:
    return str(inline(value).as_string())


def samples(sound: ArrayLike) -> NDArray[np.float32]:
    """A row for each instant and a column for each channel, from -1 to 1."""
    array = np.asarray(sound)
    if array.ndim not in (1, 2) or (array.ndim == 2 and not 1 <= array.shape[1] <= MOST_CHANNELS):
        raise ReflexaError(f"a voice has the shape (samples,) or (samples, channels), not {array.shape}")
    if array.dtype in (np.int16, np.int32):
        array = array / -float(np.iinfo(array.dtype).min)
    elif array.dtype == np.uint8:
        array = array / 128 - 1
    elif array.dtype.kind != "f":
        raise ReflexaError(f"a voice's samples are floats from -1 to 1, or int16, int32 or uint8, not {array.dtype}")
    if not np.all(abs(array) <= LOUDEST_SAMPLE):
        raise ReflexaError(f"a voice's samples are from -1 to 1, but these reach {abs(array).max()}")
    return np.ascontiguousarray(array[:, np.newaxis] if array.ndim == 1 else array, dtype="<f4")
