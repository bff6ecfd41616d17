import pickle
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import reflexa
from reflexa._keywords import FitKeywords, RunKeywords, SensitivityKeywords, SetupKeywords, SweepKeywords
from scipy.io import wavfile

ROOT = Path(__file__).resolve().parents[3]
EARS = 'inputs.f = { hears = "pitch" }\noutputs.heard = "f"\n'


def same(frame, file):
    pd.testing.assert_frame_equal(frame, pd.read_parquet(file), check_exact=True)


def test_a_run_has_the_commands_columns_and_bits(command):
    command("run lib:reflexive/audience --duration 20 --seed 4 --every 0.1 -o t.parquet --events e.parquet")
    run = reflexa.run("lib:reflexive/audience", duration=20, seed=4, every=0.1)
    same(run.trace, "t.parquet")
    same(run.events, "e.parquet")
    assert len(run.events) > 24
    same(pickle.loads(pickle.dumps(run)).trace, "t.parquet")
    assert [panel.get_title("left") for panel in run.plot(["startle", "posture"]).axes] == ["startle", "posture"]


@pytest.mark.parametrize(
    "name, keywords",
    [
        ("run", RunKeywords),
        ("sweep", SweepKeywords),
        ("fit", FitKeywords),
        ("sensitivity", SensitivityKeywords),
        ("check", SetupKeywords),
    ],
)
def test_every_flag_is_a_keyword(command, name, keywords):
    flags = re.findall(r"^ +(?:-\w, )?--([a-z-]+)", command(f"{name} --help").stdout, re.MULTILINE)
    assert {flag.replace("-", "_") for flag in flags} - {"help"} == keywords.__optional_keys__


def test_values_of_every_kind_arrive_as_they_are(command):
    flags = "--param tau={uniform=[1,2]} --param gains=[0.1,-2,3e-20] --input u=-0.30000000000000004 --column c=-a=b"
    command(f"run lag.toml --members 3 {flags} --step 1/30 --strict --trace y --trace scaled -o t.parquet")
    run = reflexa.run(
        Path("lag.toml"),
        members=np.int64(3),
        param={"tau": {"uniform": (1, 2)}, "gains": np.array([0.1, -2, 3e-20])},
        input={"u": np.float64(-0.1 - 0.2)},
        column={"c": "-a=b"},
        step="1/30",
        strict=True,
        about=False,
        seed=None,
        trace=["y", "scaled"],
    )
    same(run.trace, "t.parquet")


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, dict, lambda c: pd.DataFrame(c).set_index(next(iter(c)))])
def test_frames_mean_what_their_files_would(command, make):
    Path("cast.csv").write_text("name,tau,gains[1]\nada,0.5,7\nbo,2,8\n")
    Path("inputs.csv").write_text("time,u\n0,0\n0.5,1\n")
    command("run lag.toml --cast cast.csv --inputs inputs.csv -o t.parquet")
    cast = make({"name": ["ada", "bo"], "tau": [0.5, 2.0], "gains[1]": [7, 8]})
    same(reflexa.run("lag.toml", cast=cast, inputs=make({"time": [0.0, 0.5], "u": [0, 1]})).trace, "t.parquet")


def test_cells_can_be_lists_and_draws(command):
    Path("cast.csv").write_text('name,tau,gains,set\nada,"{uniform=[2,3]}","[4,5,6]",slow\nbo,2.5,,\n')
    command("run lag.toml --cast cast.csv --input u=1 -o t.parquet")
    cast = {"name": ["ada", "bo"], "tau": [{"uniform": [2, 3]}, 2.5], "gains": [np.arange(4, 7), None]}
    run = reflexa.run("lag.toml", cast=cast | {"set": [["slow"], None]}, input={"u": 1})
    same(run.trace, "t.parquet")
    assert len(run.plot("scaled").axes) == 3


def test_files_of_ones_own_are_written_and_read_back_and_a_recording_replays():
    given = dict(cast={"name": ["007", "NA"]}, input={"u": 0.7})
    run = reflexa.run("lag.toml", **given, output="t.csv", events="e.jsonl", record="r.jsonl")
    expected = reflexa.run("lag.toml", **given).trace
    reflexa.run("lag.toml", output="t.csv")
    pd.testing.assert_frame_equal(run.trace, expected, check_exact=True)
    assert run.events.empty and reflexa.run(replay="r.jsonl").trace.equals(expected)


