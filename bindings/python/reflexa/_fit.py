"""`reflexa.fit` and `reflexa.sensitivity`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from ._diagram import Source, locate
from ._flags import Flags, scratch_folder
from ._job import carry_out, read_table, warn
from ._keywords import FitKeywords, SensitivityKeywords

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Fit:
    """What `fit` gives. `estimates` has a row for each person and param, and `errors` for each behaviour and target.

    In both, the rows for everyone have an empty `person`.
    """

    estimates: "pd.DataFrame"
    errors: "pd.DataFrame"

    @property
    def params(self) -> dict[str, float]:
        """The values for everyone, as the keyword `param` takes them."""
        rows = self.estimates[self.estimates["person"].fillna("") == ""]
        return dict(zip(rows["param"], map(float, rows["value"]), strict=True))


def fit(diagram: Source, *, progress: bool = True, **keywords: Unpack[FitKeywords]) -> Fit:
    """Finds the params with which a diagram does what people did.

    Each flag of `reflexa fit` is a keyword, as in `free={"tau": (0.05, 5)}`, and `data` can be a frame.
    If it is interrupted, it warns and gives the best values so far.
    """
    address, text = locate(diagram)
    with scratch_folder() as folder:
        estimates = Path(keywords.get("estimates") or folder / "estimates.parquet")
        errors = Path(keywords.get("errors") or folder / "errors.parquet")
        flags = Flags({**keywords, "estimates": estimates, "errors": errors}, FitKeywords, folder)
        before = written_at(estimates)
        try:
            warn(carry_out(["fit", *flags.arguments, "--", address], text, folder, progress))
        except KeyboardInterrupt:
            if written_at(estimates) == before:
                raise
            warn(["the fit was stopped, so these are only the best values so far"])
        return Fit(read_table(estimates), read_table(errors))


def written_at(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def sensitivity(diagram: Source, *, progress: bool = True, **keywords: Unpack[SensitivityKeywords]) -> "pd.DataFrame":
    """Gives Sobol indices, in a row for each measure and param. Each flag of `reflexa sensitivity` is a keyword."""
    address, text = locate(diagram)
    with scratch_folder() as folder:
        output = Path(keywords.get("output") or folder / "indices.parquet")
        flags = Flags({**keywords, "output": output}, SensitivityKeywords, folder)
        warn(carry_out(["sensitivity", *flags.arguments, "--", address], text, folder, progress))
        return read_table(output)
