"""Times a Reflexa binary against its peers, and at scaling, compiling and exporting. Prints Markdown tables."""

import csv
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import peers

HERE = Path(__file__).resolve().parent
REPEATS = 7
# Members, and seconds.
SIZES = [(10_000, 60), (40, 5000), (1, 100_000)]
SEATS = "seat={uniform=[0, 9]}"


@dataclass
class Process:
    seconds: float
    megabytes: float
    printed: str


def run(*command: object) -> Process:
    """Through GNU time, since a child's peak memory starts at its parent's."""
    words, start = ["time", "--format", "%M", *map(str, command)], time.perf_counter()
    child = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    seconds = time.perf_counter() - start
    if child.returncode:
        sys.exit(f"{command} failed: {child.stdout}")
    *printed, kilobytes = child.stdout.splitlines()
    return Process(seconds, int(kilobytes) / 1024, "\n".join(printed))


def typical(*command: object) -> Process:
    return sorted((run(*command) for _ in range(3)), key=lambda process: process.seconds)[1]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def agree(name: str, counts: list[int], by_hand: Process) -> None:
    if counts != [int(count) for count in by_hand.printed.split()]:
        sys.exit(f"{name} counts {counts}, but C counts {by_hand.printed}")


def against_c(reflexa: str, folder: Path, members: int, seconds: int, threads: int) -> None:
    cast = peers.make_cast(members)
    with open(folder / "cast.csv", "w", newline="") as file:
        csv.writer(file).writerows([["name", *cast], *zip(range(members), *cast.values(), strict=True)])
    flags = ["--cast", folder / "cast.csv", "--duration", seconds, "--every", seconds, "--threads", threads, "-o", "-"]
    times = []
    for _ in range(REPEATS):
        by_hand, ours = run(folder / "c", members, seconds), run(reflexa, "run", HERE / "reflex.toml", *flags)
        last = list(csv.DictReader(ours.printed.splitlines()))[-members:]
        agree("Reflexa", [sum(int(line[name]) for line in last) for name in ("startles", "orients", "shifts")], by_hand)
        times.append((ours.seconds, ours.seconds / by_hand.seconds))
    taken, ratio = (statistics.median(column) for column in zip(*times, strict=True))
    row(
        f"Reflexa, {threads} thread(s)",
        f"{members:,} for {seconds:,} s",
        f"{taken * 1e7 / members / seconds:.1f}",
        f"{ratio:.2f}",
    )


