"""The rules of an episode. Synthesis, evaluation and replay all step through this one class."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tampkit.envs.protocol import EnvSpec
from tampkit.guest.schema import describe_space
from tampkit.processes import simulator_deadline

ROUNDING = 1e-6
"""How far past a bound, as a fraction of the bound, is put down to rounding."""


class InvalidAction(Exception):
    """An action of the wrong shape, or with a value that is not finite."""


class ActionRule:
    """Refuses what is no action, and saturates the rest at the space's bounds."""

    def __init__(self, space: Any, short: int | None = None) -> None:
        self._shape, self._dtype, self._short = tuple(space.shape), np.dtype(space.dtype), short
        largest = float(np.finfo(self._dtype).max) if self._dtype.kind == "f" else np.inf
        self._low = np.maximum(space.low.astype(np.float64), -largest)
        self._high = np.minimum(space.high.astype(np.float64), largest)

    def __call__(self, action: Any) -> tuple[NDArray[Any], bool]:
        """The action to apply, and whether it had to be clipped."""
        if not isinstance(action, np.ndarray):
            raise InvalidAction("The action is not an array of numbers.")
        if self._short and action.shape == (self._short,):
            action = np.pad(action, (0, self._shape[0] - self._short))
        if action.shape != self._shape:
            raise InvalidAction(f"The action has shape {action.shape}; it must be {self._shape}.")
        if self._dtype.kind != "f":
            action = np.rint(action)
        bounded = np.minimum(np.maximum(action, self._low), self._high)
        if (bounded == action).all():
            return bounded.astype(self._dtype), False
        if not np.isfinite(action).all():
            raise InvalidAction(f"The action {action} has a value that is not finite.")
        slack = ROUNDING * np.maximum(np.abs(bounded), ROUNDING)
        return bounded.astype(self._dtype), bool((np.abs(action - bounded) > slack).any())


class Simulation:
    """An environment and the episode in progress. Only for use in a `processes.Child`."""

    seed: int
    count: int
    state: Any

    def __init__(self, spec: EnvSpec) -> None:
        self.spec = spec
        with simulator_deadline():
            self.env = spec.load()()

    def reset(self, seed: int, count: int) -> None:
        with simulator_deadline():
            self.state, _ = self.env.reset(seed=seed, options={"object_count": count})
        self.seed, self.count = seed, count
        self.horizon = self.spec.horizon(count)
        self.actions: list[NDArray[Any]] = []
        self.clipped_steps = 0
        self.reward = self.total_reward = 0.0
        self.solved = self._cut_short = False
        self._rule = ActionRule(self.env.action_space, self.spec.short_action)

    def step(self, action: Any) -> None:
        """Apply `action`. Raises `InvalidAction`, and changes nothing, if it is not one."""
        action, clipped = self._rule(action)
        with simulator_deadline():
            self.state, reward, solved, self._cut_short, _ = self.env.step(action.copy())
        self.reward, self.solved = float(reward), bool(solved)
        self.total_reward += self.reward
        self.actions.append(action)
        self.clipped_steps += clipped

    def render(self) -> NDArray[np.uint8]:
        with simulator_deadline():
            return np.array(self.env.render(), dtype=np.uint8)[..., :3]

    @property
    def truncated(self) -> bool:
        """Whether the episode may take no more steps."""
        return bool(self._cut_short) or len(self.actions) >= self.horizon

    def view(self) -> dict[str, Any]:
        """All that a program is told after a reset or a step. The simulator's info is not in it."""
        return {"state": self.state, "reward": self.reward, "info": {"object_count": self.count}}

    def spaces(self) -> dict[str, Any]:
        return {
            "action_space": describe_space(self.env.action_space),
            "observation_space": describe_space(self.env.observation_space),
        }

    def vector(self) -> NDArray[Any]:
        """The current observation as one array; objects follow each other by name."""
        if isinstance(self.state, np.ndarray):
            return self.state.copy()
        return np.concatenate([self.state[obj] for obj in self.state])

    def digest(self) -> str:
        """A fingerprint of the current observation."""
        return hashlib.sha256(self.vector().tobytes()).hexdigest()[:16]
