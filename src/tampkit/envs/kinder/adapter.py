"""KinDER behind the `Environment` protocol."""

import os
import pkgutil
from collections.abc import Callable
from functools import partial
from typing import Any

from numpy.typing import NDArray

from tampkit.envs.kinder import speedups
from tampkit.envs.kinder.specs import RECIPES, SPECS
from tampkit.envs.protocol import Environment

_SPECS = {spec.name: spec for spec in SPECS}


def load(name: str) -> Callable[[], Environment]:
    """Import the environment, with our speed-ups, and return its factory."""
    _configure()
    speedups.apply(_SPECS[name].family)
    pkgutil.resolve_name(RECIPES[name].entry)
    return partial(Kinder, name)


def stock(name: str, count: int) -> Any:
    """KinDER's own environment: the flat one if the count is fixed, else the object-centric."""
    _configure()
    recipe = RECIPES[name]
    flat = pkgutil.resolve_name(recipe.entry)(**recipe.arguments(count))
    return flat if _SPECS[name].fixed else flat._object_centric_env


def _configure() -> None:
    os.environ["DISABLE_AUTO_DYNAMIC3D_SCENES_DOWNLOAD"] = "1"
    os.environ.setdefault("MUJOCO_GL", "osmesa")
    os.environ.setdefault("PYOPENGL_PLATFORM", os.environ["MUJOCO_GL"])


class Kinder:
    """One environment at any count. KinDER fixes the count when it builds, so this rebuilds."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._count: int | None = None
        self._env: Any = None

    @property
    def action_space(self) -> Any:
        return self._env.action_space

    @property
    def observation_space(self) -> Any:
        return self._env.observation_space

    def reset(self, *, seed: int, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        if (count := options["object_count"]) != self._count:
            self.close()
            self._env, self._count = stock(self._name, count), count
        state, _ = self._env.reset(seed=seed)
        if not _SPECS[self._name].fixed:
            self._env.observation_space.type_features = state.type_features
        return state, {}

    def step(self, action: NDArray[Any]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        state, reward, terminated, _, _ = self._env.step(action)
        return state, reward, terminated, False, {}

    def set_state(self, state: Any) -> None:
        getattr(self._env, "_object_centric_env", self._env)._allow_state_access = True
        self._env.set_state(state)

    def render(self) -> NDArray[Any]:
        return self._env.render()

    def close(self) -> None:
        if self._env is not None:
            getattr(self._env, "_object_centric_env", self._env).close()
        self._env = self._count = None
