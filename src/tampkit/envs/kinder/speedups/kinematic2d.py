"""Speed-ups of the kinematic 2D environments."""

from functools import lru_cache
from typing import Any

import numpy as np

from tampkit.envs.kinder.speedups import collisions, shapes, states
from tampkit.envs.kinder.speedups.patching import assign, overlay, replace, without_drawing

with without_drawing():
    from kinder.envs.kinematic2d import pushpullhook2d, stickbutton2d
    from kinder.envs.kinematic2d.utils import snap_suctioned_objects


def _snap(state: Any, robot: Any, suctioned_objs: Any) -> None:
    """With nothing held there is nothing to move, so the tool tip is not needed."""
    if suctioned_objs:
        snap_suctioned_objects(state, robot, suctioned_objs)


def _remember_colour_checks() -> None:
    """These modules use `allclose` only on pairs of RGB tuples, of which there are a few."""
    numpy = overlay(np, allclose=lru_cache(maxsize=64)(np.allclose))
    for module in (stickbutton2d, pushpullhook2d):
        assign(module, np=numpy)


def install() -> None:
    """Patch the family."""
    states.install()
    shapes.install()
    collisions.install()
    replace(snap_suctioned_objects, _snap)
    _remember_colour_checks()
