"""Place convex footprints in a rectangle without overlap. Metres and radians.

A footprint is its corners in order, (n, 2), about its own origin. The places where one overlaps
another form a convex polygon, so the free places are bounded by straight lines, and their
corners are found exactly by crossing those lines.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import cos, sin
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Footprint: TypeAlias = NDArray[np.float64]
Bounds: TypeAlias = Sequence[float]
"""Left, bottom, right and top."""

ROUNDING = 1e-9
BRANCHES = 6  # Places tried for one footprint at one angle before going back to the one before.
SIDES = np.array([(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)])


class Spot(NamedTuple):
    """Where a footprint's origin goes, and how far it is turned."""

    x: float
    y: float
    angle: float = 0.0


def rectangle(half_x: float, half_y: float) -> Footprint:
    """A rectangle about its centre."""
    return np.array([(-half_x, -half_y), (half_x, -half_y), (half_x, half_y), (-half_x, half_y)])


def put(footprint: Footprint, spot: Spot) -> Footprint:
    """The corners of a footprint that lies at `spot`."""
    c, s = cos(spot.angle), sin(spot.angle)
    return footprint @ np.array([(c, s), (-s, c)]) + spot[:2]


def free_spots(
    footprint: Footprint,
    bounds: Bounds,
    taken: Sequence[Footprint] = (),
    gap: float = 0.0,
    angle: float = 0.0,
    near: Sequence[float] | None = None,
) -> list[Spot]:
    """Places within `bounds` for a footprint turned by `angle`, at least `gap` from all `taken`.

    They are the corners of the free region, from the bottom left; there are none only if the
    footprint does not fit. With `near`, the free place nearest to that point comes first.
    """
    shape = put(footprint, Spot(0.0, 0.0, angle))
    low, high = bounds[:2] - shape.min(axis=0), bounds[2:] - shape.max(axis=0)
    # The origin must be beyond every one of the walls' lines, and one line of each neighbour.
    normals, offsets = [SIDES], [np.concatenate([low, -high])]
    own = -_normals(shape)
    for other in taken:
        across = np.concatenate([_normals(other), own])
        normals.append(across)
        offsets.append((other @ across.T).max(axis=0) - (shape @ across.T).min(axis=0) + gap)
    groups = np.cumsum([0, 1, 1, 1, 1, *map(len, offsets[1:])])[:-1]
    normal, offset = np.concatenate(normals), np.concatenate(offsets)
    points = _crossings(normal, offset)
    if near is not None:
        feet = near + normal * (offset - normal @ near)[:, None]
        points = np.concatenate([[near], feet, points])
    points = points[((points > low - ROUNDING) & (points < high + ROUNDING)).all(axis=1)]
    beyond = points @ normal.T > offset - ROUNDING
    points = points[np.logical_or.reduceat(beyond, groups, axis=1).all(axis=1)]
    spots = sorted({(y, x) for x, y in points.round(9).tolist()})
    if near is not None:
        spots.sort(key=lambda spot: (spot[1] - near[0]) ** 2 + (spot[0] - near[1]) ** 2)
    return [Spot(x, y, angle) for y, x in spots]


def pack(
    footprints: Sequence[Footprint],
    bounds: Bounds,
    taken: Sequence[Footprint] = (),
    gap: float = 0.0,
    angles: Sequence[float] = (0.0,),
    tries: int = 300,
) -> list[Spot] | None:
    """A spot for each footprint, or None if `tries` placements do not find room for all.

    It fills from the bottom left in the order given, prefers the earlier of `angles`, and
    backtracks. Put large footprints first.
    """

    def search(spots: list[Spot], laid: list[Footprint]) -> Iterator[list[Spot]]:
        yield spots
        footprint = footprints[len(spots)]
        for angle in angles:
            for spot in free_spots(footprint, bounds, laid, gap, angle)[:BRANCHES]:
                yield from search([*spots, spot], [*laid, put(footprint, spot)])

    partial = islice(search([], list(taken)), tries + 1)
    return next((spots for spots in partial if len(spots) == len(footprints)), None)


def scatter(
    footprints: Sequence[Footprint],
    bounds: Bounds,
    angles: Sequence[Sequence[float]],
    rng: Random,
    gap: float = 0.0,
    tries: int = 1000,
) -> list[Spot] | None:
    """Like `pack`, but each try puts every footprint in a random corner of the room that is left.

    `angles` has a list for each footprint. This finds tight layouts that need odd angles, among
    which backtracking gets lost.
    """
    for _ in range(tries):
        spots: list[Spot] = []
        laid: list[Footprint] = []
        for footprint, turns in zip(footprints, angles, strict=True):
            shuffled = rng.sample(turns, len(turns))
            options = (free_spots(footprint, bounds, laid, gap, angle) for angle in shuffled)
            if not (corners := next(filter(None, options), None)):
                break
            spots.append(rng.choice(corners))
            laid.append(put(footprint, spots[-1]))
        else:
            return spots
    return None


def _normals(footprint: Footprint) -> Footprint:
    """The outward unit normal of each side."""
    sides = np.roll(footprint, -1, axis=0) - footprint
    normals = sides[:, ::-1] * (1.0, -1.0) / np.hypot(*sides.T)[:, None]
    return normals if normals[0] @ sides[1] < 0 else -normals


def _crossings(normal: Footprint, offset: NDArray[np.float64]) -> Footprint:
    """Where each two of the lines `normal @ point == offset` cross."""
    a, b = normal.T
    determinant = np.outer(a, b) - np.outer(b, a)
    i, j = np.nonzero(determinant > 1e-6)
    x, y = offset[i] * b[j] - offset[j] * b[i], a[i] * offset[j] - a[j] * offset[i]
    return np.stack([x, y], axis=1) / determinant[i, j][:, None]
