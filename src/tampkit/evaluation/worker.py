"""What a worker process does: episodes of one environment, one after another."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import msgspec
import numpy as np

from tampkit.envs import catalog
from tampkit.envs.rules import Simulation
from tampkit.evaluation.episode import run_episode
from tampkit.evaluation.program_host import ProgramHost
from tampkit.runs.folder import Run
from tampkit.runs.records import Instance


def work(run: str, instance: dict[str, Any]) -> dict[str, Any]:
    """Play `instance`. Returns its record, its actions and its environment's `definition`."""
    return _player(run, instance["env"])(Instance(**instance))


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
        "definition": simulation.spec.definition(),
    }
