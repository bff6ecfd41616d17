"""Turning keywords into the command's flags. Frames and arrays go by way of files that last as long as the job."""

import os
import struct
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ._native import ReflexaError
from ._tables import TABLE_FACTORS, named_tables, table_file
from ._values import is_file, listed, samples, toml

MOST_WAV_BYTES = 4_000_000_000
SWITCHES = {"about", "per_person", "realtime", "resume", "strict"}
TABLES = {"cast", "data", "design", "inputs"}


def without(folder: Path, message: object) -> str:
    """The scratch folder's name would tell the user nothing."""
    return str(message).replace(f"{folder}{os.sep}", "")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="reflexa-") as folder:
        try:
            yield Path(folder)
        except ReflexaError as error:
            raise ReflexaError(without(Path(folder), error)) from None


def voice_file(voice: Any, rate: int | None, path: Path) -> Path:
    if rate is None or not 0 < rate < 1_000_000:
        raise ReflexaError(f"a voice that is an array needs its rate, such as sound_rate=16000, not {rate}")
    array = samples(voice)
    if array.nbytes > MOST_WAV_BYTES:
        raise ReflexaError("the voice is over the limit of 4 GB for an array; save it as a FLAC file")
    # Python's own `wave` cannot write floats, which are format 3.
    channels = array.shape[1]
    layout = struct.pack("<4sIHHIIHH", b"fmt ", 16, 3, channels, int(rate), 4 * channels * int(rate), 4 * channels, 32)
    with path.open("wb") as file:
        file.write(struct.pack("<4sI4s", b"RIFF", 36 + array.nbytes, b"WAVE") + layout)
        file.write(struct.pack("<4sI", b"data", array.nbytes))
        array.tofile(file)
    return path


class Flags:
    """The flags for some keywords, which must be among those of the TypedDict `known`."""

    def __init__(self, keywords: Mapping[str, Any], known: Any, folder: Path) -> None:
        for keyword in keywords.keys() - known.__optional_keys__:
            raise TypeError(f"there is no keyword `{keyword}`; there are {', '.join(sorted(known.__optional_keys__))}")
        self.folder = folder
        # For each column of a table factor, the user's name for each file.
        self.names: dict[str, dict[str, str]] = {}
        self.arguments: list[str] = []
        given = {keyword: value for keyword, value in keywords.items() if value is not None}
        if "voice" in given and not is_file(given["voice"]):
            given["voice"] = voice_file(given["voice"], given.pop("sound_rate", None), folder / "voice.wav")
        for keyword, value in given.items():
            flag = "--" + keyword.replace("_", "-")
            if keyword in SWITCHES:
                self.arguments += [flag] if value else []
            else:
                self.arguments += [f"{flag}={text}" for text in self.texts(keyword, value)]

    def texts(self, keyword: str, value: Any) -> list[str]:
        if keyword in TABLES:
            return [table_file(value, self.folder / f"{keyword}.parquet")]
        if keyword in TABLE_FACTORS:
            return self.table_files(keyword, value)
        if keyword == "seeds":
            return [levels(value)]
        if not isinstance(value, Mapping):
            return [str(item) for item in listed(value)]
        if keyword == "free":
            return [name if ends is None else f"{name}={span(ends)}" for name, ends in value.items()]
        write = {"param": toml, "input": toml, "draw": toml, "vary": levels}.get(keyword, str)
        return [f"{name}={write(item)}" for name, item in value.items()]

    def table_files(self, keyword: str, value: Any) -> list[str]:
        names = self.names[TABLE_FACTORS[keyword]] = {}
        for number, (name, table) in enumerate(named_tables(keyword, value).items(), 1):
            names[table_file(table, self.folder / f"{keyword}_{number}.parquet")] = str(name)
        return list(names)


def levels(value: Any) -> str:
    return value if isinstance(value, str) else ",".join(toml(level) for level in listed(value))


def span(ends: Any) -> str:
    return ends if isinstance(ends, str) else "..".join(toml(end) for end in ends)
