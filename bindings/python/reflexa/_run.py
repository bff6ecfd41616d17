"""`reflexa.run`."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from ._diagram import Source, locate
from ._flags import Flags, scratch_folder
from ._job import carry_out, read_table, warn
from ._keywords import Names, RunKeywords
from ._native import ReflexaError
from ._values import listed

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

MOST_PANELS = 12
# As many as matplotlib has colours. With more, each member is a pale line under their mean.
MOST_NAMED_MEMBERS = 10
MOST_PALE_MEMBERS = 200


@dataclass(frozen=True, eq=False)
class Run:
    """What `run` gives. `trace` has a row for each time and member, and `events` one for each action."""

    trace: "pd.DataFrame"
    events: "pd.DataFrame"

    def plot(self, signals: Names | None = None) -> "Figure":
        """Draws signals against time, a panel for each column. With none named, it draws the first 12."""
        from matplotlib import pyplot

        columns = [str(column) for column in self.trace.select_dtypes("number") if column != "time"]
        chosen = []
        for name in (columns[:MOST_PANELS] or ["*"]) if signals is None else listed(signals):
            found = [column for column in columns if column == name or fnmatchcase(column.split("[")[0], name)]
            if not found:
                raise ReflexaError(f"the trace has no signal `{name}`; it has {', '.join(columns) or 'none'}")
            chosen += found
        size = (9, 0.8 + 1.3 * len(chosen))
        figure, panels = pyplot.subplots(len(chosen), sharex=True, squeeze=False, figsize=size, layout="constrained")
        members = list(self.trace["member"].unique())
        for signal, panel in zip(chosen, panels.flat, strict=True):
            lines = self.trace.pivot(index="time", columns="member", values=signal)[members]
            if len(members) <= MOST_NAMED_MEMBERS:
                panel.plot(lines.index, lines.to_numpy(), linewidth=1)
            else:
                panel.plot(lines.index, lines.iloc[:, :MOST_PALE_MEMBERS].to_numpy(), color="0.8", linewidth=0.5)
                panel.plot(lines.mean(axis="columns"), linewidth=1.5)
            panel.set_title(signal, loc="left", fontsize="medium", parse_math=False)
            panel.spines[["top", "right"]].set_visible(False)
        panels.flat[-1].set_xlabel("time (s)")
        if 1 < len(members) <= MOST_NAMED_MEMBERS:
            for label in figure.legend(panels.flat[0].lines, members, loc="outside right upper").get_texts():
                label.set_parse_math(False)
        return figure


def run(diagram: Source | None = None, *, progress: bool = True, **keywords: Unpack[RunKeywords]) -> Run:
    """Runs a diagram, which is a path, a bundled diagram, a text or a `Diagram`. With `replay`, give none.

    Each flag of `reflexa run` is a keyword. A flag that repeats takes a list, and one of the form NAME=VALUE a dict.
    `cast` and `inputs` can be frames, and `voice` an array whose rate is `sound_rate`.
    """
    address, text = (None, None) if diagram is None else locate(diagram)
    with scratch_folder() as folder:
        output = Path(keywords.get("output") or folder / "trace.parquet")
        events = Path(keywords.get("events") or folder / "events.parquet")
        flags = Flags({**keywords, "output": output, "events": events}, RunKeywords, folder)
        warn(carry_out(["run", *flags.arguments, "--", *filter(None, [address])], text, folder, progress))
        return Run(read_table(output), read_table(events))
