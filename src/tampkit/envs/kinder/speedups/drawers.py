"""Spares MuJoCo the collision tests among furniture and the drawers that are at rest.

In a kitchen they are two fifths of a step. Only the broad phase's masks are changed, so the geoms'
own masks still decide every other pair, in the same order.
"""

from typing import Any

import mujoco
import numpy as np

AT_REST = 1e-17
"""Metres a second. Drawers start flush with their cabinets, and rounding nudges them by 1e-15."""


class Drawers:
    """The bodies of one model that slide on a fixed rail.

    While a drawer's pose in the world stays the same to the last bit, its tests against fixed
    bodies and other such drawers would repeat the last ones, which found no contact.
    """

    def __init__(self, model: Any) -> None:
        bodies = model.jnt_bodyid
        joints = np.flatnonzero(
            (model.jnt_type == mujoco.mjtJoint.mjJNT_SLIDE.value)
            & (model.body_jntnum[bodies] == 1)
            & (model.body_weldid[model.body_parentid[bodies]] == 0)
        )
        self._bodies, self._dofs = bodies[joints], model.jnt_dofadr[joints]
        self._slow = np.full(len(joints), AT_REST)
        self._masks = model.body_contype.copy(), model.body_conaffinity.copy()
        self._solid = (model.body_contype | model.body_conaffinity) != 0

    def _resting(self, model: Any, data: Any) -> Any:
        touching = np.zeros(model.nbody, dtype=bool)
        touching[model.body_weldid[model.geom_bodyid[data.contact.geom]]] = True
        return ~touching[self._bodies] & (abs(data.qvel[self._dofs]) <= self._slow)

    def advance(self, model: Any, data: Any, ticks: int) -> bool:
        """Step the physics. False if a resting drawer moved, which makes the result void."""
        if not self._bodies.size:
            mujoco.mj_step(model, data, ticks)
            return True
        resting, before = self._resting(model, data), data.xpos[self._bodies]
        moving = np.ones(model.nbody, dtype=bool)
        moving[0] = moving[self._bodies[resting]] = False
        # Resting and fixed bodies offer contact and accept none; the others do both.
        model.body_contype[:] = self._solid
        model.body_conaffinity[:] = self._solid & moving[model.body_weldid]
        try:
            mujoco.mj_step(model, data, ticks)
        finally:
            model.body_contype[:], model.body_conaffinity[:] = self._masks
        stayed = (data.xpos[self._bodies] == before).all(axis=1)
        stayed &= abs(data.qvel[self._dofs]) <= AT_REST
        self._slow[resting & ~stayed] /= 100  # Lest a creeping drawer void step after step.
        return bool(stayed[resting].all())
