"""The keywords that stand for the command's flags."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

File: TypeAlias = str | PathLike[str]
Names: TypeAlias = str | Iterable[str]
# A file, a pandas or polars frame, or a mapping of columns.
Table: TypeAlias = Any


class SetupKeywords(TypedDict, total=False):
    duration: float
    step: float | str
    solver: Literal["euler", "rk4"]
    seed: int
    inputs: Table
    input: Mapping[str, Any]
    max_memory: float
    threads: int
    cast_seed: int
    cast: Table
    members: int
    set: Names
    param: Mapping[str, Any]


class JobKeywords(SetupKeywords, total=False):
    strict: bool
    output: File
    plot: File
    column: Mapping[str, object]
    about: bool
    voice: File | ArrayLike
    sound_format: Literal["s16", "s24", "s32", "f32", "u8"]
    sound_rate: int
    sound_channels: int


class RunKeywords(JobKeywords, total=False):
    replay: File
    realtime: bool
    events: File
    trace: Names
    every: float
    report: File
    osc_in: int | str
    osc_out: str
    smartbody: str
    bml: File
    vmc: Mapping[str, str]
    mapping: File
    sound: File | Mapping[str, File]
    sound_gain: float
    record: File


class SweepKeywords(JobKeywords, total=False):
    shard: str
    vary: Mapping[str, str | Iterable[Any]]
    design: Table
    draw: Mapping[str, Any]
    draws: int
    sets: Names
    casts: Iterable[File] | Mapping[str, Table]
    input_files: Iterable[File] | Mapping[str, Table]
    seeds: int | str | Iterable[int]
    measure: Names
    resume: bool


# Names that take their own limits, or a mapping from each name to its two ends or to None.
Free: TypeAlias = Names | Mapping[str, tuple[float, float] | str | None]


class FitKeywords(JobKeywords, total=False):
    free: Free
    data: Table
    target: Names | Mapping[str, float | str]
    match: Mapping[str, str]
    repeats: int
    per_person: bool
    estimates: File
    errors: File


class SensitivityKeywords(JobKeywords, total=False):
    free: Free
    draws: int
    measure: Names
