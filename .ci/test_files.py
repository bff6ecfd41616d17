"""Holds what Reflexa reads and writes to other people's programs: pandas, polars, pyarrow, SciPy and more."""

import json
import os
import subprocess
import tomllib
from pathlib import Path

import jsonschema
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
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


def play(folder, name):
    """The values that a table gives the input `u` at 0, 1 and 2 s."""
    (folder / "d.toml").write_text("step = 1\nduration = 2\ninputs.u = 0\noutputs.y = 'u'")
    return [float(row.split(",")[2]) for row in reflexa(folder, f"run d.toml --inputs {name} -o -").split()[1:]]


def refusal(job, *arguments):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        job(*arguments)
    return failure.value.stderr


FRAME = pd.DataFrame({"time": [0.0, 1.0, 2.0], "u": [1, 2.5, 3]})


@pytest.mark.parametrize("codec", ["snappy", "zstd", "gzip", "lz4", "brotli"])
def test_parquet_plays_in_any_codec(tmp_path, codec):
    FRAME.to_parquet(tmp_path / "pandas.parquet", compression=codec)
    pl.from_pandas(FRAME).write_parquet(tmp_path / "polars.parquet", compression=codec)
    assert play(tmp_path, "pandas.parquet") == play(tmp_path, "polars.parquet") == [1, 2.5, 3]


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_durations_become_seconds_whoever_saved_them(tmp_path, unit):
    frame = FRAME.assign(time=pd.to_timedelta(FRAME.time, unit="s").dt.as_unit(unit))
    frame.set_axis([7, 3, 9]).assign(**{"# saved": pd.Timestamp("2020-01-01")}).to_parquet(tmp_path / "pandas.parquet")
    frame.set_index("time").to_parquet(tmp_path / "index.parquet")
    pq.write_table(pa.table(frame).replace_schema_metadata(), tmp_path / "pyarrow.parquet")
    pl.from_pandas(frame).write_parquet(tmp_path / "polars.parquet")
    for name in ["pandas", "index", "pyarrow", "polars"]:
        assert play(tmp_path, f"{name}.parquet") == [1, 2.5, 3], name


def test_time_may_be_an_index_and_a_table_may_come_from_numpy_or_gzip(tmp_path):
    FRAME.set_index("time").to_parquet(tmp_path / "index.parquet")
    FRAME[["u"]].rename_axis("time").to_parquet(tmp_path / "range.parquet")
    FRAME.to_csv(tmp_path / "pandas.csv.gz")
    FRAME.to_excel(tmp_path / "pandas.xlsx")
    np.savetxt(tmp_path / "commas.csv", FRAME, delimiter=",", header="time,u")
    np.savetxt(tmp_path / "spaces.txt.gz", FRAME, header="time u")
    for path in list(tmp_path.iterdir()):
        assert play(tmp_path, path.name) == [1, 2.5, 3], path.name


@pytest.mark.parametrize("unit", ["ms", "ns"])
def test_dates_are_refused_as_times_and_as_names(tmp_path, unit):
    dates = pd.to_datetime([0, 1, 2], unit="s").as_unit(unit)
    FRAME.assign(time=dates).to_parquet(tmp_path / "i.parquet")
    assert "in seconds" in refusal(play, tmp_path, "i.parquet")
    pd.DataFrame({"name": dates}).to_parquet(tmp_path / "cast.parquet")
    assert "holds a date" in refusal(reflexa, tmp_path, "check lib:reflexive/agent --cast cast.parquet")


@pytest.mark.parametrize(("cell", "words"), [("=1+1", "never worked out"), ("#DIV/0!", "the error of a formula")])
def test_a_cell_with_no_value_is_named_by_its_row_in_the_workbook(tmp_path, cell, words):
    book = openpyxl.Workbook()
    for row in [["Trial 3"], [], ["time", "u"], [0, 1], [1, cell]]:
        book.active.append(row)
    book.save(tmp_path / "i.xlsx")
    said = refusal(play, tmp_path, "i.xlsx")
    assert "row 5, column `u`" in said and words in said