@contextmanager
def one_core() -> Iterator[None]:
    """JAX has no switch for its threads."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


def compare(reflexa: str, folder: Path) -> None:
    run("cc", "-O3", "-march=native", "-ffp-contract=off", HERE / "reflex.c", "-o", folder / "c", "-lm")
    header("Tool", "Members", "ns a member and step", "Time against C")
    for members, seconds in SIZES:
        for threads in [1, 2] if members > 1000 else [1]:
            against_c(reflexa, folder, members, seconds, threads)
        by_hand, cast, steps = typical(folder / "c", members, seconds), peers.make_cast(members), 100 * seconds + 1
        with one_core():
            results = {"JAX": peers.in_jax(cast, steps), "Numba": peers.in_numba(cast, steps)}
        if members > 1000:
            results |= {"NumPy": peers.in_numpy(cast, steps), "Brian2": peers.in_brian(cast, steps, folder)}
        for name, (_, counts) in results.items():
            agree(name, counts, by_hand)
        times = {"C": by_hand.seconds} | {name: taken for name, (taken, _) in results.items()}
        if members == 1:
            taken, counts = peers.in_pathsim(cast, 6001)
            agree("PathSim", counts, run(folder / "c", 1, 60))
            times["PathSim"] = taken * steps / 6001
        for name, taken in times.items():
            size = f"{members:,} for {seconds:,} s"
            row(name, size, f"{taken * 1e9 / members / steps:,.1f}", f"{taken / by_hand.seconds:,.2f}")


def scale(reflexa: str) -> None:
    scene = [reflexa, "run", "lib:reflexive/audience", "--param", SEATS, "--every", 25, "--duration", 25]
    header("Members of the reflexive audience", "ns a member and step", "kB a member")
    bare = run(*scene, "--members", 1, "-o", os.devnull).megabytes
    for members in [10_000, 100_000]:
        process = typical(*scene, "--members", members, "--threads", 1, "-o", os.devnull)
        row(
            f"{members:,}",
            f"{process.seconds * 1e7 / 25 / members:.0f}",
            f"{(process.megabytes - bare) * 1024 / members:.2f}",
        )
    agents = [reflexa, "run", "lib:reflexive/agent", "--members", 100_000, "--param", SEATS]
    paced = run(*agents, "--inputs", HERE / "sounds.csv", "--duration", 25, "--threads", 2, "--realtime")
    print(
        f"\n100,000 agents in {paced.megabytes:.0f} MB;",
        *(line for line in paced.printed.splitlines() if "overruns" in line),
    )


def compile_times(reflexa: str, folder: Path) -> None:
    header("Blocks", "Seconds to load and compile")
    kinds = ["gain", "leaky_integrator", "sigmoid", "threshold", "refractory"]
    for count in [10_000, 100_000]:
        blocks = (f'[blocks.b{i + 1}]\ntype = "{kinds[i % 5]}"\nin = "b{i}"\n' for i in range(count))
        (folder / "chain.toml").write_text(f'inputs.b0 = 0\noutputs.y = "b{count}"\n' + "".join(blocks))
        row(f"{count:,}", f"{typical(reflexa, 'check', folder / 'chain.toml').seconds:.2f}")


def export(reflexa: str, folder: Path) -> None:
    """Ten columns for 1,000 members. Noise is the worst case, since every value has all its digits."""
    header("Export", "Million values a second", "The same with no disk", "MB for 20 s", "MB for 60 s")
    (folder / "noise.toml").write_text(f"blocks.r = {{ type = 'random', sd = {[1] * 10} }}\noutputs.y = 'r'")
    scenes: dict[str, list[object]] = {
        "audience": ["lib:reflexive/audience", "--param", SEATS],
        "noise": [folder / "noise.toml"],
    }
    for ending in ["csv", "parquet"]:
        (folder / f"nowhere.{ending}").symlink_to(os.devnull)
    for (name, scene), ending in itertools.product(scenes.items(), ["csv", "parquet"]):
        command = [reflexa, "run", *scene, "--members", 1000, "--threads", 2]
        short, long, diskless = (
            typical(*command, "--duration", seconds, "-o", folder / f"{file}.{ending}")
            for seconds, file in [(20, "trace"), (60, "trace"), (60, "nowhere")]
        )
        rates = (f"{1000 * 6001 * 10 / process.seconds / 1e6:.0f}" for process in [long, diskless])
        row(f"{name}, {ending}", *rates, f"{short.megabytes:.0f}", f"{long.megabytes:.0f}")


def sweep(reflexa: str) -> None:
    header("The reflexive agent for 25 s", "Seconds")
    flags = ["lib:reflexive/agent", "--inputs", HERE / "sounds.csv", "--duration", 25, "--threads", 1, "-o", os.devnull]
    levels = ["--vary", "startle_threshold=1..100", "--seeds", "1..100", "--measure", "count:startle"]
    row("A sweep of 10,000 runs", f"{typical(reflexa, 'sweep', *flags, *levels).seconds:.2f}")
    row("One run of 10,000", f"{typical(reflexa, 'run', *flags, '--members', 10_000, '--every', 25).seconds:.2f}")


def hearing(reflexa: str, folder: Path) -> None:
    header("An hour of speech at 48 kHz, on one core", "Seconds", "MB")
    (folder / "ears.toml").write_text('inputs.f.hears = "pitch"\noutputs.f = "f"')
    run("espeak-ng", "-w", folder / "spoken.wav", "Have you ever wondered why bees dance? Let me show you.")
    run("sox", folder / "spoken.wav", "-r", 48_000, folder / "hour.wav", "repeat", 2000, "trim", 0, 3600)
    heard = typical("taskset", "-c", 0, reflexa, "run", folder / "ears.toml", "--voice", folder / "hour.wav")
    row("Hearing it", f"{heard.seconds:.1f}", f"{heard.megabytes:.0f}")
    hall = [reflexa, "run", "lib:audience/hall", "--members", 10_000, "--voice", folder / "hour.wav"]
    paced = run(*hall, "--duration", 25, "--threads", 2, "--realtime")
    print("\n10,000 in the hall, with a voice;", *(line for line in paced.printed.splitlines() if "overruns" in line))


def main(reflexa: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        compare(reflexa, Path(name))
        scale(reflexa)
        sweep(reflexa)
        compile_times(reflexa, Path(name))
        export(reflexa, Path(name))
        hearing(reflexa, Path(name))


if __name__ == "__main__":
    main(sys.argv[1])
