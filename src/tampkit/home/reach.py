"""Whether the robot could hold an object where it is: a search over grasps and whole postures."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from tampkit.home.probe import Probe
from tampkit.robots.engine import mujoco
from tampkit.robots.protocol import Array

ROLLS = 24
"""Approaches around each closing direction."""
SHALLOW = 0.75
"""A shallow grasp is drawn back by this share of the fingertips' overlap."""
FINGER_GAP = 0.004
ATTEMPTS = 24
BEARINGS, DISTANCES = 24, (0.65, 0.8, 1.0, 1.2, 1.4, 1.6)
SHUFFLE = 0.04
"""Metres of noise in the ranking of grasps, so that the first few are not all alike."""
DETOUR, TWIST = 1.5, 0.8
"""An attempt starts up to this many times farther off than need be, turned by up to this angle."""

FREE_STEPS, STEPS, PATIENCE = 8, 45, 5
LONGEST_STEP, DAMPING = 0.4, 3e-4
METRES_A_RADIAN, CONTACT_WEIGHT, CLOSE_ENOUGH = 0.2, 0.5, 0.003


def find_grasp(
    probe: Probe, name: str, way_in: float = 0.0, attempts: int = ATTEMPTS
) -> Array | None:
    """A configuration that touches nothing and has the fingers around an object, if one is found.

    The hand must also be free for the last `way_in` metres of a straight approach.
    """
    centre = probe.instance.centre(probe.data, name)
    stances = np.array(list(_stances(probe, centre)))
    if not len(stances):
        return None
    rng = np.random.default_rng(0)
    points, turns, openings = _grasps(probe, name)
    approaches = turns[:, :, 2]
    palms = points + probe.robot.gripper.palm * approaches
    wrists = points - (probe.hand_length + way_in) * approaches
    # The likeliest grasps have the wrist near where the robot can stand with its arm folded.
    probe.pose(probe.robot.travel)
    folded = np.insert(stances[:, :2], 2, probe.data.site_xpos[probe.tool, 2], axis=1)
    gaps = np.linalg.norm(wrists[:, None] - folded, axis=2)
    order = np.argsort(gaps.min(axis=1) + SHUFFLE * rng.standard_normal(len(gaps)))

    def has_room(grasp: int) -> bool:
        way = (points[grasp] - back * approaches[grasp] for back in sorted({0, way_in / 2, way_in}))
        return all(probe.hand_fits(point, turns[grasp], openings[grasp]) for point in way)

    lines = probe.open_lines(palms[order], wrists[order], probe.instance.body(name))
    free = filter(has_room, (order[line] for line in lines))
    for grasp in islice(free, attempts):
        configuration = probe.robot.travel.copy()
        nearest = np.argmin(gaps[grasp] * rng.uniform(1, DETOUR, len(stances)))
        configuration[probe.robot.base] = stances[nearest] + [0, 0, rng.uniform(-TWIST, TWIST)]
        if _solve(probe, configuration, points[grasp], turns[grasp], openings[grasp]):
            return configuration
    return None


def _stances(probe: Probe, centre: Array) -> Iterator[Array]:
    """On each bearing from a point, the nearest x, y and yaw at which the robot can face it."""
    configuration, base = probe.robot.travel.copy(), probe.robot.base
    for yaw in np.arange(BEARINGS) * math.tau / BEARINGS:
        for distance in DISTANCES:
            x, y = centre[0] - distance * math.cos(yaw), centre[1] - distance * math.sin(yaw)
            configuration[base] = x, y, yaw
            if probe.fits(configuration):
                yield configuration[base]
                break


