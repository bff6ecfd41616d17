"""Units that the package's command exports, in FMPy."""

import subprocess
import sys
from pathlib import Path

import fmpy
import numpy as np
import pandas as pd
import pytest
from fmpy.fmi1 import FMICallException
from fmpy.validation import validate_fmu


def export(*arguments):
    subprocess.run([Path(sys.executable).with_name("reflexa"), "export", *arguments, "-o", "my unit.fmu"], check=True)
    assert validate_fmu("my unit.fmu") == []
    return "my unit.fmu"


@pytest.mark.parametrize("diagram", ["lib:reflexive/audience", "lib:ebdi/scare", "lib:emotion/firefighters"])
def test_a_unit_gives_the_commands_trace(command, diagram):
    command(f"run {diagram} --duration 12 --seed 4 -o t.parquet")
    trace = pd.read_parquet("t.parquet")
    result = fmpy.simulate_fmu(export(diagram, "--seed=4"), stop_time=12, output_interval=trace["time"].unique()[1])
    for member, rows in trace.groupby("member"):
        for column in rows.columns[2:]:
            np.testing.assert_array_equal(result[f"{member}.{column}"], rows[column], f"{member}.{column}")


def test_inputs_and_params_act_with_no_lag(command):
    unit = export("lag.toml")
    variables = {variable.name: variable for variable in fmpy.read_model_description(unit).modelVariables}
    assert [(variables[name].causality, variables[name].unit) for name in ["tau", "u", "y"]] == [
        ("parameter", "s"),
        ("input", "m/s"),
        ("output", "m/s"),
    ]
    assert variables["tau"].description == "How slow <it> & all are"
    result = fmpy.simulate_fmu(unit, start_values={"tau": 0.5, "u": 2}, output_interval=0.25)
    np.testing.assert_allclose(result["y"], 2 * (1 - np.exp(-result["time"] / 0.5)), atol=1e-13)
    assert len(result) == 9 and set(result["scaled[2]"]) == {6}


def test_a_state_is_kept_restored_and_carried_to_another_instance():
    unit = export("lib:reflexive/agent")
    description = fmpy.read_model_description(unit)
    references = {variable.name: variable.valueReference for variable in description.modelVariables}
    outputs = [output.variable.valueReference for output in description.outputs]
    first, second = (fmpy.instantiate_fmu(fmpy.extract(unit, Path(name).absolute()), description) for name in "ab")
    for instance in (first, second):
        instance.setupExperiment(startTime=0)
        instance.enterInitializationMode()
        instance.exitInitializationMode()

    def go_on(instance):
        instance.setReal([references["amplitude"]], [1])
        values = [instance.getReal(outputs)]
        for second in range(1, 30):
            instance.doStep(second, 1)
            values.append(instance.getReal(outputs))
        return values

    first.setReal([references["head_rate"]], [0.5])
    first.doStep(0, 1)
    state = first.getFMUstate()
    expected = go_on(first)
    assert expected[0][outputs.index(references["startle"])] == 1
    first.setFMUstate(state)
    second.setFMUstate(second.deSerializeFMUstate(first.serializeFMUstate(state)))
    assert go_on(first) == expected and go_on(second) == expected
    with pytest.raises(FMICallException):
        first.setReal([references["startle"]], [1])
    first.freeFMUstate(state)
    for instance in (first, second):
        instance.freeInstance()
