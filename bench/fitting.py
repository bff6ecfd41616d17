"""Times a fit of five params of the reflexive agent, and SciPy's differential evolution until it is as good."""

import statistics
import time
import warnings
from typing import Any

import numpy as np
import pandas as pd
import reflexa
from numpy.typing import NDArray
from scipy.optimize import differential_evolution

AGENT = "lib:reflexive/agent"
TRUTH = {"falloff": 0.35, "habituation_speed": 0.8, "affect": 0.6, "surprise_time": 1.6, "post_startle": 4.5}
RANGES = {
    "falloff": (0.0, 1.0),
    "habituation_speed": (0.05, 3.0),
    "affect": (0.0, 1.0),
    "surprise_time": (0.1, 10.0),
    "post_startle": (0.1, 10.0),
}
SIGNALS = ["habituated", "expression", "rapid/surprise", "rapid/shock"]
NOISE = 0.02
# SciPy is done once its error is within this factor of ours.
AS_GOOD = 1.001


def sounds() -> pd.DataFrame:
    """Every 10 s, a bang and then a pleasant sound that swells, each time from further away."""
    rows = []
    for number in range(6):
        shape = [(1, 0), (1.01, 4), (1.1, 0), (3, 0), (4, 1), (8, 1), (8.5, 0)]
        rows += [(10 * number + at, amplitude, 1.0, 0.0, 1.0 + number, 0.0) for at, amplitude in shape]
    return pd.DataFrame(rows, columns=["time", "amplitude", "valence", "source[0]", "source[1]", "source[2]"])


def trace(inputs: pd.DataFrame, params: dict[str, float]) -> pd.DataFrame:
    run = reflexa.run(AGENT, inputs=inputs, param=params, trace=SIGNALS, every=0.1, threads=1, progress=False)
    return run.trace.drop(columns="member")


def race(seed: int) -> float:
    inputs = sounds()
    data = trace(inputs, TRUTH)
    data[SIGNALS] += np.random.default_rng(seed).normal(0, NOISE, (len(data), len(SIGNALS)))

    def error(values: NDArray[np.float64]) -> float:
        tried = trace(inputs, dict(zip(RANGES, map(float, values), strict=True)))
        return float(np.sqrt(np.mean((tried[SIGNALS] - data[SIGNALS]).to_numpy() ** 2)))

    start = time.perf_counter()
    found = reflexa.fit(AGENT, inputs=inputs, data=data, free=RANGES, seed=seed, threads=1, progress=False)
    ours = time.perf_counter() - start
    goal = error(np.array(list(found.params.values())))

    def is_as_good(intermediate_result: Any) -> bool:
        return bool(intermediate_result.fun <= AS_GOOD * goal)

    start = time.perf_counter()
    rival = differential_evolution(error, list(RANGES.values()), callback=is_as_good, tol=0, polish=False, rng=seed)
    theirs = time.perf_counter() - start
    worst = max(abs(found.params[name] / truth - 1) for name, truth in TRUTH.items())
    print(f"Reflexa: {ours:.2f} s, error {goal:.5f}, each param within {worst:.1%}", end="; ")
    print(f"SciPy: {theirs:.1f} s, error {rival.fun:.5f}, {rival.nfev} runs")
    return ours / theirs


if __name__ == "__main__":
    warnings.simplefilter("ignore", reflexa.ReflexaWarning)
    print(f"a fit takes {statistics.median(race(seed) for seed in [1, 2, 3]):.3f} of SciPy's time")
