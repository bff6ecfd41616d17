"""These test the installed package, in an empty folder. REFLEXA names a command that Cargo built, to compare with."""

import os
import shlex
import subprocess

import pytest

REFLEXA = os.path.abspath(os.environ["REFLEXA"])
LAG = """
title = "A lag"
step = 0.01
duration = 2
params.tau = { value = 1, min = 0.01, unit = "s", doc = "How slow <it> & all are" }
params.gains = [1, 2, 3]
inputs.u = { default = 0, unit = "m/s" }
blocks.lag = { type = "leaky_integrator", in = "u", tau = "tau" }
sets.slow.tau = 4
outputs = { y = { from = "lag", unit = "m/s" }, scaled = "gains * u" }
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lag.toml").write_text(LAG)
    return tmp_path


@pytest.fixture
def command():
    return lambda line, check=True: subprocess.run(
        [REFLEXA, *shlex.split(line)], check=check, capture_output=True, text=True
    )
