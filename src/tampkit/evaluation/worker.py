"""What a worker process does: episodes of one environment, one after another."""

import resource
import sys
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tampkit.envs import catalog
from tampkit.envs.rules import Simulation
from tampkit.evaluation.episode import run_episode
from tampkit.evaluation.program_host import ProgramHost
from tampkit.runs.records import Instance
from tampkit.sandbox.limits import MIB

RETIRE_BYTES = 1100 * MIB
"""A worker this large is replaced, which keeps even a leaking simulator under 1.5 GB."""


def work(instance: dict[str, Any], time_limit: float, **program: Any) -> dict[str, Any]:
    """Play `instance`. Returns its record and actions, and whether to replace this worker."""
    simulation, host = _prepare(instance["env"], **program)
    episode = run_episode(simulation, host, Instance(**instance), time_limit)
    space = simulation.env.action_space
    return {
        "episode": msgspec.to_builtins(episode),
        "actions": np.array(simulation.actions, space.dtype).reshape(-1, *space.shape),
        "retire": _peak_memory() > RETIRE_BYTES,
    }


@cache
def _prepare(
    env: str, folder: str, sandboxed: bool, source: bool
) -> tuple[Simulation, ProgramHost]:
    spec = catalog.lookup(env)
    return Simulation(spec), ProgramHost(Path(folder), spec, sandboxed=sandboxed, source=source)


def _peak_memory() -> int:
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # Not getrusage: on Linux it starts from the peak of the process that launched this one.
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024
