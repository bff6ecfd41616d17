"""Block diagrams for the behaviour of virtual humans.

`run` and `sweep` do what the commands of those names do, and give DataFrames. A `Simulation` is a run that you step
yourself. A `Model` lists what a diagram has, and a `Diagram` is one that you build or change.
"""

from ._diagram import Diagram
from ._import import Imported, import_simulink
from ._model import Model, Variable
from ._native import ReflexaError, ReflexaWarning, __version__
from ._run import Run, run
from ._simulation import Action, Simulation
from ._sweep import sweep

__all__ = [
    "Action",
    "Diagram",
    "Imported",
    "Model",
    "ReflexaError",
    "ReflexaWarning",
    "Run",
    "Simulation",
    "Variable",
    "__version__",
    "import_simulink",
    "run",
    "sweep",
]
