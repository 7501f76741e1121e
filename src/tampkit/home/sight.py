"""What the head camera could see of an object, from anywhere that the robot can stand."""

import math
from collections.abc import Iterator
from itertools import groupby, islice, product

import numpy as np

from tampkit.home.probe import Probe, cast
from tampkit.robots.engine import mujoco
from tampkit.robots.protocol import Array

ENOUGH_PIXELS = 40
"""What TAMPAgent needs to detect a thing."""
EYE_SPACING, EYE_LEVELS, HEADINGS = 0.1, 5, 8
MOST_VIEWS = 60
"""How many of the nearest views have their pixels counted."""


def is_visible(probe: Probe, name: str) -> bool:
    """Whether some view shows `ENOUGH_PIXELS` of an object."""
    return any(_shows_enough(probe, eye, name) for eye, _ in islice(views(probe, name), MOST_VIEWS))


def is_hidden(probe: Probe, name: str) -> bool:
    """Whether no view shows any of an object."""
    return next(views(probe, name), None) is None


def views(probe: Probe, name: str) -> Iterator[tuple[Array, Array]]:
    """Places with a line of sight to an object, nearest first.

    Each is the camera's position, and a configuration of the robot that puts it there.
    """
    instance, data = probe.instance, probe.data
    body, centre = instance.body(name), instance.centre(data, name)
    outline = data.xpos[body] + instance.items[name].outline() @ data.xmat[body].reshape(3, 3).T
    postures, offsets = _postures(probe)
    xs, ys = (np.arange(low, high, EYE_SPACING)[1:] for low, high in instance.plan.floor.T)
    eyes = np.stack(np.meshgrid(xs, ys, offsets[:, 2]), axis=-1).reshape(-1, 3)
    order = np.argsort(np.linalg.norm(eyes - centre, axis=1), kind="stable")
    starts, ends = np.tile(outline, (len(eyes), 1)), np.repeat(eyes[order], len(outline), axis=0)
    lines = probe.open_lines(starts, ends, body)
    for index, _ in groupby(order[line // len(outline)] for line in lines):
        eye, level = eyes[index], index % len(postures)
        facing = math.atan2(centre[1] - eye[1], centre[0] - eye[0])
        for yaw in facing + np.arange(HEADINGS) * math.tau / HEADINGS:
            configuration = postures[level].copy()
            lean = complex(*offsets[level, :2]) * np.exp(1j * yaw)
            configuration[probe.robot.base] = eye[0] - lean.real, eye[1] - lean.imag, yaw
            if probe.fits(configuration):
                yield eye, configuration
                break


def _postures(probe: Probe) -> tuple[Array, Array]:
    """Postures that hold the camera at its lowest, highest and between, and where it then is."""
    robot = probe.robot
    joints = np.r_[robot.torso, robot.head[1]]
    settings = list(product(*np.linspace(robot.lower[joints], robot.upper[joints], 3).T))
    postures, offsets = np.tile(robot.travel, (len(settings), 1)), np.empty((len(settings), 3))
    postures[:, joints] = settings
    for posture, offset in zip(postures, offsets, strict=True):
        probe.pose(posture)
        mujoco.mj_camlight(probe.model, probe.data)
        offset[:] = probe.data.camera(robot.camera).xpos
    heights = offsets[:, 2]
    levels = np.linspace(heights.min(), heights.max(), EYE_LEVELS)
    chosen = np.abs(heights - levels[:, None]).argmin(axis=1)
    return postures[chosen], offsets[chosen]


def _shows_enough(probe: Probe, eye: Array, name: str) -> bool:
    """Casts a ray through each pixel of a camera at `eye` that is aimed at the object."""
    instance, focal = probe.instance, probe.robot.intrinsics[0, 0]
    ahead = instance.centre(probe.data, name) - eye
    distance = np.linalg.norm(ahead)
    across = np.linalg.svd(ahead[None])[2][1:]
    half = math.ceil(focal * instance.items[name].size.max() / 2 / distance)
    pixels = np.mgrid[-half : half + 1, -half : half + 1].reshape(2, -1).T
    rays = ahead / distance + pixels @ across / focal
    geoms = set(instance.items[name].thing.ids(probe.model))
    hits = (ray for ray in rays if cast(probe.model, probe.data, eye, ray)[1] in geoms)
    return len(list(islice(hits, ENOUGH_PIXELS))) == ENOUGH_PIXELS
