"""KinDER behind the `Environment` protocol."""

from collections.abc import Callable
from functools import partial
from typing import Any

from numpy.typing import NDArray

from tampkit.envs.kinder import speedups
from tampkit.envs.kinder.simulators import SIMULATORS, Simulator
from tampkit.envs.kinder.specs import RECIPES
from tampkit.envs.kinder.stock import constructor, go_headless
from tampkit.envs.protocol import Environment, EnvSpec
from tampkit.errors import UsageError

SPARES = 6
"""Simulators kept for other counts: the longest cycle of an evaluation, at 110 MB in Bullet."""


def load(name: str) -> Callable[[], Environment]:
    """Import the environment, with our speed-ups, and return its factory."""
    spec = RECIPES[name].spec
    go_headless(spec.family)
    speedups.apply(spec.family)
    constructor(name)
    return partial(Kinder, spec)


class Kinder:
    """One environment at any count. KinDER fixes the count, so each has a simulator of its own."""

    def __init__(self, spec: EnvSpec) -> None:
        self._spec = spec
        self._current: tuple[int, Simulator] | None = None
        self._spares: dict[int, Simulator] = {}

    @property
    def action_space(self) -> Any:
        return self._simulator.env.action_space

    @property
    def observation_space(self) -> Any:
        return self._simulator.env.observation_space

    def reset(self, *, seed: int, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        count = options["object_count"]
        self._spec.require_count(count)
        self._set_aside()
        spare = self._spares.pop(count, None)
        self._close_spares(keep=SPARES)
        self._current = count, spare or SIMULATORS[self._spec.family](self._spec.name, count)
        state, _ = self._simulator.env.reset(seed=seed)
        return state, {}

    def step(self, action: NDArray[Any]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        state, reward, terminated, _, _ = self._simulator.env.step(action)
        return state, float(reward), bool(terminated), False, {}

    def set_state(self, state: Any) -> None:
        """Go to an observed state. Exact only in the kinematic families."""
        self._simulator.set_state(state)

    def render(self) -> NDArray[Any]:
        self._close_spares()  # Drawing takes as much memory as two of them.
        return self._simulator.render()

    def close(self) -> None:
        self._set_aside()
        self._close_spares()

    @property
    def _simulator(self) -> Simulator:
        if self._current is None:
            raise UsageError(f"{self._spec.name} has no instance yet. Reset it first.")
        return self._current[1]

    def _set_aside(self) -> None:
        if self._current is None:
            return
        (count, simulator), self._current = self._current, None
        if simulator.set_aside():
            self._spares[count] = simulator
        else:
            simulator.close()

    def _close_spares(self, keep: int = 0) -> None:
        while len(self._spares) > keep:
            self._spares.pop(next(iter(self._spares))).close()
