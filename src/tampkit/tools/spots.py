"""Free, level spots on or in a support that would bear a thing."""

import math

import numpy as np
from scipy.spatial import KDTree

from tampkit.robots.protocol import Array
from tampkit.tools import vocabulary
from tampkit.tools.floor import Floor
from tampkit.tools.scene import Scene
from tampkit.tools.shapes import Prism
from tampkit.tools.things import Sighting

OVER_BIN = 0.04
_INTO_A_BOWL = 0.034
_EDGE = 0.05
_ELBOW_ROOM = 0.16
_FROM_ORIGIN = 0.3
_LANE = 0.2
"""Half the width of the way to another thing."""
_MOST_SPOTS = 8
SMALL_SUPPORT = 0.25


def free_spots(scene: Scene, shape: Prism, support: Sighting) -> Array:
    """Level points of a support that would bear a thing of this shape, the best first, (n, 3)."""
    if vocabulary.is_bin(support.name):
        mouth = np.array([[support.shape.x, support.shape.y, support.shape.top + OVER_BIN]])
        return mouth if shape.radius < support.shape.half_width else mouth[:0]
    cloud, tree = support.points, KDTree(support.points)
    if support.shape.radius < SMALL_SUPPORT:
        return _middle_spots(shape, support)
    _, first = np.unique(np.floor(cloud / 0.05) @ [1, 1e4, 1e8], return_index=True)
    spots = borne(tree, shape, cloud[first])
    places = Floor(scene).places(every=2)
    if not len(spots) or not len(places):
        return np.empty((0, 3))
    costs = _spot_costs(scene, shape, support, spots, places)
    chosen: list[list[float]] = []
    while len(chosen) < _MOST_SPOTS and np.isfinite(costs.min()):
        spot = spots[np.argmin(costs)]
        costs[np.linalg.norm(spots - spot, axis=1) < 0.1] = np.inf
        level = np.median(cloud[tree.query_ball_point(spot, shape.radius + 0.02), 2])
        chosen.append([*spot[:2], level])
    return np.array(chosen)


def borne(surface: KDTree, shape: Prism, spots: Array) -> Array:
    """Those `spots`, (n, 3), around which a surface was seen to be level, past a thing's edge."""
    angles = np.arange(8) * math.tau / 8
    ring = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    for offset in ring * (shape.radius + _EDGE):
        spots = spots[surface.query(spots + offset, distance_upper_bound=0.025)[0] < np.inf]
    return spots


def _middle_spots(shape: Prism, support: Sighting) -> Array:
    """The middle of a plate or the like, and points around it that keep the thing well inside."""
    middle, play = support.shape.centre[:2], support.shape.half_width - shape.radius
    angles = np.arange(6) * math.tau / 6
    ring = 0.3 * play * np.column_stack([np.cos(angles), np.sin(angles)])
    spots = []
    for spot in middle + np.vstack([[0, 0], ring]) if play > 0 else ():
        reach = max(0.6 * shape.radius, 0.025)
        under = support.points[np.linalg.norm(support.points[:, :2] - spot, axis=1) < reach, 2]
        if len(under) >= 3:
            spots.append([*spot, np.quantile(under, 0.6)])
    resting = np.array(spots).reshape(-1, 3)
    # The hand may not fit into a bowl beside the thing, which is then let go a little higher.
    deep = resting[resting[:, 2] < support.shape.top - _INTO_A_BOWL][:1]
    return np.vstack([resting, *(deep + np.array([0, 0, s * _INTO_A_BOWL]) for s in (0.5, 1))])


def _spot_costs(
    scene: Scene, shape: Prism, support: Sighting, spots: Array, places: Array
) -> Array:
    """Low for spots that are easy to reach, and out of the way of everything else."""
    floor = KDTree(places)
    costs = 0.3 * np.linalg.norm(spots[:, :2] - scene.posture[:2], axis=1)
    costs += 4 * np.maximum(floor.query(spots[:, :2])[0] - scene.body.model.reach, 0)
    costs += 2 * np.maximum(np.abs(spots[:, 2] - shape.bottom) - 0.2, 0)
    # What the thing hid or blocked is probably right by where it stood.
    others = [(shape.centre, _FROM_ORIGIN - _ELBOW_ROOM)]
    for thing in scene.things:
        if (
            thing.movable
            and thing.small
            and not scene.holding(thing)
            and thing.name != support.name
        ):
            others.append((thing.outline.centre, thing.outline.radius))
    for centre, radius in others:
        level = np.abs(spots[:, 2] - centre[2]) < 0.25
        gaps = np.linalg.norm(spots[:, :2] - centre[:2], axis=1) - radius - shape.radius
        costs += level * (15 * np.maximum(_ELBOW_ROOM - gaps, 0) + 10 * (gaps < 0.02))
        lane = places[floor.query(centre[:2])[1]] - centre[:2]
        along = np.clip((spots[:, :2] - centre[:2]) @ lane / (lane @ lane), 0, 1)
        aside = np.linalg.norm(spots[:, :2] - centre[:2] - along[:, None] * lane, axis=1)
        costs += level * 6 * np.maximum(_LANE + shape.radius - aside, 0)
    return costs
