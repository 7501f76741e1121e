"""The scenes behind the `Environment` protocol, with tampkit's errors."""

from collections.abc import Callable
from functools import partial
from typing import Any

from numpy.typing import NDArray

from tampkit.envs.pddlstream.pddl_scenes.blocked import Blocked
from tampkit.envs.pddlstream.pddl_scenes.packing import Packing
from tampkit.envs.pddlstream.pddl_scenes.rovers import Rovers
from tampkit.envs.pddlstream.pddl_scenes.scene import Scene
from tampkit.envs.pddlstream.specs import SPECS
from tampkit.envs.protocol import Environment, EnvSpec
from tampkit.errors import UsageError

SCENES: dict[str, type[Scene]] = {
    "PddlPacking": Packing,
    "PddlBlocked": Blocked,
    "PddlRovers": Rovers,
}


def load(name: str) -> Callable[[], Environment]:
    """The environment's factory."""
    return partial(PddlStream, next(spec for spec in SPECS if spec.name == name))


class PddlStream:
    """One environment at any count."""

    def __init__(self, spec: EnvSpec) -> None:
        self._spec, self._scene = spec, SCENES[spec.name]()
        self.action_space = self._scene.action_space
        self.observation_space = self._scene.observation_space

    def reset(self, *, seed: int, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        self._spec.require_count(options["object_count"])
        return self._scene.reset(seed=seed, options=options)

    def step(self, action: NDArray[Any]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        return self._started().step(action)

    def set_state(self, state: Any) -> None:
        """Go exactly to an observed state. The walls of a pen, being in no state, stay put."""
        try:
            self._started().set_state(state)
        except ValueError as error:
            raise UsageError(str(error)) from None

    def render(self) -> NDArray[Any]:
        return self._started().render()

    def close(self) -> None:
        self._scene.close()

    def _started(self) -> Scene:
        if not self._scene.rows:
            raise UsageError(f"{self._spec.name} has no instance yet. Reset it first.")
        return self._scene
