"""Holds what Reflexa writes to other people's readers: pandas, pyarrow and jsonschema."""

import json
import os
import subprocess
import tomllib
from pathlib import Path

import jsonschema
import pandas as pd
import pyarrow.parquet as pq
import pytest

REFLEXA = os.path.abspath(os.environ["REFLEXA"])
ROOT = Path(__file__).resolve().parent.parent


def reflexa(folder, arguments):
    return subprocess.run([REFLEXA, *arguments.split()], cwd=folder, check=True, capture_output=True, text=True).stdout


def test_exports_open_with_the_right_types_and_the_same_values_in_both_formats(tmp_path):
    extras = "--duration 30 --column condition=calm --about"
    for ending in ["csv", "parquet"]:
        reflexa(tmp_path, f"run lib:emotion/firefighters {extras} -o trace.{ending} --events events.{ending}")
        reflexa(tmp_path, f"sweep lib:ebdi/scare {extras} --vary footsteps=0,2.5 -o sweep.{ending}")
    for name in ["trace", "events", "sweep"]:
        text = pd.read_csv(tmp_path / f"{name}.csv", engine="pyarrow")
        pd.testing.assert_frame_equal(
            text, pd.read_parquet(tmp_path / f"{name}.parquet"), check_dtype=False, check_exact=True
        )
        about = json.loads(pq.read_metadata(tmp_path / f"{name}.parquet").metadata[b"reflexa"])
        beside = json.loads((tmp_path / f"{name}.csv.about.json").read_text())
        assert about | {"command": ""} == beside | {"command": ""}
        assert about.get("first_run", about)["members"]
    types = {field.name: str(field.type) for field in pq.read_schema(tmp_path / "sweep.parquet")}
    assert [types[name] for name in ["run", "footsteps", "member", "condition"]] == [
        "int64",
        "double",
        "string",
        "string",
    ]
    trace = pd.read_parquet(tmp_path / "trace.parquet")
    assert trace[trace.member == "fire"].mood.isna().all() and trace.mood.dtype == "float64"


def test_the_schema_takes_every_bundled_diagram_and_refuses_a_misspelt_field(tmp_path):
    schema = json.loads(reflexa(tmp_path, "schema"))
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    sound = [path for path in ROOT.glob("cli/tests/cases/*/diagram.toml") if "error" not in path.parent.name]
    for path in [*ROOT.glob("diagrams/*/*.toml"), *sound]:
        validator.validate(tomllib.loads(path.read_text()))
    for block in [
        {"type": "gain", "in": 1, "gian": 2},
        {"type": "gain"},
        {"type": "gian"},
        {"type": "edge", "in": 1, "on": "up"},
    ]:
        assert not validator.is_valid({"blocks": {"b": block}})


def test_a_data_frame_plays_as_inputs_with_its_index_and_durations_or_is_refused_with_the_cause(tmp_path):
    (tmp_path / "d.toml").write_text("step = 0.5\nduration = 1\ninputs.u = 0\noutputs.y = 'u'")
    frame = pd.DataFrame({"time": pd.to_timedelta([0, 0.5, 1], unit="s"), "u": [1, 2, 3]}, index=[7, 3, 9])
    frame.assign(**{"# saved": pd.Timestamp("2020-01-01")}).to_parquet(tmp_path / "i.parquet")
    assert reflexa(tmp_path, "run d.toml --inputs i.parquet -o -").split()[1:] == ["0,solo,1", "0.5,solo,2", "1,solo,3"]
    frame.to_parquet(tmp_path / "zstd.parquet", compression="zstd")
    for unit in ["ms", "ns"]:
        frame.assign(time=pd.to_datetime([0, 1, 2], unit="s").as_unit(unit)).to_parquet(tmp_path / f"{unit}.parquet")
    for name, cause in [("zstd", "snappy"), ("ms", "in seconds"), ("ns", "in seconds")]:
        with pytest.raises(subprocess.CalledProcessError) as failure:
            reflexa(tmp_path, f"check d.toml --inputs {name}.parquet")
        assert cause in failure.value.stderr


def test_a_cast_whose_names_are_dates_is_refused(tmp_path):
    pd.DataFrame({"name": pd.to_datetime(["2020-01-01"])}).to_parquet(tmp_path / "cast.parquet")
    with pytest.raises(subprocess.CalledProcessError) as failure:
        reflexa(tmp_path, "check lib:reflexive/agent --cast cast.parquet")
    assert "column `name` holds dates" in failure.value.stderr