@pytest.mark.parametrize("dtype, scale, channels", [(np.float32, 0.3, 1), (np.int16, 9000, 2)])
def test_a_voice_as_an_array_is_heard_as_its_file_is(command, dtype, scale, channels):
    tone = (scale * np.sin(2 * np.pi * 200 * np.arange(16000) / 16000)).astype(dtype)
    voice = tone if channels == 1 else np.column_stack([tone, tone])
    wavfile.write("tone.wav", 16000, voice)
    Path("ears.toml").write_text(EARS)
    command("run ears.toml --voice tone.wav --duration 0.8 -o t.parquet")
    with pytest.warns(reflexa.ReflexaWarning, match="^Voice voice.wav: the run ended before"):
        trace = reflexa.run(EARS, voice=voice, sound_rate=16000, duration=0.8).trace
    same(trace, "t.parquet")
    assert trace["heard"].iloc[-1] == pytest.approx(200, abs=2)

    simulation = reflexa.Simulation(EARS)
    simulation.hear(voice, 16000)
    simulation.step(len(trace))
    assert simulation["heard"][0] == trace["heard"].iloc[-1]


def test_problems_are_exceptions_in_the_commands_words(command):
    with pytest.raises(reflexa.ReflexaError) as caught:
        reflexa.run("lag.toml", param={"tua": 1})
    assert str(caught.value).strip() == command("run lag.toml --param tua=1", check=False).stderr.strip()
    for keywords, words in [
        (dict(members=-1), "--members"),
        (dict(members=10**12), "limit"),
        (dict(cast={"name": ["a"], "tua": [1]}), "^error: cast.parquet, column `tua`"),
        (dict(voice=np.zeros(9)), "sound_rate"),
        (dict(voice=np.zeros((2, 900)), sound_rate=8000), r"\(2, 900\)"),
        (dict(voice=np.full(9, 9000.0), sound_rate=8000), "reach 9000"),
        (dict(param={"tau": None}), "None"),
    ]:
        with pytest.raises(reflexa.ReflexaError, match=words):
            reflexa.run("lag.toml", **keywords)
    with pytest.raises(TypeError, match="no keyword `sead`"):
        reflexa.run("lag.toml", sead=1)
    with pytest.warns(reflexa.ReflexaWarning, match="NaN"):
        reflexa.run('inputs.u = 0\noutputs.y = "u / u"')


@pytest.mark.parametrize(
    "call",
    [
        "reflexa.run('lag.toml', duration=float('inf'), every=1e6)",
        "reflexa.sweep('lag.toml', duration=1e9, seeds=[1, 2])",
        "reflexa.Simulation('lag.toml').step(10**12)",
    ],
)
def test_ctrl_c_ends_a_long_run_and_the_next_one_works(call):
    # The timer's thread only gets to send the signal if the run has let go of the interpreter.
    script = f"""
import os, signal, threading, pandas, reflexa
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(1.5, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    print(len(reflexa.run('lag.toml').trace))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert done.stdout == "201\n", done.stderr
    assert " steps" in done.stderr or "Simulation" in call


def test_the_packages_command_ends_cleanly_at_ctrl_c():
    line = [Path(sys.executable).with_name("reflexa"), "run", "lag.toml", "--duration=inf", "--realtime", "-o", "-"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline().startswith("time,member,y")
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130


def test_the_manuals_examples_run():
    for name in ["servo.mdl", "setup.m"]:
        shutil.copy(ROOT / "examples" / name, name)
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)), {})
    assert reflexa.Model("lag.toml").params["tau"].default == [0.5]


def test_the_notebook_ends_in_a_figure(monkeypatch):
    import nbclient
    import nbformat

    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbclient.execute(nbformat.read(ROOT / "examples/audience.ipynb", 4))
    kinds = [kind for cell in notebook.cells for shown in cell.get("outputs", []) for kind in shown.get("data", [])]
    assert "image/svg+xml" in kinds and "image/png" in kinds
