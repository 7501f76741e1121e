"""A robot as the tools see it: joints, a hand, a camera, and balls that cover its links."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

import numpy as np

from tampkit.robots import model as description
from tampkit.robots.engine import mujoco
from tampkit.robots.model import RobotModel
from tampkit.robots.protocol import Array
from tampkit.tools import kinematics, sweeping
from tampkit.tools.covering import cover
from tampkit.tools.kinematics import Skeleton
from tampkit.tools.shapes import Prism, rigid, transform
from tampkit.tools.sweeping import ARM, BASE, FINGERS, HAND, LOAD, PALM, STEP, STRIDE, TRUNK, Balls

BULGE = {BASE: 0.03, TRUNK: 0.025, ARM: 0.014, PALM: 0.008, FINGERS: 0.004, LOAD: 0.008}
"""How far the balls may stand proud of each part."""
MARGIN = {BASE: 0.012, TRUNK: 0.012, ARM: 0.01, PALM: 0.005, FINGERS: 0.005, LOAD: 0.005}
"""The clearance that is demanded beyond the balls."""
_LIMIT_MARGIN = 0.02
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))


@dataclass(frozen=True, eq=False)
class Link:
    joint: int
    part: int
    balls: Array
    """Rows of x, y, z and radius, with every joint at zero."""
    struck_by_arm: bool = False


def padded(radii: Array, part: int) -> Array:
    """With the margin, and enough more that balls looked up at intervals cover the way between."""
    clear = radii + MARGIN[part]
    return np.hypot(clear, (1.1 * STRIDE * clear + STEP) / 2)


def bulge_around(shape: Prism) -> float:
    return max(BULGE[LOAD], 0.12 * float(shape.half.max()))


@lru_cache(maxsize=8)
def balls_around(shape: Prism) -> Array:
    """Balls that cover a thing, in its own frame, (n, 4)."""
    outline = _CORNERS[::2, :2]
    if shape.round:
        angles = np.linspace(0, math.tau, 16, endpoint=False)
        outline = np.column_stack([np.cos(angles), np.sin(angles)])
    half = np.maximum(shape.half, 0.002)
    corners = np.array([[*xy * half[:2], z] for xy in outline for z in (0, 2 * half[2])])
    return cover(corners, bulge_around(shape))


class Body:
    """Postures are as in `kinematics`: a configuration, then the gap between the fingers."""

    def __init__(self, model: RobotModel) -> None:
        self.model = model
        mj, data = model.mj, mujoco.MjData(model.mj)
        data.qpos[:] = 0
        mujoco.mj_forward(mj, data)
        self.skeleton = self._skeleton(data)
        site, camera = data.site(model.tool_site), data.camera(model.camera)
        self._wrist = self._carrier(mj.site(model.tool_site).bodyid[0])
        self._tool = rigid(site.xmat.reshape(3, 3), site.xpos)
        self._neck = self._carrier(mj.camera(model.camera).bodyid[0])
        self._camera = rigid(camera.xmat.reshape(3, 3) * [1, -1, -1], camera.xpos)
        self.links = sorted((self._link(data, g) for g in range(mj.ngeom)), key=lambda k: k.part)
        self.balls = self._pack(self.links)
        self.travel = np.r_[model.travel, model.gripper.max_opening]
        self.speed = np.r_[model.speed, model.gripper.speed]
        self.ease = np.zeros(len(self.travel))
        """How readily inverse kinematics uses each joint."""
        self.ease[model.arm], self.ease[model.torso] = 1.0, 0.25
        low = self.balls.part == BASE
        self.chassis = np.column_stack([self.balls.centre[low], self.balls.padded[low]])
        """The balls of the base alone, in its own frame, (n, 4)."""
        self.height = float((self.centres(self.travel)[:, 2] + self.balls.padded).max())

    def tool(self, posture: Array) -> Array:
        """The pose of the tool frame in the world, (4, 4)."""
        return self._pose(posture, self._wrist) @ self._tool

    def camera(self, posture: Array) -> Array:
        return self._pose(posture, self._neck) @ self._camera

    def centres(self, posture: Array, balls: Balls | None = None) -> Array:
        """Where the balls are in the world, (n, 3)."""
        balls = balls or self.balls
        at = np.empty_like(balls.centre)
        sweeping.place(self._moves(posture), balls.centre, balls.joint, at)
        return at

    def hand(self, opening: float) -> Array:
        """The hand's balls in the tool frame, margins included, (n, 4)."""
        posture, mine = np.r_[self.travel[:-1], opening], self.balls.part & HAND > 0
        centres = transform(np.linalg.inv(self.tool(posture)), self.centres(posture)[mine])
        return np.column_stack([centres, self.balls.padded[mine]])

    def radius(self, posture: Array, balls: Balls) -> float:
        """Of the circle in which the robot turns, margins included."""
        offsets = self.centres(posture, balls)[:, :2] - posture[:2]
        return float((np.linalg.norm(offsets, axis=1) + balls.padded).max())

    def reach(self, goal: Array, seed: Array, lean: bool = True) -> Array | None:
        """A posture near `seed` with the tool at `goal`, moving the torso too if it may `lean`."""
        posture, ease = seed.copy(), self.ease.copy()
        if not lean:
            ease[self.model.torso] = 0.0
        goal = np.ascontiguousarray(goal)
        found = kinematics.reach(self.skeleton, self._wrist, self._tool, ease, goal, posture)
        return posture if found else None

    def looking(self, posture: Array, at: Array) -> Array:
        """`posture` with the camera on a point, as nearly as the neck allows."""
        for _ in range(3):
            offset = at - self.camera(posture)[:3, 3]
            ahead = at[:2] - posture[:2]
            pan = math.remainder(math.atan2(ahead[1], ahead[0]) - posture[2], math.tau)
            posture = self.facing(posture, pan, math.atan2(-offset[2], math.hypot(*offset[:2])))
        return posture

    def facing(self, posture: Array, pan: float, dip: float) -> Array:
        """`posture` with the head turned by `pan`, and the camera looking `dip` below level."""
        posture, head = posture.copy(), self.model.head
        posture[head] = 0
        lean = math.asin(-self.camera(posture)[2, 2])
        limits = self.skeleton.lower[head], self.skeleton.upper[head]
        posture[head] = np.clip([pan, dip - lean], *limits)
        return posture

    def loaded(self, load: Array) -> Balls:
        """The robot's balls and those of a `load`, (n, 4), which is given in the tool frame."""
        balls = np.column_stack([transform(self._tool, load[:, :3]), load[:, 3]])
        return self._pack([*self.links, Link(self._wrist, LOAD, balls)])

    def _moves(self, posture: Array) -> Array:
        moves = np.empty((len(self.skeleton.parent), 3, 4))
        kinematics.displace(self.skeleton, np.ascontiguousarray(posture), moves)
        return moves

    def _pose(self, posture: Array, joint: int) -> Array:
        pose = np.eye(4)
        pose[:3] = self._moves(posture)[joint]
        return pose

    def _carrier(self, body: int) -> int:
        """The last joint between the world and one of MuJoCo's bodies, or -1."""
        mj = self.model.mj
        while body and not mj.body_jntnum[body]:
            body = mj.body_parentid[body]
        return int(mj.body_jntadr[body] + mj.body_jntnum[body] - 1) if body else -1

    def _skeleton(self, data: mujoco.MjData) -> Skeleton:
        model, mj = self.model, self.model.mj
        names = [mj.joint(j).name for j in range(mj.njnt)]
        finger = np.isin(names, model.gripper.joints)
        parent = [
            j - 1 if j > mj.body_jntadr[body] else self._carrier(mj.body_parentid[body])
            for j, body in enumerate(mj.jnt_bodyid)
        ]
        column = [model.joints.index(n) if n in model.joints else len(model.joints) for n in names]
        gain = np.where(finger, model.gripper.joint_value(1.0), 1.0)
        slide = mj.jnt_type == mujoco.mjtJoint.mjJNT_SLIDE
        lower = np.r_[np.minimum(model.lower + _LIMIT_MARGIN, model.travel), 0]
        upper = np.maximum(model.upper - _LIMIT_MARGIN, model.travel)
        upper = np.r_[upper, model.gripper.max_opening]
        screws = data.xaxis.copy(), data.xanchor.copy()
        return Skeleton(np.array(parent), np.array(column), gain, slide, *screws, lower, upper)

    def _link(self, data: mujoco.MjData, geom: int) -> Link:
        mj, mesh = self.model.mj, self.model.mj.geom_dataid[geom]
        corners = _CORNERS * mj.geom_size[geom]
        if mesh >= 0:
            corners = mj.mesh_vert[mj.mesh_vertadr[mesh] :][: mj.mesh_vertnum[mesh]]
        corners = corners @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom]
        joint = self._carrier(mj.geom_bodyid[geom])
        part = {description.ARM: ARM, description.BASE: BASE}.get(mj.geom_contype[geom], TRUNK)
        if mj.body(mj.geom_bodyid[geom]).name in self.model.gripper.bodies:
            part = FINGERS
        elif joint == self._wrist:
            part = PALM
        struck = bool(mj.geom_conaffinity[geom] & description.ARM)
        return Link(joint, part, cover(corners, BULGE[part], on_floor=part == BASE), struck)

    def _pack(self, links: list[Link]) -> Balls:
        sizes = [len(link.balls) for link in links]
        rows = np.vstack([link.balls for link in links])
        middles = [(k.balls[:, :3].min(axis=0) + k.balls[:, :3].max(axis=0)) / 2 for k in links]
        bound = [
            [*middle, (np.linalg.norm(link.balls[:, :3] - middle, axis=1) + link.balls[:, 3]).max()]
            for middle, link in zip(middles, links, strict=True)
        ]
        pairs = [
            (a, b)
            for (a, arm), (b, other) in product(enumerate(links), repeat=2)
            if (arm.part >= ARM and other.struck_by_arm) or (arm.part == LOAD and other.part <= ARM)
        ]
        return Balls(
            np.ascontiguousarray(rows[:, :3]),
            rows[:, 3].copy(),
            np.concatenate([padded(link.balls[:, 3], link.part) for link in links]),
            np.repeat([link.joint for link in links], sizes),
            np.repeat([link.part for link in links], sizes),
            np.cumsum([0, *sizes]),
            np.array(bound),
            np.array(pairs, np.intp).reshape(-1, 2),
            self._levers(links),
        )

    def _levers(self, links: list[Link]) -> Array:
        parent, column, gain, slide, _, anchor, lower, _ = self.skeleton
        length, lever = np.zeros(len(parent)), np.zeros(len(lower))
        for link in links:
            farthest = np.linalg.norm(link.balls[:, :3] - anchor[link.joint], axis=1).max()
            length[link.joint] = max(length[link.joint], farthest)
        for j in reversed(range(len(parent))):
            lever[column[j]] = gain[j] * (1.0 if slide[j] else length[j])
            if (p := parent[j]) >= 0:
                length[p] = max(length[p], length[j] + np.linalg.norm(anchor[j] - anchor[p]))
        return lever


@cache
def body_of(model: RobotModel) -> Body:
    return Body(model)
