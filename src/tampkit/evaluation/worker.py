"""What a worker process does: episodes of one environment, one after another."""

import resource
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tampkit.envs import catalog
from tampkit.envs.rules import Simulation
from tampkit.evaluation.episode import run_episode
from tampkit.evaluation.program_host import ProgramHost
from tampkit.runs.folder import Run
from tampkit.runs.records import Instance
from tampkit.sandbox.limits import MIB

RETIRE_BYTES = 1100 * MIB
"""A worker this large is replaced, which keeps even a leaking simulator under 1.5 GB."""


def work(run: str, instance: dict[str, Any]) -> dict[str, Any]:
    """Play `instance`. Returns its record and actions, and whether to replace this worker."""
    played = _player(run, instance["env"])(Instance(**instance))
    return played | {"retire": _peak_memory() > RETIRE_BYTES}


@cache
def _player(path: str, env: str) -> Callable[[Instance], dict[str, Any]]:
    run = Run(path)
    settings = run.manifest.settings
    host = partial(ProgramHost, run.program(env), sandboxed=run.manifest.sandboxed)
    if settings.robot:
        from tampkit.evaluation.home_episode import run_home_episode

        return partial(run_home_episode, run, host())
    spec = catalog.lookup(env)
    source = spec if settings.source else None
    program = host(source=source, planner=settings.planner)
    return partial(_play, Simulation(spec), program, settings.time_limit)


def _play(
    simulation: Simulation, host: ProgramHost, time_limit: float, instance: Instance
) -> dict[str, Any]:
    episode = run_episode(simulation, host, instance, time_limit)
    space = simulation.env.action_space
    return {
        "episode": msgspec.to_builtins(episode),
        "actions": np.array(simulation.actions, space.dtype).reshape(-1, *space.shape),
    }


def _peak_memory() -> int:
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # Not getrusage: on Linux it starts from the peak of the process that launched this one.
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024
