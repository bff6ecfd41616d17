"""Blocks and the solver against SciPy and NumPy."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, interpolate, signal

REFLEXA = Path(os.environ["REFLEXA"]).resolve()
STEP = 0.005
NOISE = np.random.default_rng(1).normal(size=1001)


def trace(folder, text, *flags):
    (folder / "d.toml").write_text(text)
    done = subprocess.run([REFLEXA, "run", "d.toml", "-o", "-", *flags], cwd=folder, check=True, capture_output=True)
    return pd.read_csv(io.BytesIO(done.stdout))


def response(folder, fields):
    """Of a block that has the noise as `u`."""
    pd.DataFrame({"time": np.arange(NOISE.size) * STEP, "u": NOISE}).to_csv(folder / "u.csv", index=False)
    text = f"step = {STEP}\nduration = 5\ninputs.u = 0\nblocks.b = {{ {fields} }}\noutputs.y = 'b'"
    return trace(folder, text, "--inputs", "u.csv").y.to_numpy()


@pytest.mark.parametrize("order", [2, 4, 6, 8, 10])
@pytest.mark.parametrize("hertz", [0.5, 5, 40, 400])
@pytest.mark.parametrize("kind", ["lowpass", "highpass"])
def test_state_space_follows_scipy_for_a_butterworth_filter(tmp_path, order, hertz, kind):
    a, b, c, d = (m.tolist() for m in signal.tf2ss(*signal.butter(order, 2 * np.pi * hertz, kind, analog=True)))
    block = f"type = 'state_space', in = 1, a = {a}, b = {b}, c = {c}, d = {d}"
    got = trace(tmp_path, f"step = 0.005\nduration = 1\nblocks.f = {{ {block} }}\noutputs.y = 'f'")
    # A cutoff of 1 and a scaled time give SciPy a matrix that needs no balancing.
    _, expected = signal.step(signal.butter(order, 1, kind, analog=True), T=2 * np.pi * hertz * got.time.to_numpy())
    np.testing.assert_allclose(got.y, expected, atol=1e-8)


@pytest.mark.parametrize("order", [1, 2, 5, 16])
@pytest.mark.parametrize(
    ("kind", "cutoff"), [("low", 0.05), ("low", 90), ("high", 0.5), ("band", [1, 1.5]), ("band", [0.2, 80])]
)
def test_a_filter_is_scipys_butterworth(tmp_path, order, kind, cutoff):
    expected = signal.sosfilt(signal.butter(order, cutoff, kind, fs=1 / STEP, output="sos"), NOISE)
    got = response(tmp_path, f"type = 'filter', in = 'u', pass = '{kind}', order = {order}, cutoff = {cutoff}")
    np.testing.assert_allclose(got, expected, atol=1e-7 * np.abs(expected).max())


@pytest.mark.parametrize("order", [1, 3, 6])
def test_a_transfer_function_follows_scipy_in_s_and_in_z(tmp_path, order):
    def block(numerator, denominator):
        return f"type = 'transfer_function', in = 'u', numerator = {numerator}, denominator = {denominator}"

    above, below = (3 * part for part in signal.ellip(order, 1, 40, 10, "high", analog=True))
    _, expected, _ = signal.lsim((above, below), NOISE, np.arange(NOISE.size) * STEP, interp=False)
    np.testing.assert_allclose(response(tmp_path, block(above.tolist(), below.tolist())), expected, atol=1e-8)

    above, below = signal.cheby1(order, 1, 0.3)
    got = response(tmp_path, block(above.tolist(), below.tolist()) + ", domain = 'z'")
    np.testing.assert_allclose(got, signal.lfilter(above, below, NOISE), atol=1e-10)


@pytest.mark.parametrize(
    ("word", "statistic"),
    [("mean", np.mean), ("sd", np.std), ("max", np.max), ("percentile", lambda values: np.percentile(values, 93))],
)
def test_a_long_window_follows_numpy(tmp_path, word, statistic):
    got = response(tmp_path, f"type = 'window', in = 'u', when = 'u < 1', time = 1.5, with = '{word}', percent = 93")
    windows = [NOISE[max(0, end - 300) : end] for end in range(1, NOISE.size + 1)]
    np.testing.assert_allclose(got, [statistic(window[window < 1]) for window in windows], atol=1e-12)


def test_a_lookup_in_two_dimensions_follows_scipy(tmp_path):
    xs, ys, table = [-1, 0, 0.3, 2], [0, 0.5, 3], NOISE[:12].reshape(4, 3).tolist()
    fields = f"type = 'lookup_2d', x = 'u', y = 'u * u', x_points = {xs}, y_points = {ys}, table = {table}"
    expected = interpolate.interpn((xs, ys), np.array(table), (NOISE.clip(-1, 2), (NOISE**2).clip(0, 3)))
    np.testing.assert_allclose(response(tmp_path, fields), expected, atol=1e-12)


CONTROL_LOOP = """
solver = "rk4"
duration = 4
blocks.target = { type = "sine", frequency = 0.4 }
blocks.control = { type = "pid", in = "target - plant", kp = 2, ki = 1, kd = 0.3, filter = 8 }
blocks.muscle = { type = "leaky_integrator", in = "tanh(control)", tau = 0.3 }
blocks.plant = { type = "transfer_function", in = "muscle", numerator = [4], denominator = [1, 0.8, 4] }
outputs.y = "plant"
"""


def test_rk4_closes_in_on_scipys_solution_of_a_control_loop_with_the_fourth_order(tmp_path):
    def rates(time, state):
        integral, smoothed, muscle, place, speed = state
        error = np.sin(0.8 * np.pi * time) - place
        control = 2 * error + integral + 0.3 * 8 * (error - smoothed)
        return [
            error,
            8 * (error - smoothed),
            (np.tanh(control) - muscle) / 0.3,
            speed,
            4 * (muscle - place) - 0.8 * speed,
        ]

    exact = integrate.solve_ivp(rates, [0, 4], np.zeros(5), "DOP853", rtol=1e-13, atol=1e-13, dense_output=True).sol
    runs = [trace(tmp_path, CONTROL_LOOP, "--step", step) for step in ["0.02", "0.01", "0.005"]]
    errors = np.array([np.abs(run.y - exact(run.time)[3]).max() for run in runs])
    np.testing.assert_allclose(np.log2(errors[:-1] / errors[1:]), 4, atol=0.15)
