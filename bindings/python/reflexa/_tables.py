"""Frames, as casts and input tables."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ._native import ReflexaError
from ._values import is_file, listed, plain, toml

# The keywords of a sweep that take several tables, and the columns that name them.
TABLE_FACTORS = {"casts": "cast", "input_files": "inputs"}


def as_pandas(table: Any) -> Any:
    """Files stay as they are. Polars goes no further than this, since it hangs in a forked worker."""
    import pandas as pd

    if table is None or is_file(table):
        return table
    if hasattr(type(table), "collect"):
        table = table.collect()
    frame = pd.DataFrame(table.to_pandas() if hasattr(type(table), "to_pandas") else table)
    return frame.reset_index(drop=not any(frame.index.names))


def cell_text(cell: Any) -> str:
    """As it would be typed into a spreadsheet, which has spaces between the names of sets."""
    cell = plain(cell)
    if isinstance(cell, list) and all(isinstance(item, str) for item in cell):
        return " ".join(cell)
    return cell if isinstance(cell, str) else toml(cell)


def table_file(table: Any, path: Path) -> str:
    if is_file(table):
        return str(table)
    frame = as_pandas(table).rename(columns=str)
    for name in frame.columns[frame.dtypes == "object"]:
        # A column of Parquet has one plain type, so lists and draws make it one of texts.
        if any(isinstance(cell, Iterable) for cell in frame[name]):
            frame[name] = frame[name].map(cell_text, na_action="ignore")
    frame.to_parquet(path, index=False)
    return str(path)


def named_tables(keyword: str, value: Any) -> Mapping[str, Any]:
    if isinstance(value, Mapping):
        return value
    if hasattr(type(value), "columns") or not all(map(is_file, files := listed(value))):
        raise ReflexaError(f"`{keyword}` takes a list of files, or a dict that gives each frame a name")
    return {str(file): file for file in files}
