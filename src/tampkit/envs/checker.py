"""`check`: does an environment keep the promises that a score depends on?"""

import socket
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tampkit import processes
from tampkit.envs import catalog
from tampkit.envs.protocol import EnvSpec
from tampkit.envs.rules import Simulation
from tampkit.errors import TampkitError
from tampkit.guest.wire import Channel

STEPS = 10


@dataclass(frozen=True)
class Finding:
    """One thing that was tried."""

    subject: str
    name: str
    ok: bool
    detail: str = ""
    """What is wrong and how to fix it, or what was found."""
    required: bool = True


class Flaw(Exception):
    """The environment breaks a rule."""


def _fresh_trace(env: str) -> list[str]:
    spec = catalog.lookup(env)
    return _trace(Simulation(spec), seed=1, count=spec.design_counts[-1])


def check_environment(env: str) -> list[list[Any]]:
    """Try it as evaluation and synthesis will use it. For a `processes.Child`.

    Returns the fields of each `Finding`, after its subject.
    """
    reference, spec = processes.call(_fresh_trace, env=env), catalog.lookup(env)
    simulation, count = Simulation(spec), spec.design_counts[-1]

    def same_as_fresh(what: str, draw: bool = False) -> None:
        if _trace(simulation, seed=1, count=count, draw=draw) != reference:
            raise Flaw(f"The same seed, count and actions gave other observations {what}")

    advice = "elsewhere. Draw only from self.np_random, and have reset() clear all state."
    checks: list[tuple[str, Callable[[], None], bool]] = [
        ("resets and steps at every count", lambda: _every_count(simulation), True),
        ("depends on seed and count alone", lambda: same_as_fresh(advice), True),
        ("varies with the seed", lambda: _varies(simulation, count), True),
        ("is not solved by any action", lambda: _not_trivial(simulation, count), False),
        ("has a task text", lambda: _has_task(spec), False),
        ("draws", lambda: _draws(simulation, count), False),
    ]
    rows = [_attempt(*each) for each in checks]
    if rows[1][1] and rows[-1][1]:
        drawn = "when render() was called between steps."
        rows.append(_attempt("is unchanged by drawing", lambda: same_as_fresh(drawn, True), True))
    return rows


def _attempt(name: str, test: Callable[[], None], required: bool) -> list[Any]:
    try:
        test()
    except (Flaw, TampkitError) as flaw:
        return [name, False, str(flaw), required]
    except Exception:
        return [name, False, traceback.format_exc(-2).strip(), required]
    return [name, True, "", required]


def _trace(
    simulation: Simulation, seed: int, count: int, steps: int = STEPS, draw: bool = False
) -> list[str]:
    """The fingerprints of a short episode of random actions."""
    simulation.reset(seed, count)
    space, rng = simulation.env.action_space, np.random.default_rng(seed)
    digests = [simulation.digest()]
    while len(digests) <= steps and not (simulation.solved or simulation.truncated):
        if draw and len(digests) == 2:
            simulation.render()
        low = np.where(np.isfinite(space.low), space.low, np.minimum(space.high, 1) - 2)
        simulation.step(rng.uniform(low, np.where(np.isfinite(space.high), space.high, low + 2)))
        digests.append(simulation.digest())
    return digests


def _every_count(simulation: Simulation) -> None:
    spec = simulation.spec
    for count in sorted({*spec.counts, *spec.design_counts}):
        _trace(simulation, seed=2**63 - 1 - count, count=count, steps=2)
        with socket.socket(socket.AF_UNIX) as unused:
            Channel(unused).frame(simulation.spaces() | simulation.view())
        if not np.isfinite(simulation.vector()).all():
            raise Flaw(f"An observation at count {count} holds a NaN or an infinity.")
        shape = simulation.env.observation_space.shape
        if isinstance(state := simulation.state, np.ndarray) and state.shape != shape:
            raise Flaw(f"An observation has shape {state.shape}, and its space has {shape}.")


def _varies(simulation: Simulation, count: int) -> None:
    if len({_trace(simulation, seed, count, steps=0)[0] for seed in range(2, 7)}) == 1:
        raise Flaw("Five seeds gave one first observation. Call super().reset(seed=seed).")


def _not_trivial(simulation: Simulation, count: int) -> None:
    for seed in range(2, 5):
        _trace(simulation, seed, count, steps=min(simulation.horizon, 100))
        if not simulation.solved:
            return
    raise Flaw(
        "Random actions ended as solved three times in three. If `terminated` can mean failure, "
        'put `info["is_success"]` in every step.'
    )


def _has_task(spec: EnvSpec) -> None:
    if not spec.task().strip():
        raise Flaw('An agent would be told nothing. Set metadata["tampkit"]["task"].')


def _draws(simulation: Simulation, count: int) -> None:
    simulation.reset(1, count)
    if not np.ptp(simulation.render()):
        raise Flaw("render() gave a blank picture.")
