"""Times a Reflexa binary's fit of five params, and SciPy's differential evolution until it is as good."""

import io
import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import differential_evolution

AGENT = "lib:reflexive/agent"
RANGES = {
    "falloff": (0.0, 1.0),
    "habituation_speed": (0.05, 3.0),
    "affect": (0.0, 1.0),
    "surprise_time": (0.1, 10.0),
    "post_startle": (0.1, 10.0),
}
TRUTH = np.array([0.35, 0.8, 0.6, 1.6, 4.5])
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


def table(*command: str) -> pd.DataFrame:
    printed = subprocess.run([*command, AGENT, "--inputs=sounds.csv", "--threads=1"], capture_output=True, check=True)
    return pd.read_csv(io.BytesIO(printed.stdout))


def trace(reflexa: str, values: NDArray[np.float64]) -> pd.DataFrame:
    params = [f"--param={name}={value}" for name, value in zip(RANGES, values, strict=True)]
    signals = [f"--trace={signal}" for signal in SIGNALS]
    return table(reflexa, "run", *params, *signals, "--every=0.1", "--output=-").set_index("time")[SIGNALS]


def race(reflexa: str, seed: int) -> float:
    data = trace(reflexa, TRUTH)
    data += np.random.default_rng(seed).normal(0, NOISE, data.shape)
    data.to_csv("data.csv")

    def error(values: NDArray[np.float64]) -> float:
        return float(np.sqrt(np.mean((trace(reflexa, values) - data).to_numpy() ** 2)))

    free = [f"--free={name}={low}..{high}" for name, (low, high) in RANGES.items()]
    start = time.perf_counter()
    found = table(reflexa, "fit", *free, "--data=data.csv", f"--seed={seed}", "--estimates=-")["value"].to_numpy()
    ours = time.perf_counter() - start
    goal = error(found)

    def is_as_good(intermediate_result: Any) -> bool:
        return bool(intermediate_result.fun <= AS_GOOD * goal)

    start = time.perf_counter()
    rival = differential_evolution(error, list(RANGES.values()), callback=is_as_good, tol=0, polish=False, rng=seed)
    theirs = time.perf_counter() - start
    print(f"Reflexa: {ours:.2f} s, error {goal:.5f}, each param within {max(abs(found / TRUTH - 1)):.1%}", end="; ")
    print(f"SciPy: {theirs:.1f} s, error {rival.fun:.5f}, {rival.nfev} runs", flush=True)
    return ours / theirs


def main(reflexa: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sounds().to_csv("sounds.csv", index=False)
        print(f"a fit takes {statistics.median(race(reflexa, seed) for seed in [1, 2, 3]):.3f} of SciPy's time")


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]))