def _grasps(probe: Probe, name: str) -> tuple[Array, Array, Array]:
    """The tool's positions (n, 3) and rotations (n, 3, 3) in the world, and the openings (n,)."""
    gripper, body = probe.robot.gripper, probe.instance.body(name)
    pinches = zip(*probe.instance.items[name].pinches(), strict=True)
    points, closings, widths = (np.repeat(column, ROLLS, axis=0) for column in pinches)
    level = np.cross(closings, [0, 0, 1])
    level /= np.linalg.norm(level, axis=1, keepdims=True)
    rolls = np.arange(len(points))[:, None] * math.tau / ROLLS
    approaches = np.cos(rolls) * level + np.sin(rolls) * np.cross(closings, level)
    turn = probe.data.xmat[body].reshape(3, 3)
    turns = turn @ np.stack([np.cross(closings, approaches), closings, approaches], axis=2)
    deep = probe.data.xpos[body] + points @ turn.T
    shallow = deep - SHALLOW * gripper.tip * turns[:, :, 2]
    openings = np.tile(widths + FINGER_GAP, 2)
    narrow = openings <= gripper.max_opening
    return np.r_[deep, shallow][narrow], np.r_[turns, turns][narrow], openings[narrow]


def _solve(probe: Probe, configuration: Array, point: Array, turn: Array, opening: float) -> bool:
    """Move `configuration` until the tool is at `point` and `turn` and nothing is touched.

    Damped least squares. First the torso and the arm reach, heedless of what is in the way. Then
    the base moves too, and each contact pushes back.
    """
    robot, best, stalled = probe.robot, np.inf, 0
    for step in range(STEPS):
        heeding = step >= FREE_STEPS
        if heeding:
            fits = probe.fits(configuration, opening)
        else:
            probe.pose(configuration, opening)
        mujoco.mj_comPos(probe.model, probe.data)
        rows, errors = _tool_errors(probe, point, turn)
        if heeding:
            if fits and errors @ errors < CLOSE_ENOUGH**2:
                return True
            pushes, depths = _contact_errors(probe)
            rows, errors = np.concatenate([rows, pushes]), np.concatenate([errors, depths])
            cost = float(errors @ errors)
            best, stalled = (cost, 0) if cost < 0.9 * best else (best, stalled + 1)
            if stalled > PATIENCE:
                break
        rows = rows[:, robot.qpos_index]
        rows[:, robot.base] *= heeding
        pull = errors @ rows
        rows[:, np.where(pull > 0, configuration >= robot.upper, configuration <= robot.lower)] = 0
        damping = (DAMPING + 0.3 * errors @ errors) * np.eye(len(configuration))
        change = np.linalg.solve(rows.T @ rows + damping, errors @ rows)
        configuration += change / max(np.abs(change).max() / LONGEST_STEP, 1)
        configuration.clip(robot.lower, robot.upper, out=configuration)
    return False


def _tool_errors(probe: Probe, point: Array, turn: Array) -> tuple[Array, Array]:
    """The tool's Jacobian, (6, nv), and how far it has to go, (6,), in metres."""
    data, rows = probe.data, np.empty((6, probe.model.nv))
    errors, quaternion = np.empty(6), np.empty(4)
    mujoco.mj_jacSite(probe.model, data, rows[:3], rows[3:], probe.tool)
    rows[3:] *= METRES_A_RADIAN
    errors[:3] = point - data.site_xpos[probe.tool]
    now = data.site_xmat[probe.tool].reshape(3, 3)
    if now[:, 1] @ turn[:, 1] < 0:  # The two fingers are alike, so take the shorter way round.
        turn = turn * [-1, -1, 1]
    mujoco.mju_mat2Quat(quaternion, (turn @ now.T).ravel())
    sign = math.copysign(1, quaternion[0])
    mujoco.mju_quat2Vel(errors[3:], sign * quaternion, 1 / METRES_A_RADIAN)
    return rows, errors


def _contact_errors(probe: Probe) -> tuple[Array, Array]:
    """How each contact's gap changes with the joints, (n, nv), and what it lacks, (n,)."""
    model, contact = probe.model, probe.data.contact
    jacobians = np.empty((len(contact), 2, 3, model.nv))
    for pair, at, geoms in zip(jacobians, contact.pos, contact.geom, strict=True):
        for jacobian, body in zip(pair, model.geom_bodyid[geoms], strict=True):
            mujoco.mj_jac(model, probe.data, jacobian, None, at, body)
    rows = np.einsum("ni,nij->nj", contact.frame[:, :3], jacobians[:, 1] - jacobians[:, 0])
    return CONTACT_WEIGHT * rows, CONTACT_WEIGHT * (contact.includemargin - contact.dist)
