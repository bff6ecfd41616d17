from pathlib import Path

import numpy as np
import pytest
import reflexa

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"


def test_an_imported_model_runs_and_has_params(tmp_path):
    imported = reflexa.import_simulink(EXAMPLES / "servo.mdl", tmp_path, workspace=EXAMPLES / "setup.m")
    assert imported.path == tmp_path / "servo.toml" and not imported.left_to_do
    trace = reflexa.run(imported).trace
    since = 5 * np.maximum(trace["time"] - 1, 0)
    assert np.allclose(trace["Angle"], 1 - (1 + since) * np.exp(-since), atol=1e-6)
    assert not reflexa.run(imported, param={"K": 0}).trace["Angle"].any()


def test_what_is_missing_is_named_and_nothing_is_replaced(tmp_path):
    imported = reflexa.import_simulink(EXAMPLES / "servo.mdl", tmp_path, param={"K": np.float64(2)})
    assert [line.split(":")[0] for line in imported.left_to_do] == ["`tau`"]
    with pytest.raises(reflexa.ReflexaError, match="is there already"):
        reflexa.import_simulink(EXAMPLES / "servo.mdl", tmp_path)
