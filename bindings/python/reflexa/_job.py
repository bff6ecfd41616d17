"""Carrying out a command, with progress and Ctrl-C, and reading what it wrote."""

import logging
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._flags import without

if TYPE_CHECKING:
    import pandas as pd

PATIENCE_SECONDS = 0.05
LOG = logging.getLogger("reflexa")


def progress_bar(is_shown: bool, unit: str, total: int | None = None) -> Any:
    """It shows only once the job has taken a second."""
    with warnings.catch_warnings():
        # A notebook with no widgets gets a bar of text, which needs no warning.
        warnings.simplefilter("ignore")
        from tqdm.auto import tqdm

    return tqdm(total=total, unit=unit, unit_scale=total is None, delay=1, leave=False, disable=not is_shown)


def carry_out(arguments: list[str], text: str | None, folder: Path, shows_progress: bool) -> list[str]:
    """Gives the command's warnings. Its notes go to the log."""
    job = _native.Job(arguments, text)
    try:
        with progress_bar(shows_progress, " steps") as bar:
            while (is_whole := job.wait(PATIENCE_SECONDS)) is None:
                done, bar.total = job.progress()
                bar.update(done - bar.n)
    except KeyboardInterrupt:
        job.stop()
        while job.wait(PATIENCE_SECONDS) is None:
            pass
        raise
    if not is_whole:
        raise KeyboardInterrupt
    remarks = job.remarks()
    for note in (remark for is_warning, remark in remarks if not is_warning):
        LOG.info("%s", note)
    return [without(folder, remark) for is_warning, remark in remarks if is_warning]


def warn(messages: list[str]) -> None:
    """On behalf of the line that called this function's caller."""
    for message in dict.fromkeys(messages):
        warnings.warn(message, _native.ReflexaWarning, stacklevel=3)


def read_table(path: Path) -> "pd.DataFrame":
    """It is empty if the rows went to a stream."""
    import pandas as pd
    import pyarrow.csv

    if not path.is_file():
        return pd.DataFrame()
    match path.suffix.lower():
        case ".parquet":
            return pd.read_parquet(path)
        case ".csv":
            # Members such as 007 and NA stay as they are.
            options = pyarrow.csv.ConvertOptions(column_types={"member": "string", "person": "string"})
            return pd.DataFrame(pyarrow.csv.read_csv(path, convert_options=options).to_pandas())
        case _:
            return pd.read_json(path, lines=True, precise_float=True, dtype=False)
