"""What an agent can ask of the simulator. `guest/client.py` is the other end."""

import contextlib
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from tampkit.envs import pictures
from tampkit.envs.protocol import EnvSpec
from tampkit.envs.rules import InvalidAction, Simulation
from tampkit.errors import UsageError
from tampkit.evaluation.episode import run_episode
from tampkit.runs import journal
from tampkit.runs.folder import Run
from tampkit.runs.records import Instance, UsedSeed
from tampkit.sandbox.router import Routes
from tampkit.synthesis.trials import Seed, Trials

Step = Annotated[int, msgspec.Meta(ge=0)]
Frames = Annotated[int, msgspec.Meta(ge=2, le=100)]
MOST_STEPS = 100_000


class Probe:
    """One connection's simulator."""

    def __init__(self, run: Run, spec: EnvSpec, scratch: Path) -> None:
        self._run, self._spec = run, spec
        self._simulation = Simulation(spec)
        self._started = False
        self._set_states: dict[int, Any] = {}
        self._trials = Trials(run, scratch, spec if run.manifest.settings.source else None)

    def reset(self, seed: Seed | None = None, object_count: int | None = None) -> dict[str, Any]:
        instance = self._admit(seed, object_count)
        self._simulation.reset(instance.seed, instance.count)
        self._started = True
        return self._simulation.view() | {
            "seed": instance.seed,
            "horizon": self._simulation.horizon,
        }

    def step(self, action: Any) -> dict[str, Any]:
        simulation = self._current()
        if len(simulation.actions) >= MOST_STEPS:
            raise UsageError(f"This episode has reached the limit of {MOST_STEPS} steps. Reset.")
        try:
            simulation.step(action)
        except InvalidAction as error:
            raise UsageError(f"{error} The evaluation would end as invalid_action.") from None
        return simulation.view() | {"solved": simulation.solved, "truncated": simulation.truncated}

    def spaces(self) -> dict[str, Any]:
        if not self._started:
            self.reset()
            self._started = False
        return self._simulation.spaces()

    def set_state(self, state: Any) -> dict[str, Any]:
        simulation = self._current()
        if not self._run.manifest.settings.source or not hasattr(simulation.env, "set_state"):
            raise UsageError("States cannot be set in this run. Reach them with reset and step.")
        self._set_states[len(simulation.actions)] = state
        self._restore_set_state()
        return {}

    def picture(self, step: Step | None = None) -> dict[str, Any]:
        last = len(self._current().actions)
        if step is not None and step > last:
            raise UsageError(f"There is no step {step}: this episode has taken {last}.")
        (frame,) = self._frames({last if step is None else step}).values()
        return _file(pictures.png(frame))

    def rollout(self, frames: Frames, animated: bool) -> dict[str, Any]:
        steps = np.linspace(0, len(self._current().actions), frames).round().astype(int)
        drawn = self._frames(set(steps.tolist()))
        return _file(pictures.gif(drawn.values(), fps=5) if animated else pictures.sheet(drawn))

    def trial(self, seed: Seed, object_count: int | None = None) -> dict[str, Any]:
        host = self._trials.host()
        instance = self._admit(seed, object_count)
        time_limit = self._run.manifest.settings.time_limit
        episode = run_episode(self._simulation, host, instance, time_limit)
        self._started = True
        extra = {"left_out": self._trials.left_out, "state": self._simulation.state}
        return msgspec.to_builtins(episode) | extra

    def close(self) -> None:
        self._trials.close()

    def _admit(self, seed: int | None, count: int | None) -> Instance:
        """Choose the next instance. Its seed is on disk before the agent sees anything of it."""
        seed = secrets.randbits(32) if seed is None else seed
        if count is None:
            count = self._spec.design_counts[seed % len(self._spec.design_counts)]
        self._spec.require_count(count)
        journal.append(self._run.seeds_file, UsedSeed(seed, count))
        self._started, self._set_states = False, {}
        return Instance(self._spec.name, 0, seed, count)

    def _current(self) -> Simulation:
        if not self._started:
            raise UsageError("There is no episode yet. Call reset() first.")
        return self._simulation

    def _frames(self, steps: set[int]) -> dict[int, pictures.Frame]:
        """Draw `steps`. Earlier ones are reached by a replay, which ends where the episode was."""
        simulation = self._simulation
        actions = simulation.actions
        frames = {}
        if steps != {len(actions)}:
            simulation.reset(simulation.seed, simulation.count)
            for step, action in enumerate(actions):
                self._restore_set_state()
                if step in steps:
                    frames[step] = simulation.render()
                simulation.step(action)
            self._restore_set_state()
        if len(actions) in steps:
            frames[len(actions)] = simulation.render()
        return frames

    def _restore_set_state(self) -> None:
        if (state := self._set_states.get(len(self._simulation.actions))) is not None:
            self._simulation.env.set_state(state.copy())  # type: ignore[attr-defined]


@contextlib.contextmanager
def connect(run: Run, spec: EnvSpec, scratch: Path) -> Iterator[Routes]:
    """The routes for one new connection."""
    names = ("reset", "step", "spaces", "set_state", "picture", "rollout", "trial")
    with contextlib.closing(Probe(run, spec, scratch)) as probe:
        yield {name: getattr(probe, name) for name in names}


def _file(content: bytes) -> dict[str, Any]:
    return {"file": np.frombuffer(content, np.uint8)}
