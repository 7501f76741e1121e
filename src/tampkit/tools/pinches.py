"""The ways in which a parallel gripper can hold an upright thing, whatever stands around it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from tampkit.robots.model import Gripper
from tampkit.robots.protocol import Array
from tampkit.tools.shapes import Prism, backed, rigid, transform, turn
from tampkit.tools.things import Sighting

_PITCHES = {40: 0.0, 28: 0.08, 60: 0.1, 18: 0.15, 90: 0.3, 0: 0.3}
"""Degrees below level, and what each costs: a slanted hand reaches farthest over a table."""
_YAWS = 16
_SKEW, _SKEW_COST = math.radians(18), 1.0
_FINGER_ROOM = 0.012, 0.036
"""The least and the most by which the hand opens wider than the thing."""
_PALM_GAP = 0.007
_BITE = 0.025
"""The least depth to which the fingers must overlap a box."""
_RIM, _WALL = 0.014, 0.006
"""How far below its top a bowl is pinched, and how thick its wall is taken to be."""
_SHALLOWEST = 0.04
_LOW = 0.055
"""Fingers around the middle of a thing lower than this would scrape what it stands on."""


@dataclass(frozen=True, eq=False)
class Grasp:
    grip: Array
    """The tool's pose in the frame of the thing's shape, (4, 4)."""
    width: float
    opening: float
    cost: float = 0.0
    in_shadow: bool = False
    """Whether a finger goes where the thing itself hides every view."""
    skew: float = 0.0
    """How far the hand is turned from square to a box, which the squeeze then turns to match."""

    @property
    def seated(self) -> Array:
        """`grip` once the fingers have closed."""
        return rigid(turn(-self.skew), np.zeros(3)) @ self.grip


def opening_for(gripper: Gripper, width: float) -> float:
    return min(round(width + _FINGER_ROOM[1], 2), gripper.max_opening)


def pinches(sighting: Sighting, gripper: Gripper) -> Iterator[Grasp]:
    """Grasps across a thing, with the fingers closing level, or else on its rim."""
    shape = sighting.shape
    seen = transform(np.linalg.inv(shape.pose), sighting.points[:: 1 + len(sighting.points) // 500])
    if 2 * shape.half_width > gripper.max_opening - _FINGER_ROOM[0]:
        yield from _by_the_rim(seen, shape, gripper)
        return
    # The far side is taken to be like the near one.
    copies = 6 if shape.round else 2
    cloud = np.vstack([seen @ turn(math.tau * n / copies) for n in range(copies)])
    yaws = np.arange(_YAWS) * math.tau / _YAWS
    if not shape.round:
        yaws = yaws[:: _YAWS // 4]
    heights = [shape.height / 2]
    if shape.height > 0.09:
        heights.append(0.72 * shape.height)
    elif shape.height < _LOW:
        heights += [0.75 * shape.height, shape.height]
    for (pitch, cost), height in product(_PITCHES.items(), heights):
        for yaw, skew in [(0.0, 0.0)] if shape.round else product(yaws, (0.0, _SKEW, -_SKEW)):
            width, depth = 2 * shape.half[1::-1] if abs(math.cos(yaw)) > 0.5 else 2 * shape.half[:2]
            span = width * math.cos(skew) + depth * abs(math.sin(skew))
            aim = aimed(yaw + skew, math.radians(pitch), height)
            grip = _fitted(cloud, shape, gripper, aim, span)
            if grip is None or (pitch == 90 and height != heights[0] and shape.height > _LOW):
                continue
            strain = cost + 4 * math.hypot(*grip[:2, 3]) + abs(grip[2, 3] - heights[0])
            strain += _SKEW_COST * bool(skew)
            for spin in yaws if shape.round else [0.0]:
                turned = rigid(turn(spin), np.zeros(3)) @ grip
                yield Grasp(turned, width, opening_for(gripper, span), strain, skew=skew)


def aimed(yaw: float, pitch: float, height: float) -> Array:
    """The tool on the thing's axis, heading along `yaw` and tipped down by `pitch`."""
    cos, sin = math.cos(pitch), math.sin(pitch)
    tipped = np.array([[-sin, 0, cos], [0, 1, 0], [-cos, 0, -sin]])
    return rigid(turn(yaw) @ tipped, np.array([0, 0, height]))


def _fitted(
    cloud: Array, shape: Prism, gripper: Gripper, grip: Array, width: float
) -> Array | None:
    """`grip` drawn back until the palm is clear, if the pads then still meet the full width."""
    if width > gripper.max_opening - _FINGER_ROOM[0]:
        return None
    across, closing, along = transform(np.linalg.inv(grip), cloud).T
    by_palm = np.abs(across) < gripper.palm_width / 2 + _PALM_GAP
    back = max(gripper.palm + _PALM_GAP - along[by_palm].min(initial=np.inf), 0)
    by_pads = (np.abs(across) < gripper.finger_width / 2) & (along + back < gripper.tip - 0.004)
    if by_pads.sum() < 4 or gripper.tip - back - along[by_pads].min() < min(_BITE, width / 2):
        return None
    grip = backed(grip, back)
    if shape.round:
        # A round thing squirts out unless the pads reach past its middle.
        ahead = gripper.tip * math.hypot(*grip[:2, 2]) + gripper.finger_width / 2 * abs(grip[2, 2])
        if math.hypot(*grip[:2, 3]) > ahead - 0.006:
            return None
    return grip if 2 * np.abs(closing[by_pads]).max() > 0.75 * width else None


def _by_the_rim(seen: Array, shape: Prism, gripper: Gripper) -> Iterator[Grasp]:
    """Grasps down along the wall of a bowl, from points `seen` in the frame of its shape."""
    radii, depths = np.hypot(*seen[:, :2].T), shape.height - seen[:, 2]
    hollow = (depths[radii < shape.radius / 2] > 2 * _RIM).all()
    wall = depths < 2.5 * _RIM
    if not (shape.round and hollow and shape.height > _SHALLOWEST and wall.sum() > 10):
        return
    slope, radius = np.polyfit(depths[wall], radii[wall], 1)
    down = np.array([slope, 0, -1]) / math.hypot(slope, 1)
    point = np.array([radius + slope * _RIM, 0, shape.height - _RIM])
    for side, yaw in product((1, -1), np.arange(_YAWS) * math.tau / _YAWS):
        axes = np.column_stack([[0, side, 0], np.cross(down, [0, side, 0]), down])
        grip = rigid(turn(yaw) @ axes, turn(yaw) @ point)
        yield Grasp(grip, _WALL, opening_for(gripper, _WALL))
