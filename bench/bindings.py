"""Times the installed Python package: a closed loop, and a large run against the given command."""

import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable

import reflexa

LAG = """
inputs.u = 0
blocks.lag = { type = "leaky_integrator", in = "u", tau = 1 }
outputs.y = "lag"
"""


def closed_loop(diagram: str, input: str, output: str) -> float:
    """Microseconds to set, step and read."""
    names = {"simulation": reflexa.Simulation(diagram)}
    statement = f"simulation.set_input('{input}', 0.5); simulation.step(); simulation['{output}']"
    return statistics.median(timeit.repeat(statement, globals=names, number=100_000, repeat=7)) * 10


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def large_run(command: str, members: int, every: float) -> float:
    """The time until the frames are at hand, against the time until the command has written the same as Parquet."""
    flags = [f"--members={members}", f"--every={every}", "-o", "trace.parquet", "--events", "events.parquet"]
    with tempfile.TemporaryDirectory() as folder:
        line = [command, "run", "lib:reflexive/audience", *flags]
        return statistics.median(
            seconds(lambda: reflexa.run("lib:reflexive/audience", members=members, every=every, progress=False))
            / seconds(lambda: subprocess.run(line, cwd=folder, check=True, capture_output=True))
            for _ in range(7)
        )


if __name__ == "__main__":
    print(f"set, step and read, a lag: {closed_loop(LAG, 'u', 'y'):.2f} µs")
    print(f"set, step and read, an agent: {closed_loop('lib:reflexive/agent', 'amplitude', 'posture'):.2f} µs")
    for members, every in [(10_000, 1.0), (1000, 0.01)]:
        print(f"{members} members, a row every {every} s: {large_run(sys.argv[1], members, every):.2f} of the command")
