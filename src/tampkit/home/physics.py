"""Stepping the world: the robot's servos, and sleep for objects that nothing is near."""

import math

import numpy as np

from tampkit.home.instance import Instance
from tampkit.robots.engine import mujoco
from tampkit.robots.protocol import Array, Motion

BLEND_STEPS = 5
"""The servos round a path's corners over this many steps."""
REVIEW_STEPS = 10
WAKING_GAP = 0.15
"""More than the robot covers between two reviews."""
STILL_SPEED, STILL_SPIN = 0.005, 0.1
START_TOLERANCE, LIMIT_TOLERANCE, SPEED_TOLERANCE = 0.02, 0.005, 1.1
MAX_SECONDS = 3600


class Physics:
    def __init__(self, instance: Instance) -> None:
        self._instance, self._robot = instance, instance.robot
        self.model = model = instance.model
        self.data = data = mujoco.MjData(model)
        self.steps = 0
        self.timestep = float(model.opt.timestep)
        self._servos = [model.actuator(name).id for name in (*self._robot.joints, "gripper")]
        # Commands are checked against the limits. Stops as well would cost a solve at every step.
        model.jnt_limited[[model.joint(name).id for name in self._robot.joints]] = False

        self.bodies = np.array([instance.body(name) for name in instance.items])
        self._dofs = model.body_dofadr[self.bodies, None] + np.arange(6)
        self._radii = np.array([0.6 * np.linalg.norm(i.size) for i in instance.items.values()])
        self._in_drawer = np.array([instance.task.furniture(n) == "drawer" for n in instance.items])
        self._fixtures = np.setdiff1d(np.arange(self._robot.mj.nv, model.nv), self._dofs)
        self._bits = [bits.copy() for bits in self._collision_bits()]
        self._awake = np.ones(len(self.bodies), bool)
        self._weights = -model.opt.gravity[2] * model.body_mass[self.bodies]

        pads = [model.body(name).id for name in self._robot.gripper.bodies]
        pinches = np.outer(*(np.isin(model.geom_bodyid, ids) for ids in (self.bodies, pads)))
        self._pinch_signs = pinches.astype(np.int8) - pinches.T
        """For two geoms, 1 if they are an object's and a finger's, and -1 the other way round."""
        self._wrist = model.site(self._robot.tool_site).bodyid[0]
        self._tool_position = data.site(self._robot.tool_site).xpos
        self._curving = np.empty((3, model.nv))

        data.qpos[:] = instance.start
        mujoco.mj_forward(model, data)
        self._ctrl = data.ctrl
        self._bias = data.qfrc_bias[: self._robot.mj.nv]
        self._applied = data.qfrc_applied[: self._robot.mj.nv]

    def controls(self, motion: Motion) -> Array:
        """The servos' inputs for each step of `motion`, (steps, actuators). The last row holds."""
        self._check(motion)
        dt, model, servos = self.timestep, self.model, self._servos[:-1]
        times = np.arange(-BLEND_STEPS, math.ceil(motion.times[-1] / dt) + BLEND_STEPS + 2) * dt
        columns = np.column_stack([motion.joints, motion.opening]).T
        blend = np.full(BLEND_STEPS, 1 / BLEND_STEPS)
        path = np.column_stack(
            [np.convolve(np.interp(times, motion.times, c), blend, "valid") for c in columns]
        )
        velocity = np.diff(path[:, :-1], axis=0) / dt
        force = -model.actuator_biasprm[servos, 2] * velocity[1:]
        force += model.dof_M0[self._robot.qpos_index] * np.diff(velocity, axis=0) / dt
        controls = np.empty((len(force), model.nu))
        controls[:, self._servos] = path[1:-1]
        controls[:, servos] += force / model.actuator_gainprm[servos, 0]
        return controls

    def step(self, control: Array) -> None:
        if self.steps % REVIEW_STEPS == 0:
            self._review_sleep()
        self._ctrl[:] = control
        self._applied[:] = self._bias  # The servos carry the robot's own weight.
        mujoco.mj_step1(self.model, self.data)
        if self.data.ncon:
            self._cancel_creep()
        mujoco.mj_step2(self.model, self.data)
        self.steps += 1

    def moving(self) -> np.ndarray:
        """Whether each object is."""
        velocity = np.abs(self.data.qvel[self._dofs])
        return (velocity > [STILL_SPEED] * 3 + [STILL_SPIN] * 3).any(axis=1)

    def at_rest(self) -> bool:
        joints = np.r_[self.data.qvel[: self._robot.mj.nv], self.data.qvel[self._fixtures]]
        return not self.moving().any() and np.abs(joints).max() < STILL_SPEED

    def _cancel_creep(self) -> None:
        """Let friction know of the hand's centripetal acceleration, which MuJoCo leaves out.

        Without it a held object creeps outwards, by up to 4 mm for each radian that the base turns.
        """
        data, contact = self.data, self.data.contact
        signs = self._pinch_signs[contact.geom1, contact.geom2]
        pinches = (signs * (contact.efc_address >= 0)).nonzero()[0]
        if not len(pinches):
            return
        mujoco.mj_jacDot(self.model, data, self._curving, None, self._tool_position, self._wrist)
        rows = contact.efc_address[pinches]
        # Stepping with the new velocity already cuts the corner, which makes up for a share of it.
        shares = signs[pinches] * (1 - data.efc_KBIP[rows, 1] * self.timestep / 2)
        along_axes = contact.frame[pinches].reshape(-1, 3, 3) @ (self._curving @ data.qvel)
        data.efc_aref[rows[:, None] + (0, 1, 2)] -= shares[:, None] * along_axes

    def _review_sleep(self) -> None:
        """An object sleeps while it is still and nothing that moves is near it."""
        model, data = self.model, self.data
        movers = self._instance.robot_geoms
        for dof in self._fixtures[np.abs(data.qvel[self._fixtures]) > STILL_SPEED]:
            movers = movers | (model.geom_bodyid == model.dof_bodyid[dof])
        centres = data.xipos[self.bodies]
        gaps = np.linalg.norm(centres[:, None] - data.geom_xpos[movers], axis=2)
        near = (gaps - model.geom_rbound[movers]).min(axis=1) < self._radii + WAKING_GAP
        awake = near | self.moving() | self._in_drawer
        if awake.any():
            apart = np.linalg.norm(centres[:, None] - centres, axis=2)
            neighbours = apart < self._radii[:, None] + self._radii
            while (spread := neighbours[awake].any(axis=0)).sum() > awake.sum():
                awake = spread
        for index in np.flatnonzero(awake != self._awake):
            self._set_awake(index, awake[index])

    def _set_awake(self, index: int, awake: bool) -> None:
        """A sleeping object has no contacts and no weight, so it stays exactly where it is."""
        body = self.bodies[index]
        geoms = self.model.geom_bodyid == body
        for bits, original, where in zip(
            self._collision_bits(), self._bits, (geoms, geoms, body, body), strict=True
        ):
            bits[where] = original[where] * awake
        if not awake:
            self.data.qvel[self._dofs[index]] = 0
        self.data.xfrc_applied[body, 2] = 0 if awake else self._weights[index]
        self._awake[index] = awake

    def _collision_bits(self) -> list[np.ndarray]:
        model = self.model
        return [
            model.geom_contype,
            model.geom_conaffinity,
            model.body_contype,
            model.body_conaffinity,
        ]

    def _check(self, motion: Motion) -> None:
        """Refuse what the robot's controller would."""
        robot, joints, spans = self._robot, motion.joints, np.diff(motion.times)
        if joints.shape != (len(motion.times), len(robot.joints)) or not len(joints):
            raise ValueError(f"A motion needs a row of {len(robot.joints)} joints for each time.")
        if not np.isfinite(motion.table()).all():
            raise ValueError("A motion's values must be finite.")
        if motion.times[0] != 0 or (spans < 0).any() or motion.times[-1] > MAX_SECONDS:
            raise ValueError(f"A motion's times must rise from 0, to {MAX_SECONDS} s at most.")
        allowed = SPEED_TOLERANCE * robot.speed * spans[:, None] + 1e-6
        faults = {
            "does not start where the robot is": (
                np.abs(joints[:1] - self.data.qpos[robot.qpos_index]) > START_TOLERANCE
            ),
            "passes its limit": (
                np.abs(joints - np.clip(joints, robot.lower, robot.upper)) > LIMIT_TOLERANCE
            ),
            "is too fast": np.abs(np.diff(joints, axis=0)) > allowed,
        }
        for fault, found in faults.items():
            for row, joint in np.argwhere(found):
                raise ValueError(f"In row {row} of the motion, {robot.joints[joint]} {fault}.")
