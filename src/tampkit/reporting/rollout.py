"""Replay an episode of an environment from its recorded actions."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tampkit.envs import catalog, pictures
from tampkit.envs.rules import Simulation
from tampkit.runs.records import Episode


def replay_steps(episode: Episode, actions: Any, video: Path | None) -> tuple[bool, dict[str, Any]]:
    """Take the actions again. Returns whether they end as recorded, and the episode as arrays."""
    simulation = _simulation(episode.env)
    simulation.reset(episode.seed, episode.count)
    observations, rewards = [simulation.vector()], []

    def advance(action: Any) -> None:
        simulation.step(action)
        observations.append(simulation.vector())
        rewards.append(simulation.reward)

    def frames() -> Iterator[pictures.Frame]:
        shown = set(np.linspace(0, len(actions), pictures.MOST_FRAMES).round())
        for step, action in enumerate(actions):
            if step in shown:
                yield simulation.render()
            advance(action)
        yield from [simulation.render()] * (pictures.FPS // 2)  # rest on the last state

    if video:
        pictures.write_video(video, frames())
    else:
        for action in actions:
            advance(action)
    solved = episode.outcome == "solved"
    same = (simulation.digest(), simulation.solved) == (episode.final_state, solved)
    return same and episode.reward in (None, simulation.total_reward), {
        "observations": observations,
        "actions": actions,
        "rewards": rewards,
        "columns": np.array(_columns(simulation), dtype=str),
        "seed": episode.seed,
        "count": episode.count,
        "solved": solved,
    }


@cache
def _simulation(env: str) -> Simulation:
    return Simulation(catalog.lookup(env))


def _columns(simulation: Simulation) -> list[str]:
    """`object.feature` for each column of the observations, where they have names."""
    space, state = simulation.env.observation_space, simulation.state
    layout = space if isinstance(state, np.ndarray) else state
    objects = getattr(space, "constant_objects", []) if layout is space else list(state)
    return [f"{obj.name}.{name}" for obj in objects for name in layout.type_features[obj.type]]
