"""KinDER's own environments, built as the benchmark has them, without our speed-ups.

They are built from their classes: `kinder.make` would import every backend and start a download.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from ctypes.util import find_library
from functools import cache, wraps
from importlib import import_module
from typing import Any

import numpy as np

from tampkit.envs.kinder.specs import RECIPES

ARM_SPEED = 60.0
"""The benchmark's bound on the velocity targets in a long action, rad/s."""


def stock(name: str, count: int, **options: Any) -> Any:
    """The environment with flat observations if its count is fixed, else the object-centric one.

    `options` go to KinDER's constructor.
    """
    recipe = RECIPES[name]
    env = constructor(name)(**recipe.arguments(count), **options)
    if recipe.spec.short_action:
        space = env.action_space
        speeds = np.full(7, ARM_SPEED, space.dtype)
        box = import_module("gymnasium.spaces").Box
        env.action_space = box(np.append(space.low, -speeds), np.append(space.high, speeds))
    return env


def constructor(name: str) -> Any:
    """Import the environment's class, and only what its family needs."""
    recipe = RECIPES[name]
    family = recipe.spec.family
    go_headless(family)
    module = import_module(f"kinder.envs.{family}.{recipe.module}")
    if family == "dynamic3d":
        _keep_meshes_out_of_the_package()
    if family == "dynamic2d":
        _add_shapes_in_order()
    return getattr(module, f"{'' if recipe.spec.fixed else 'ObjectCentric'}{recipe.kind}Env")


@cache
def go_headless(family: str) -> None:
    """Choose ways of drawing that need no display. Call it before importing the family."""
    os.environ["MPLBACKEND"] = "agg"
    if family != "dynamic3d":
        return
    backend = os.environ.get("MUJOCO_GL")
    if not backend:
        backend = "osmesa" if sys.platform == "linux" and find_library("OSMesa") else "egl"
    # MuJoCo's import fails if its backend is missing. KinDER loads its own, for a GL context.
    os.environ["MUJOCO_GL"] = "disable"
    try:
        import_module("mujoco")
    finally:
        os.environ["MUJOCO_GL"] = backend


@cache
def _keep_meshes_out_of_the_package() -> None:
    """A reset writes its generated meshes into site-packages, and never deletes them."""
    generated: Any = import_module("kinder.envs.dynamic3d.objects.generated_objects")
    base = import_module("kinder.envs.dynamic3d.envs").ObjectCentricRobotEnv
    save_mesh: Callable[..., str] = generated.save_mesh
    reset: Callable[..., Any] = base.reset

    @wraps(reset)
    def reset_in_scratch(env: Any, **arguments: Any) -> Any:
        with tempfile.TemporaryDirectory(prefix="tampkit-meshes-") as folder:
            generated.save_mesh = lambda vertices, faces, _: save_mesh(vertices, faces, folder)
            return reset(env, **arguments)

    base.reset = reset_in_scratch


class _Queue(dict):
    def update(self, things: Any) -> None:  # type: ignore[override]
        super().update(dict.fromkeys(things))


@cache
def _add_shapes_in_order() -> None:
    """Pymunk queues a grasped thing's shapes in a set, so their order follows memory addresses.

    That order changes later contacts, and the same actions would not always give the same episode.
    """
    space: Any = import_module("pymunk").Space
    initialize = space.__init__

    @wraps(initialize)
    def with_a_queue(self: Any, *arguments: Any, **options: Any) -> None:
        initialize(self, *arguments, **options)
        self._add_later = _Queue()

    space.__init__ = with_a_queue
