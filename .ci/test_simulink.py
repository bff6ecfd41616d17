"""Other people's Simulink models, where they are at hand, in what their own checker leaves out."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

REFLEXA = Path(os.environ["REFLEXA"]).resolve()
MODELS = Path(__file__).resolve().parents[2] / "shared/simulink/models"
pytestmark = pytest.mark.skipif(not MODELS.is_dir(), reason="the public models are not at hand")


def reflexa(*arguments):
    return subprocess.run([REFLEXA, *arguments], capture_output=True, text=True, check=False)


def imported(name, folder, *flags):
    done = reflexa("import", next((MODELS / name).glob("model.*")), "-o", folder, *flags)
    assert done.returncode == 0, done.stderr
    return done.stdout


def held_trace(folder, times):
    """The row in force at each time."""
    trace = pd.read_csv(io.StringIO(reflexa("run", folder / "model.toml", "-o", "-").stdout))
    return trace.iloc[np.searchsorted(trace["time"], times + 1e-9) - 1]


def test_a_fixed_step_model_matches_between_its_steps(tmp_path):
    """The checker draws lines between rows, which a counter with a step of 0.2 s does not follow."""
    imported("counter", tmp_path)
    expected = pd.read_csv(MODELS / "counter/expected.csv")
    assert np.array_equal(held_trace(tmp_path, expected["time"])[["Display", "Scope"]], expected.iloc[:, 1:])


def test_triggered_subsystems_give_simulinks_own_record(tmp_path):
    imported("triggered-subsystems", tmp_path)
    # At a trigger, the record has a row before it and one after.
    record = pd.read_csv(MODELS / "triggered-subsystems/simulink_record.csv").drop_duplicates("time", keep="last")
    record = record[record["time"] < 10]
    assert np.allclose(held_trace(tmp_path, record["time"])[record.columns[1:]], record.iloc[:, 1:], atol=1e-4)


def test_a_script_gives_a_motor_its_variables(tmp_path):
    assert "`J`, `KG`, `KGT`, `MR`, `R_Amarture`: no value" in imported("variables-motor", tmp_path / "bare")
    account = imported("variables-motor", tmp_path / "whole", "--workspace", MODELS / "variables-motor/setup.m")
    assert "5 params" in account and "Left to do" not in account


@pytest.mark.parametrize("name", [path.name for path in MODELS.glob("*") if not (path / "expected.csv").exists()])
def test_a_model_with_no_answer_runs_or_says_what_it_lacks(name, tmp_path):
    account = imported(name, tmp_path)
    checked = reflexa("check", tmp_path / "model.toml")
    errors = [line for line in checked.stderr.splitlines() if line.startswith("error")]
    assert all("this is a gap" in line or "has no `value`" in line for line in errors), checked.stderr
    assert bool(checked.stderr) == ("Left to do" in account)
