"""Block diagrams for the behaviour of virtual humans.

`run`, `sweep`, `fit` and `sensitivity` do what the commands of those names do, and give DataFrames. A `Simulation` is
a run that you step yourself. A `Model` lists what a diagram has, and a `Diagram` is one that you build or change.
"""

from ._diagram import Diagram
from ._fit import Fit, fit, sensitivity
from ._import import Imported, import_simulink
from ._model import Model, Variable
from ._native import ReflexaError, ReflexaWarning, __version__
from ._run import Run, run
from ._simulation import Action, Simulation
from ._sweep import sweep

__all__ = [
    "Action",
    "Diagram",
    "Fit",
    "Imported",
    "Model",
    "ReflexaError",
    "ReflexaWarning",
    "Run",
    "Simulation",
    "Variable",
    "__version__",
    "fit",
    "import_simulink",
    "run",
    "sensitivity",
    "sweep",
]
