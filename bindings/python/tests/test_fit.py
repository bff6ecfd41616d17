from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import reflexa
from SALib.analyze import sobol as analyze
from SALib.sample import sobol as sample
from scipy.optimize import curve_fit

LAG = """
step = 0.01
duration = 2
params = { tau = { value = 1, min = 0.05, max = 5 }, gain = 1 }
blocks.lag = { type = "leaky_integrator", in = "gain", tau = "tau" }
outputs.y = "lag"
"""
FREE = {"tau": None, "gain": (0, 4)}


def lag(time, tau, gain):
    return gain * (1 - np.exp(-time / tau))


def observed():
    time = np.arange(400) / 50
    return pd.DataFrame({"time": time, "y": lag(time, 0.7, 2.5) + np.random.default_rng(1).normal(0, 0.1, 400)})


def test_a_fit_and_its_intervals_are_those_of_least_squares():
    data = observed()
    found = reflexa.fit(LAG, free=FREE, data=data)
    values, covariance = curve_fit(lag, data["time"], data["y"])
    assert list(found.params.values()) == pytest.approx(values, rel=1e-3)
    reach = (found.estimates["high"] - found.estimates["low"]) / 2
    assert list(reach) == pytest.approx(1.96 * np.sqrt(np.diag(covariance)), rel=0.3)
    assert found.errors["held_out"][0] == pytest.approx(0.1, rel=0.2)


def test_targets_are_a_mapping_and_doubts_are_warnings():
    with pytest.warns(reflexa.ReflexaWarning) as said:
        found = reflexa.fit(LAG, free={"gain": (0, 4)}, target={"last:y": 9})
    assert found.params["gain"] == pytest.approx(4, abs=1e-3)
    assert any("upper limit" in str(warning.message) for warning in said)


def test_an_interrupted_fit_gives_the_best_so_far(monkeypatch):
    class Bar:
        n = 0

        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

        def update(self, done):
            if done > 600 * 80_000:
                raise KeyboardInterrupt

    monkeypatch.setattr(reflexa._job, "progress_bar", lambda *_: Bar())
    with pytest.warns(reflexa.ReflexaWarning, match="best values so far"):
        found = reflexa.fit(LAG, free=FREE, data=observed(), step=1e-4)
    assert found.params["gain"] == pytest.approx(2.5, abs=0.3)


@pytest.mark.parametrize(
    "diagram, free, function",
    [
        (LAG, {"tau": (0.05, 5), "gain": (0, 4)}, lambda tau, gain: lag(2, tau, gain)),
        (
            Path(__file__).parents[3] / "examples/ishigami.toml",
            dict.fromkeys(["x1", "x2", "x3"], (-np.pi, np.pi)),
            lambda x1, x2, x3: np.sin(x1) + 7 * np.sin(x2) ** 2 + 0.1 * x3**4 * np.sin(x1),
        ),
    ],
    ids=["lag", "ishigami"],
)
def test_indices_and_their_intervals_agree_with_salib(diagram, free, function):
    problem = {"num_vars": len(free), "names": list(free), "bounds": list(free.values())}
    points = sample.sample(problem, 8192, calc_second_order=False, seed=1)
    theirs = analyze.analyze(problem, function(*points.T), calc_second_order=False, seed=1)
    ours = reflexa.sensitivity(diagram, free=free, measure="last:y", draws=8192)
    for order, key in [("first", "S1"), ("total", "ST")]:
        assert list(ours[order]) == pytest.approx(theirs[key], abs=0.015)
        assert list(ours[f"{order}_high"] - ours[order]) == pytest.approx(theirs[f"{key}_conf"], rel=0.3)


def test_a_design_can_be_a_frame():
    rows = reflexa.sweep(LAG, design=pd.DataFrame({"tau": [0.5, 2.0], "gain": [1, 3]}), measure="last:y")
    assert list(rows["last_y"]) == pytest.approx([lag(2, 0.5, 1), lag(2, 2, 3)])
