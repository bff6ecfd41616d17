"""Builds programs in C and C# against the C library, which lies beside the command."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pandas as pd
import pytest

REFLEXA = Path(os.environ["REFLEXA"]).resolve()
BINDINGS = Path(__file__).resolve().parent.parent / "bindings"
SHARED = [f"-L{REFLEXA.parent}", "-lreflexa_c"]
STATIC = [REFLEXA.with_name("libreflexa_c.a"), "-lm"]
VALGRIND = ["valgrind", "--quiet", "--error-exitcode=9", "--leak-check=full"]
SLAM = """
[[cues]]
at = 0
members = ["bo"]
set = "nervous"

[[cues]]
at = 0.2
inputs.amplitude = 2.5
"""


def printed(*line):
    environment = os.environ | {"LD_LIBRARY_PATH": str(REFLEXA.parent), "LANG": "C.UTF-8"}
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True, env=environment).stdout


def compiled(folder, source, library):
    flags = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{BINDINGS}/c/include"]
    printed("cc", *flags, BINDINGS / "c" / source, *library, "-o", folder / "program")
    return folder / "program"


@pytest.fixture(scope="module")
def engagement(tmp_path_factory):
    """What the command gives for the scene of the examples."""
    folder = tmp_path_factory.mktemp("hall")
    printed(REFLEXA, "copy", "lib:audience/hall", folder)
    hall = next(folder.rglob("hall.toml"))
    hall.write_text(hall.read_text() + SLAM)
    printed(REFLEXA, "run", hall, "--seed=4", "--duration=0.39", "-o", folder / "trace.parquet")
    return pd.read_parquet(folder / "trace.parquet").query("member == 'ada'")["engagement"].iloc[-1]


def test_the_example_runs_clean_under_valgrind_with_the_commands_bits(tmp_path, engagement):
    output = printed(*VALGRIND, compiled(tmp_path, "example.c", SHARED))
    assert "bo: startle" in output and float(output.split()[-1]) == engagement
    assert printed(compiled(tmp_path, "example.c", STATIC)) == output


def test_wrong_arguments_get_a_status_and_touch_no_memory(tmp_path):
    assert printed(*VALGRIND, compiled(tmp_path, "misuse.c", SHARED)) == ""


def test_the_c_sharp_wrapper_gives_the_commands_bits(tmp_path, engagement):
    sources = [*BINDINGS.glob("csharp/Runtime/*.cs"), BINDINGS / "csharp/Tests~/Tests.cs"]
    printed("mcs", "-warn:4", "-warnaserror", f"-out:{tmp_path}/tests.exe", *sources)
    assert float(printed("mono", tmp_path / "tests.exe")) == engagement
    printed("mcs", "--parse", *BINDINGS.glob("csharp/Runtime/Unity/*.cs"))


def test_the_command_finds_the_library_beside_itself_or_says_how_to_get_it(tmp_path):
    arguments = ["export", "lib:reflexive/agent", "-o", tmp_path / "agent.fmu"]
    alone = subprocess.run([shutil.copy(REFLEXA, tmp_path), *arguments], capture_output=True, text=True)
    assert alone.returncode == 1 and "cargo build --release -p reflexa-c" in alone.stderr
    printed(REFLEXA, *arguments)
    assert "binaries/linux64/agent.so" in zipfile.ZipFile(tmp_path / "agent.fmu").namelist()
