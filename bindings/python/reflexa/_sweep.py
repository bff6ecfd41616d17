"""`reflexa.sweep`."""

from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ._diagram import Source, absolute, locate
from ._flags import TABLES, Flags, scratch_folder
from ._job import carry_out, progress_bar, read_table, warn
from ._keywords import SweepKeywords
from ._native import ReflexaError
from ._tables import TABLE_FACTORS, as_pandas, named_tables
from ._values import is_file

if TYPE_CHECKING:
    import pandas as pd

ONLY_WITHOUT_AN_EXECUTOR = ("output", "plot", "about", "resume", "shard")


def sweep(
    diagram: Source,
    *,
    executor: Executor | None = None,
    shards: int = 16,
    progress: bool = True,
    **keywords: Unpack[SweepKeywords],
) -> "pd.DataFrame":
    """Runs many settings, and gives a row of measures for each run and member.

    Each flag of `reflexa sweep` is a keyword, as for `run`. Levels are lists, as in `vary={"tau": [1, 2, 5]}`.
    With an `executor`, the runs are split into `shards` tasks of one thread each, and the rows are the same.
    """
    address, text = locate(diagram)
    if executor is None:
        rows, warnings = run_shard(address, text, dict(keywords), progress)
        warn(warnings)
        return rows

    import pandas as pd

    if shards < 1:
        raise ReflexaError(f"`shards` must be at least 1, not {shards}")
    shared = for_workers(dict(keywords))
    futures = [
        executor.submit(run_shard, absolute(address), text, shared | {"shard": f"{shard}/{shards}"}, False)
        for shard in range(1, shards + 1)
    ]
    parts = []
    try:
        with progress_bar(progress, " shards", shards) as bar:
            for future in futures:
                parts.append(future.result())
                bar.update()
    finally:
        for future in futures[len(parts) :]:
            future.cancel()
    warn([warning for _, warnings in parts for warning in warnings])
    return pd.concat([rows for rows, _ in parts if len(rows)], ignore_index=True)


def for_workers(keywords: dict[str, Any]) -> dict[str, Any]:
    """The same keywords, for a process that has another working folder."""
    for keyword in filter(keywords.get, ONLY_WITHOUT_AN_EXECUTOR):
        raise ReflexaError(f"`{keyword}` does not go with an executor; save or plot the frame that you get")

    def placed(table: Any) -> Any:
        return absolute(table) if is_file(table) else as_pandas(table)

    shared = {"threads": 1} | keywords
    for keyword in keywords.keys() & TABLES:
        shared[keyword] = placed(keywords[keyword])
    if is_file(keywords.get("voice")):
        shared["voice"] = absolute(keywords["voice"])
    for keyword in keywords.keys() & TABLE_FACTORS:
        if keywords[keyword] is not None:
            shared[keyword] = {name: placed(table) for name, table in named_tables(keyword, keywords[keyword]).items()}
    return shared


def run_shard(
    address: str, text: str | None, keywords: dict[str, Any], progress: bool
) -> "tuple[pd.DataFrame, list[str]]":
    with scratch_folder() as folder:
        output = Path(keywords.get("output") or folder / "rows.parquet")
        flags = Flags(keywords | {"output": output}, SweepKeywords, folder)
        warnings = carry_out(["sweep", *flags.arguments, "--", address], text, folder, progress)
        rows = read_table(output)
    for column in flags.names.keys() & set(rows):
        rows[column] = rows[column].map(flags.names[column])
    return rows, warnings
