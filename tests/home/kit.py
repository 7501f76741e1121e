"""Tasks from text, and a scripted arm that is told the truth."""

from functools import cache

import numpy as np

from tampkit.home.instance import Instance
from tampkit.home.task import BUNDLED, load_task
from tampkit.robots.catalog import robot_model
from tampkit.robots.engine import mujoco
from tampkit.robots.protocol import Motion

UP = np.array([0, 0, 1.0])
PLATE = 'plate = { on = "dining table" }'


@cache
def bundled(name):
    return load_task(BUNDLED / f"{name}.toml")


def task_text(*objects, goal='apple = { on = "plate" }', claims=""):
    head = ['instruction = "Do it."', "budget_minutes = 5", "distractors = 0"]
    return "\n".join([*head, "[objects]", *objects, "[goal]", goal, "[claims]", claims, ""])


def read(folder, text):
    path = folder / "mine.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_task(path)


def unchecked(task, seed=0):
    return Instance.draw(task, robot_model(), np.random.default_rng(seed))


def front_of(instance, furniture):
    """The level direction in which the robot faces a piece of furniture."""
    place = instance.plan.furnishings[furniture].surfaces[0].place
    return place.point(0, 0) - place.point(0, 1)


def aimed(configuration, point):
    """The configuration with the head turned to a point."""
    robot = robot_model()
    data, configuration = mujoco.MjData(robot.mj), configuration.copy()
    for _ in range(5):
        data.qpos[robot.qpos_index] = configuration
        mujoco.mj_fwdPosition(robot.mj, data)
        camera = data.camera(robot.camera)
        right, up, back = (point - camera.xpos) @ camera.xmat.reshape(3, 3)
        configuration[robot.head] -= np.arctan2([right, up], [-back, np.hypot(right, back)])
        configuration = configuration.clip(robot.lower, robot.upper)
    return configuration


class Puppet:
    """Moves a home's robot along straight lines, with no regard for what is in the way."""

    def __init__(self, home):
        self.home, self.robot = home, home.instance.robot
        self.opening = self.robot.gripper.max_opening
        self._data = mujoco.MjData(self.robot.mj)

    @property
    def joints(self):
        return self.home.physics.data.qpos[self.robot.qpos_index]

    @property
    def tool(self):
        return self.home.physics.data.site(self.robot.tool_site).xpos.copy()

    def centre(self, name):
        return self.home.instance.centre(self.home.physics.data, name)

    def teleport(self, configuration):
        physics = self.home.physics
        physics.data.qpos[self.robot.qpos_index] = configuration
        mujoco.mj_forward(physics.model, physics.data)

    def appear(self, point, ahead, pitch=0.0, upright=False, distance=0.6):
        """Start with the hand at `point`, its fingers closing level unless `upright`."""
        side = np.cross(UP, ahead)
        approach = np.cos(pitch) * ahead - np.sin(pitch) * UP
        closing = np.cross(approach, side) if upright else side
        self._turn = np.column_stack([np.cross(closing, approach), closing, approach])
        start = self.robot.travel.copy()
        start[:3] = *(point - distance * ahead + 0.2 * side)[:2], np.arctan2(ahead[1], ahead[0])
        self.teleport(self._reach(start, point))
        assert not self.home.instance.robot_geoms[self.home.physics.data.contact.geom].any()

    def move(self, by, speed=0.15):
        """Move the hand by a vector, with the base still."""
        rows, start = [self.joints], self.tool
        for share in np.linspace(0, 1, 9)[1:]:
            rows.append(self._reach(rows[-1], start + share * np.asarray(by)))
        return self.follow(rows, np.linalg.norm(by) / speed)

    def drive(self, *poses, seconds=0.0):
        """Move the base through x, y and yaw poses, with the arm still."""
        rows = [self.joints, *(np.r_[pose, self.joints[3:]] for pose in poses)]
        return self.follow(rows, seconds)

    def grip(self, opening):
        before, self.opening = self.opening, opening
        seconds = abs(opening - before) / self.robot.gripper.speed
        return self.follow([self.joints] * 2, seconds, openings=[before, opening])

    def follow(self, rows, seconds, openings=None):
        least = (np.abs(np.diff(rows, axis=0)) / self.robot.speed).max(axis=1)
        times = np.r_[0, np.cumsum(np.maximum(least, seconds / len(least)))]
        openings = np.array(openings or [self.opening] * len(rows))
        motion = Motion(times, np.array(rows), openings, np.zeros(len(rows), bool))
        return self.home.robot.execute(motion)

    def _reach(self, configuration, point):
        robot, data, configuration = self.robot, self._data, configuration.copy()
        joints, rows = np.r_[robot.torso, robot.arm], np.empty((6, robot.mj.nv))
        for _ in range(300):
            data.qpos[robot.qpos_index] = configuration
            mujoco.mj_kinematics(robot.mj, data)
            mujoco.mj_comPos(robot.mj, data)
            site = data.site(robot.tool_site)
            spin = np.cross(site.xmat.reshape(3, 3).T, self._turn.T).sum(axis=0) / 2
            error = np.r_[point - site.xpos, spin]
            if np.abs(error).max() < 3e-4:
                return configuration
            mujoco.mj_jacSite(robot.mj, data, rows[:3], rows[3:], site.id)
            jacobian = rows[:, robot.qpos_index[joints]]
            gram = jacobian @ jacobian.T + (1e-3 + error @ error) * np.eye(6)
            configuration[joints] += jacobian.T @ np.linalg.solve(gram, error)
            configuration = configuration.clip(robot.lower, robot.upper)
        raise AssertionError(f"The test's arm cannot reach {point}.")
