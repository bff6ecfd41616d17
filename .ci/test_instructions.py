"""Counts the instructions of a step. Unlike times they repeat, so a loop that has lost its vectors stands out."""

import os
import re
import subprocess
from pathlib import Path

import pytest

REFLEXA = Path(os.environ["REFLEXA"]).resolve()
BENCH = Path(__file__).resolve().parents[1] / "bench/reflex.toml"
SPREAD = ["nearness={uniform=[0.2,1]}", "habituation_speed={uniform=[0.5,2]}", "effort={uniform=[0.05,0.4]}"]
CROWD = [BENCH, *(f"--param={draw}" for draw in SPREAD)]
# How far a count may grow before someone must look at it.
SLACK = 1.15
pytestmark = pytest.mark.skipif("avx2" not in Path("/proc/cpuinfo").read_text(), reason="the counts are for AVX2")


def instructions(flags, members, steps):
    valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={os.devnull}"]
    run = ["run", *flags, f"--members={members}", f"--duration={steps / 100}", "--every=100", "--threads=1", "-o", "-"]
    said = subprocess.run([*valgrind, REFLEXA, *run], capture_output=True, text=True, check=True).stderr
    return int(re.search(r"I\s+refs:\s+([\d,]+)", said)[1].replace(",", ""))


@pytest.mark.parametrize(
    "flags, members, steps, usual",
    [
        (CROWD, 1024, 700, 52),
        (CROWD, 40, 7000, 146),
        (CROWD, 1, 70_000, 697),
        (["lib:audience/hall"], 256, 200, 10_300),
    ],
    ids=["crowd", "room", "one", "hall"],
)
def test_a_members_step_takes_no_more_instructions_than_usual(flags, members, steps, usual):
    """The figures are for the tests' own build. If a change is worth a higher one, or gives a lower, write that in."""
    count = (instructions(flags, members, 2 * steps) - instructions(flags, members, steps)) / (members * steps)
    assert count <= SLACK * usual
