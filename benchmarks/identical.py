"""Check that the speed-ups of KinDER change nothing, and measure what they save.

    python benchmarks/identical.py [ENVIRONMENT or FAMILY ...] [--episodes N] [--seed S]

One process plays each episode on the patched simulator, with the bundled program if there is one
and with random actions if not. Another replays the actions on the stock simulator. Every
observation, reward and termination must be the same to the bit.
"""

import argparse
import hashlib
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from itertools import zip_longest
from typing import Any

import numpy as np

from tampkit.envs import catalog
from tampkit.envs.kinder import speedups
from tampkit.envs.kinder.stock import stock

HOLD = 12
"""Steps that a random action is held for, so that the robot gets far enough to hit things."""


@dataclass(frozen=True)
class Case:
    """One episode. It ends when solved, at `steps` or the horizon, or when `actions` run out."""

    name: str
    count: int
    seed: int
    steps: int | None = None
    random: bool = False
    """Take random actions even if there is a program."""
    picture_at: int | None = None
    """Draw the state after this many steps, and compare the pixels too."""
    actions: Sequence[Any] | None = None


@dataclass
class Trace:
    """What an episode did: a digest for the reset and for each step, and its CPU seconds."""

    actions: list[Any] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)
    solved: bool = False
    reset_seconds: float = 0.0
    step_seconds: float = 0.0


@dataclass(frozen=True)
class Comparison:
    """One episode on both simulators."""

    case: Case
    stock: Trace
    patched: Trace

    @property
    def first_difference(self) -> int | None:
        """After how many steps the two first differ, or None if they never do."""
        pairs = zip_longest(self.stock.digests, self.patched.digests)
        return next((step for step, (a, b) in enumerate(pairs) if a != b), None)


def digest(observation: Any, *rest: Any) -> str:
    """A fingerprint of names, order, dtypes, shapes and bytes."""
    flat = isinstance(observation, np.ndarray)
    parts = [("", observation)] if flat else list(observation.data.items())
    fingerprint = hashlib.sha256()
    for label, value in parts + [(type(value), np.asarray(value)) for value in rest]:
        fingerprint.update(f"{label} {value.dtype} {value.shape}".encode() + value.tobytes())
    return fingerprint.hexdigest()[:16]


def _policy(case: Case, env: Any, state: Any) -> Callable[[int, Any], Any]:
    """The case's actions, as a function of the step and the observation."""
    space, given = env.action_space, case.actions
    if given is not None:
        return lambda step, _: given[step]
    package = f"tampkit.programs.{catalog.lookup(case.name).family}"
    module = f"{package}.{case.name.lower()}"
    if not case.random and find_spec(package) and find_spec(module):
        program = import_module(module).GeneratedApproach(
            space, env.observation_space, primitives={}
        )
        program.reset(state, {"object_count": case.count})
        return lambda _, state: program.get_action(state)

    def held(step: int, _: Any) -> Any:
        rng = np.random.default_rng([case.seed, step // HOLD])
        return rng.uniform(space.low, space.high).astype(space.dtype)

    return held


def _play(case: Case, env: Any) -> Trace:
    trace = Trace()
    start = time.process_time()
    state, _ = env.reset(seed=case.seed)
    trace.reset_seconds = time.process_time() - start
    trace.digests.append(digest(state))
    policy = _policy(case, env, state)
    horizon = case.steps or catalog.lookup(case.name).horizon(case.count)
    for step in range(horizon if case.actions is None else len(case.actions)):
        trace.actions.append(policy(step, state))
        start = time.process_time()
        state, reward, trace.solved, truncated, _ = env.step(trace.actions[-1].copy())
        trace.step_seconds += time.process_time() - start
        picture = [env.render()] if step + 1 == case.picture_at else []
        trace.digests.append(digest(state, reward, trace.solved, truncated, *picture))
        if trace.solved:
            break
    return trace


def _play_all(cases: list[Case], patched: bool) -> list[Trace]:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # PyBullet writes to standard output.
    if patched:
        for case in cases:
            catalog.lookup(case.name).load()  # Applies the speed-ups.
    build = lru_cache(maxsize=1)(stock)
    return [_play(case, build(case.name, case.count)) for case in cases]


def _in_new_process(cases: list[Case], *, patched: bool) -> list[Trace]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_play_all, cases, patched).result()


def compare(cases: Iterable[Case]) -> list[Comparison]:
    """Play the cases in a patched process, then replay them in a stock one."""
    cases = list(cases)
    patched = _in_new_process(cases, patched=True)
    replays = [replace(c, actions=t.actions) for c, t in zip(cases, patched, strict=True)]
    return list(map(Comparison, cases, _in_new_process(replays, patched=False), patched))


def _row(name: str, results: list[Comparison]) -> str:
    steps = sum(len(result.patched.actions) for result in results)
    cells = [name, len(results), sum(result.patched.solved for result in results), steps]
    for seconds, per in (("step_seconds", steps), ("reset_seconds", len(results))):
        before = sum(getattr(result.stock, seconds) for result in results) / per * 1e3
        after = sum(getattr(result.patched, seconds) for result in results) / per * 1e3
        cells.append(f"{before:.2f} -> {after:.2f} ({before / after:.1f}x)")
    differences = [
        f"seed {result.case.seed}, count {result.case.count}, step {result.first_difference}"
        for result in results
        if result.first_difference is not None
    ]
    cells.append(f"NO: {'; '.join(differences)}" if differences else "yes")
    return f"| {' | '.join(map(str, cells))} |"


def main() -> int:
    """Print a table with a row for each environment. The exit status is 1 if any differed."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=speedups.FAMILIES)
    parser.add_argument("--episodes", type=int, default=4, help="for each environment")
    parser.add_argument("--seed", type=int, default=0, help="that of the first episode")
    parser.add_argument("--count", type=int, help="default: cycle through the evaluation's counts")
    parser.add_argument("--steps", type=int, help="default: the horizon")
    parser.add_argument("--random", action="store_true", help="ignore the bundled programs")
    options = parser.parse_args()
    specs = [spec for name in options.names for spec in catalog.environments(name)]
    print(
        "| Environment | Episodes | Solved | Steps | CPU ms a step | CPU ms a reset | Identical |"
    )
    print("|---" * 7 + "|")
    identical = True
    for spec in specs:
        counts = spec.counts if options.count is None else [options.count]
        cases = [
            Case(
                spec.name, counts[i % len(counts)], options.seed + i, options.steps, options.random
            )
            for i in range(options.episodes)
        ]
        results = compare(sorted(cases, key=lambda case: case.count))
        identical &= all(result.first_difference is None for result in results)
        print(_row(spec.name, results), flush=True)
    return 0 if identical else 1


if __name__ == "__main__":
    sys.exit(main())
