"""The model of reflex.toml in other tools. Each gives its seconds, and the totals of startles, orients and shifts."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

DT = 0.01
SPREAD = {
    "nearness": (601, 0.2, 1),
    "startle_threshold": (331, 10, 60),
    "habituation_speed": (127, 0.5, 2),
    "effort": (773, 0.05, 0.4),
    "shock_time": (463, 0.3, 1.5),
    "recovery": (251, 2, 8),
}

Cast = dict[str, NDArray[np.float64]]
Result = tuple[float, list[int]]


def make_cast(members: int) -> Cast:
    ranks = np.arange(1, members + 1)
    return {name: low + (high - low) * (ranks * stride % 1009) / 1009 for name, (stride, low, high) in SPREAD.items()}


def sounds(steps: int) -> list[float]:
    ring, decay, levels = 0.0, math.exp(-DT / 0.3), []
    for step in range(steps):
        levels.append(ring + (step % 310 < 5))
        ring = ring * decay + (1 - decay) * (step % 700 < 400)
    return levels


def in_numpy(cast: Cast, steps: int) -> Result:
    start, count = time.perf_counter(), len(cast["effort"])
    decay, refractory = np.exp(-DT / cast["shock_time"]), np.ceil(cast["recovery"] / DT - 1e-6)
    before, shock, exposure, fatigue, blocked = np.zeros((5, count))
    was_sudden, was_interested = np.zeros((2, count), dtype=bool)
    totals = np.zeros(3, dtype=int)
    for step, sound in enumerate(sounds(steps)):
        heard = sound * cast["nearness"]
        sudden = ((heard - before) / DT > cast["startle_threshold"]) & (step > 0)
        startle = sudden & ~was_sudden & (blocked == 0)
        audible = heard > 0.1
        gated = heard * audible
        interest = gated - 1 / (1 + np.exp(-6 * (exposure - 0.8))) > 0.05
        shift = fatigue > 1
        totals += [np.count_nonzero(pulses) for pulses in (startle, interest & ~was_interested, shift)]
        fatigue = np.where(shift, 0, fatigue + DT * (cast["effort"] * ~(interest | (shock > 0.3))))
        exposure = np.where((exposure > 2) | ~audible, 0, exposure + DT * (gated * cast["habituation_speed"]))
        blocked = np.where(startle, refractory - 1, blocked - (blocked > 0))
        before, shock, was_sudden, was_interested = heard, shock * decay + startle, sudden, interest
    return time.perf_counter() - start, totals.tolist()


def in_jax(cast: Cast, steps: int) -> Result:
    """As one `lax.scan` in 64 bits; the time is that of its second call, without compiling."""
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    decay, refractory = np.exp(-DT / cast["shock_time"]), np.ceil(cast["recovery"] / DT - 1e-6)

    def step(state: Any, given: Any) -> tuple[Any, None]:
        before, shock, exposure, fatigue, blocked, was_sudden, was_interested, counts = state
        sound, has_started = given
        heard = sound * cast["nearness"]
        sudden = ((heard - before) / DT > cast["startle_threshold"]) & has_started
        startle = sudden & ~was_sudden & (blocked == 0)
        audible = heard > 0.1
        gated = heard * audible
        interest = gated - 1 / (1 + jnp.exp(-6 * (exposure - 0.8))) > 0.05
        shift = fatigue > 1
        pulses = [startle, interest & ~was_interested, shift]
        counts = [count + pulse for count, pulse in zip(counts, pulses, strict=True)]
        fatigue = jnp.where(shift, 0, fatigue + DT * (cast["effort"] * ~(interest | (shock > 0.3))))
        exposure = jnp.where((exposure > 2) | ~audible, 0, exposure + DT * (gated * cast["habituation_speed"]))
        blocked = jnp.where(startle, refractory - 1, blocked - (blocked > 0))
        return (heard, shock * decay + startle, exposure, fatigue, blocked, sudden, interest, counts), None

    zeros, no = np.zeros(len(decay)), np.zeros(len(decay), dtype=bool)
    run = jax.jit(lambda given: jax.lax.scan(step, (*[zeros] * 5, no, no, [zeros] * 3), given)[0][-1])
    given = jax.device_put((np.array(sounds(steps)), np.arange(steps) > 0))
    jax.block_until_ready(run(given))
    start = time.perf_counter()
    totals = [int(count.sum()) for count in jax.device_get(run(given))]
    return time.perf_counter() - start, totals


def in_numba(cast: Cast, steps: int) -> Result:
    """As a loop over steps and members; the time is without compiling."""
    import numba

    def run(levels: NDArray[np.float64], params: NDArray[np.float64]) -> list[int]:
        nearness, threshold, speed, effort, decay, refractory = params
        before, shock, exposure, fatigue, blocked, was_sudden, was_interested = np.zeros((7, len(decay)))
        startles, orients, shifts = 0, 0, 0
        for step, sound in enumerate(levels):
            for i in range(len(decay)):
                heard = sound * nearness[i]
                sudden = step > 0 and (heard - before[i]) / DT > threshold[i]
                startle = sudden and not was_sudden[i] and blocked[i] == 0
                gated = heard if heard > 0.1 else 0.0
                interest = gated - 1 / (1 + math.exp(-6 * (exposure[i] - 0.8))) > 0.05
                shift = fatigue[i] > 1
                startles += startle
                orients += interest and not was_interested[i]
                shifts += shift
                fatigue[i] = 0 if shift else fatigue[i] + DT * (0 if interest or shock[i] > 0.3 else effort[i])
                exposure[i] = 0 if exposure[i] > 2 or gated == 0 else exposure[i] + DT * (gated * speed[i])
                blocked[i] = refractory[i] - 1 if startle else max(blocked[i] - 1, 0)
                shock[i] = shock[i] * decay[i] + startle
                before[i], was_sudden[i], was_interested[i] = heard, sudden, interest
        return [startles, orients, shifts]

    given = [cast[name] for name in ["nearness", "startle_threshold", "habituation_speed", "effort"]]
    params = np.array([*given, np.exp(-DT / cast["shock_time"]), np.ceil(cast["recovery"] / DT - 1e-6)])
    compiled, levels = numba.njit(run), np.array(sounds(steps))
    compiled(levels[:1], params)
    start = time.perf_counter()
    totals = compiled(levels, params)
    return time.perf_counter() - start, totals


BRIAN_STEP = """
heard = sound(t) * nearness
sudden = int((heard - before) / 0.01 > startle_threshold and t > 0 * second)
startle = sudden * (1 - was_sudden) * int(blocked == 0)
gated = heard * int(heard > 0.1)
interest = int(gated - 1 / (1 + exp(-6 * (exposure - 0.8))) > 0.05)
shift = int(fatigue > 1)
startles += startle
orients += interest * (1 - was_interested)
shifts += shift
fatigue = (1 - shift) * (fatigue + 0.01 * (effort * (1 - interest) * int(shock <= 0.3)))
exposure = int(exposure <= 2 and heard > 0.1) * (exposure + 0.01 * (gated * habituation_speed))
blocked = startle * (refractory_steps - 1) + (1 - startle) * (blocked - int(blocked > 0))
shock = shock * decay + startle
before = heard
was_sudden = sudden
was_interested = interest
"""


def in_brian(cast: Cast, steps: int, folder: Path) -> Result:
    """As C++ standalone; the time is that of its run, without compiling."""
    import brian2

    brian2.set_device("cpp_standalone", directory=str(folder / "brian"))
    brian2.defaultclock.dt = DT * brian2.second
    given = cast | {
        "decay": np.exp(-DT / cast["shock_time"]),
        "refractory_steps": np.ceil(cast["recovery"] / DT - 1e-6),
    }
    counts = ["startles", "orients", "shifts"]
    state = ["before", "shock", "exposure", "fatigue", "blocked", "was_sudden", "was_interested"]
    sound = brian2.TimedArray(sounds(steps), dt=brian2.defaultclock.dt)
    equations = "\n".join(f"{name} : 1" for name in [*given, *state, *counts])
    group = brian2.NeuronGroup(len(cast["effort"]), equations, namespace={"sound": sound})
    group.set_states(given)
    group.run_regularly(BRIAN_STEP)
    brian2.Network(group).run(steps * brian2.defaultclock.dt, namespace={})
    return brian2.device._last_run_time, [int(getattr(group, name)[:].sum()) for name in counts]


def in_pathsim(cast: Cast, steps: int) -> Result:
    """The first member alone, with a block for each block."""
    from pathsim import Connection, Simulation
    from pathsim.blocks import Block, Function, Source

    class Memory(Block):  # type: ignore[misc]
        value = 0.0

        def __len__(self) -> int:
            return 0

        def update(self, _time: float) -> None:
            self.outputs[0] = self.value

        def sample(self, *_: float) -> None:
            self.value = self.inputs[0]

    own, levels = {name: float(values[0]) for name, values in cast.items()}, sounds(steps + 1)
    decay, refractory = math.exp(-DT / own["shock_time"]), math.ceil(own["recovery"] / DT - 1e-6)
    rules: dict[str, tuple[str, Callable[..., float]]] = {
        "heard": ("sound", lambda sound: sound * own["nearness"]),
        "slope": ("heard last_heard last_started", lambda now, before, started: started * (now - before) / DT),
        "started": ("sound", lambda _: 1),
        "sudden": ("slope", lambda slope: slope > own["startle_threshold"]),
        "onset": ("sudden last_sudden", lambda now, before: now * (1 - before)),
        "startle": ("onset last_blocked", lambda onset, blocked: onset * (blocked == 0)),
        "blocked": ("startle last_blocked", lambda startle, left: refractory - 1 if startle else max(left - 1, 0)),
        "shock": ("startle last_shock", lambda startle, shock: shock * decay + startle),
        "stunned": ("last_shock", lambda shock: shock > 0.3),
        "audible": ("heard", lambda heard: heard > 0.1),
        "gated": ("heard audible", lambda heard, audible: heard * audible),
        "drive": ("gated", lambda gated: gated * own["habituation_speed"]),
        "restart": ("last_exposure audible", lambda exposure, audible: exposure > 2 or not audible),
        "exposure": ("last_exposure drive restart", lambda x, drive, restart: 0 if restart else x + DT * drive),
        "habituation": ("last_exposure", lambda exposure: 1 / (1 + math.exp(-6 * (exposure - 0.8)))),
        "interest": ("gated habituation", lambda gated, habituation: gated - habituation > 0.05),
        "orient": ("interest last_interest", lambda now, before: now * (1 - before)),
        "strain": ("interest stunned", lambda interest, stunned: 0 if interest or stunned else own["effort"]),
        "shift": ("last_fatigue", lambda fatigue: fatigue > 1),
        "fatigue": ("last_fatigue strain shift", lambda x, strain, shift: 0 if shift else x + DT * strain),
    }
    counts = ["startle", "orient", "shift"]
    rules |= {f"{name}s": (f"{name} last_{name}s", lambda pulse, total: total + pulse) for name in counts}
    blocks: dict[str, Any] = {name: Function(rule) for name, (_, rule) in rules.items()}
    blocks["sound"] = Source(lambda now: levels[round(now / DT)])
    wires = [(source, name, port) for name, (wired, _) in rules.items() for port, source in enumerate(wired.split())]
    for name in {source for source, _, _ in wires if source.startswith("last_")}:
        blocks[name] = Memory()
        wires.append((name.removeprefix("last_"), name, 0))
    connections = [Connection(blocks[source][0], blocks[target][port]) for source, target, port in wires]
    simulation = Simulation(list(blocks.values()), connections, dt=DT, log=False)
    start = time.perf_counter()
    simulation.run((steps - 1.5) * DT)
    return time.perf_counter() - start, [int(blocks[f"last_{name}s"].value) for name in counts]
