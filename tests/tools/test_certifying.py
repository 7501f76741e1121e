"""What the map calls free, and what the sweep lets through, against the simulator's truth."""

import sys

import numpy as np
import pytest
from numba.core.dispatcher import Dispatcher

from tampkit.robots.engine import mujoco
from tampkit.tools.courses import Rules
from tampkit.tools.shapes import Prism
from tampkit.tools.voxels import FREE, SOLID, UNSEEN
from tests.tools.rig import Rig


@pytest.fixture(scope="module")
def rig():
    with Rig("T5", 2) as rig:
        rig.go_to("counter")
        yield rig


def touches_something(rig, posture):
    instance = rig.home.instance
    data = mujoco.MjData(instance.model)
    data.qpos[:] = rig.home.physics.data.qpos
    data.qpos[: instance.robot.mj.nq] = instance.robot.qpos(posture[:-1], posture[-1])
    mujoco.mj_forward(instance.model, data)
    return bool(instance.robot_geoms[data.contact.geom[data.contact.dist < 0]].any())


def test_the_inside_of_furniture_is_never_free(rig):
    model, data = rig.home.instance.model, rig.home.physics.data
    rng, points = np.random.default_rng(0), []
    for geom in np.flatnonzero(model.geom_type == mujoco.mjtGeom.mjGEOM_BOX):
        half = model.geom_size[geom] - 0.012
        if half.min() > 0 and not rig.home.instance.robot_geoms[geom]:
            local = rng.uniform(-half, half, (200, 3))
            points.append(local @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom])
    points = np.vstack(points)
    states = rig.scene.space.states(points[points[:, 2] > 0.04])
    assert len(states) > 5000
    assert FREE not in states


def test_a_move_that_passes_touches_nothing_anywhere_on_its_way(rig):
    body, rules, rng = rig.scene.body, Rules(rig.scene.balls), np.random.default_rng(0)
    start, passed, harmful = rig.scene.posture, 0, 0
    for _ in range(150):
        end = start + rng.normal(0, np.r_[0.25, 0.25, 0.6, 0.6 * body.ease[3:]])
        end = np.clip(end, body.skeleton.lower, body.skeleton.upper)
        touches = any(touches_something(rig, posture) for posture in np.linspace(start, end, 12))
        free = rules.check(rig.scene, [start, end]) is None
        assert not (free and touches)
        passed, harmful = passed + free, harmful + touches
    assert min(passed, harmful) > 15


def test_unseen_space_is_not_free_until_the_robot_has_looked():
    with Rig("T1", 0) as rig:
        start, rules = rig.scene.posture, Rules(rig.scene.balls)
        middle = np.r_[start[:2] * 0.2, start[2:]]
        assert not touches_something(rig, middle)
        assert rules.check(rig.scene, [start, middle]).verdict == UNSEEN
        rig.look()
        assert rules.check(rig.scene, [start, middle]) is None


def test_the_held_thing_is_swept_too():
    with Rig("T1", 0) as rig:
        rig.carry_out(rig.tools.grasps(rig.go_to("apple")))
        scene, (x, y, z) = rig.scene, rig.centre("apple")
        ahead = np.array([x, y, z]) + 0.04 * scene.body.tool(scene.posture)[:3, 2]
        speck = Prism(*ahead[:2], 0, 0.006, 0.006, ahead[2] - 0.006, ahead[2] + 0.006)
        scene.space.paint(speck, SOLID)
        assert Rules(scene.body.balls).check(scene, scene.posture) is None
        assert Rules(scene.balls).check(scene, scene.posture).verdict == SOLID


def test_all_compiling_is_done_before_the_first_request():
    def compiled():
        modules = [module for name, module in sys.modules.items() if "tampkit.tools." in name]
        found = (value for module in modules for value in vars(module).values())
        return {(f, kinds) for f in found if isinstance(f, Dispatcher) for kinds in f.signatures}

    with Rig("T2", 0) as rig:
        before = compiled()
        rig.carry_out(rig.tools.grasps(rig.go_to("apple")))
        rig.look("counter")
        assert compiled() == before
