"""What an evaluation will run: its checked settings and its instances."""

import math
import os
import secrets
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, get_args

import numpy as np

from tampkit import processes
from tampkit.envs.protocol import Spec, TaskSpec
from tampkit.errors import UsageError, unknown
from tampkit.robots.catalog import ROBOTS, robot_model
from tampkit.runs.folder import task_copy
from tampkit.runs.records import Clock, Instance, Settings
from tampkit.sandbox.limits import GIB
from tampkit.vision import choice

MOST_EPISODES = 100_000
MOST_WORKERS = 256
LONGEST_TIME_LIMIT = 86_400
WORKER_MEMORY = 1.5 * GIB


def settle(
    specs: Sequence[Spec],
    *,
    env: str | Path,
    episodes: int,
    seed: int | None,
    workers: int | None,
    counts: Sequence[int] | None = None,
    time_limit: float = 60.0,
    robot: str | None = None,
    segmenter: str | None = None,
    clock: str | None = None,
    **others: Any,
) -> Settings:
    """Check a call's options and fill in the defaults."""
    whole("--episodes", episodes, 1, MOST_EPISODES)
    if seed is not None:
        whole("--seed", seed, 0, 2**63 - 1)
    if workers is not None:
        whole("--workers", workers, 1, MOST_WORKERS)
    if not 0 < time_limit <= LONGEST_TIME_LIMIT:
        raise UsageError(
            f"--time-limit is {time_limit}; it must be over 0 and at most {LONGEST_TIME_LIMIT} s."
        )
    if others.get("source") and isinstance(specs[0], TaskSpec):
        raise UsageError("--source is not for tasks in the home, where a program has sensors only.")
    return Settings(
        env=specs[0].name if len(specs) == 1 else str(env).lower(),
        counts={spec.name: _counts(spec, counts, alone=len(specs) == 1) for spec in specs},
        definitions={s.name: str(s.definition()) for s in specs if isinstance(s, TaskSpec)},
        episodes=int(episodes),
        time_limit=float(time_limit),
        workers=int(workers or default_workers(segmenter)),
        directory=str(Path.cwd()) if specs[0].family == "user" else None,
        **_home_settings(specs[0], robot, segmenter, clock),
        **others,
    )


def fresh_seed() -> int:
    """A seed that nobody could have known, small enough for any JSON reader to keep exact."""
    return secrets.randbits(48)


def instances(settings: Settings, seed: int, used: Collection[int] = ()) -> Iterator[Instance]:
    """The paper's schedule. A draw that synthesis has `used` gives way to the next draw."""
    for env, counts in settings.counts.items():
        rng = np.random.default_rng(seed)
        for index in range(settings.episodes):
            while (draw := int(rng.integers(0, 2**63))) in used:
                pass
            yield Instance(env, index, draw, counts[index % len(counts)])


def default_workers(segmenter: str | None = None) -> int:
    """One a core, as far as memory allows. More would inflate the programs' measured time."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    room = math.floor(memory / (WORKER_MEMORY + choice.memory(segmenter)))
    return max(1, min(cores or 1, room, MOST_WORKERS))


def task_copies(specs: Sequence[Spec], settings: Settings) -> dict[str, bytes]:
    """The task files for a run to keep, so that a later edit cannot change its episodes."""
    files = {task_copy(spec.name): spec.file for spec in specs if isinstance(spec, TaskSpec)}
    if settings.instruction is None and settings.goal is None:
        return {name: file.read_bytes() for name, file in files.items()}
    if not files:
        raise UsageError(f"--instruction and --goal are for tasks in the home, not {settings.env}.")
    from tampkit.home.rewording import reworded

    return {name: reworded(f, settings.instruction, settings.goal) for name, f in files.items()}


def _home_settings(
    spec: Spec, robot: str | None, segmenter: str | None, clock: str | None
) -> dict[str, Any]:
    if not isinstance(spec, TaskSpec):
        if robot or segmenter or clock:
            given = "robot" if robot else "segmenter" if segmenter else "clock"
            raise UsageError(f"--{given} is for tasks in the home, not {spec.name}.")
        return {}
    chosen = {"robot": (robot or ROBOTS[0]).lower(), "clock": (clock or "all").lower()}
    for option, valid in (("robot", ROBOTS), ("clock", get_args(Clock))):
        if chosen[option] not in valid:
            raise unknown(option, chosen[option], valid)
    chosen["segmenter"] = choice.settled(segmenter)
    if chosen["segmenter"] != choice.SIMULATOR:
        _fetch(chosen["segmenter"])
    return chosen


@cache
def _fetch(segmenter: str) -> None:
    """Download the models now, so that no episode waits for them, and a wrong name costs no run."""
    processes.call(_load, segmenter=segmenter)


def _load(segmenter: str) -> None:
    choice.learned(segmenter, robot_model())


def _counts(spec: Spec, asked: Sequence[int] | None, alone: bool) -> tuple[int, ...]:
    if asked is None or (spec.fixed and not alone):
        return spec.counts
    if np.ndim(asked) != 1 or not len(asked):
        raise UsageError(f"--counts is {asked!r}. List object counts such as 1,5, or leave it out.")
    for count in asked:
        spec.require_count(count)
    return tuple(map(int, asked))


def whole(option: str, value: int, lowest: int, highest: int) -> int:
    """`value`, if it is a whole number in range."""
    if not isinstance(value, int | np.integer) or not lowest <= value <= highest:
        raise UsageError(f"{option} is {value}; it must be a whole number, {lowest} to {highest}.")
    return int(value)
