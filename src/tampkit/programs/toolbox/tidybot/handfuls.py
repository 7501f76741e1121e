"""Where to close a hand that points down, so as to catch the most of many small, loose cubes."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ..spatial.poses import Array
from .grasping import PAD_HALF_WIDTH
from .pinches import Pinch

GAPS = np.array([0.024, 0.034, 0.046])  # Between the pads as they come down.
PAD_THICKNESS = 0.009
PLAY = 0.002  # How far from its aim the hand may land.
GRIP = 0.011  # From the centre of a 1 cm cube up to the grip point. The pads then skim its floor.
NEIGHBOURS = 2  # The hand is tried on each cube, and halfway to this many of the nearest.
CAPACITY = 3  # Any more cubes between the pads are squeezed out.
STRIKE = 2.5  # What it costs, in cubes, for a pad to land on one: the hand then closes on none.


def handfuls(
    cubes: Array, radius: float, yaws: Sequence[float], shifts: Sequence[float], most: int
) -> list[tuple[Pinch, float]]:
    """Pinches among cubes (n, 3) with this `radius`, each with about how many it would catch.

    The best `most` are given for each of the `yaws`, and each of the `shifts` along the pads.
    """
    apart = np.linalg.norm(cubes[:, None] - cubes, axis=2)
    nearest = np.argsort(apart, axis=1)[:, : NEIGHBOURS + 1].tolist()
    pairs = cubes[sorted({(min(i, j), max(i, j)) for i, row in enumerate(nearest) for j in row})]
    centres = np.column_stack([pairs[..., :2].mean(axis=1), pairs[..., 2].min(axis=1) + GRIP])
    found = []
    for yaw, shift in product(yaws, shifts):
        c, s = np.cos(yaw), np.sin(yaw)
        points = centres + shift * np.array([-s, c, 0.0])
        offsets = cubes - points[:, None]
        worth = _worth(np.abs(offsets @ (c, s, 0.0)), np.abs(offsets @ (-s, c, 0.0)), radius)
        for row in np.argsort(-worth.max(axis=1))[:most].tolist():
            best = worth[row].argmax()
            found.append((Pinch("", points[row], yaw, float(GAPS[best])), float(worth[row, best])))
    return found


def _worth(along: Array, aside: Array, radius: float) -> Array:
    """For each point and gap, from how far each cube is along the closing and across it."""
    caught, struck = np.zeros((2, len(along), len(GAPS)))
    rows, columns = np.nonzero((aside < PAD_HALF_WIDTH + radius + PLAY) & (along < GAPS[-1]))
    along, aside = along[rows, columns, None], aside[rows, columns, None]
    inside = along < GAPS / 2 - radius - PLAY
    under = ~inside & (along < GAPS / 2 + PAD_THICKNESS + radius + PLAY)
    # A cube whose centre is beyond the edge of the pads is spun out as they close.
    np.add.at(caught, rows, inside * np.clip((PAD_HALF_WIDTH + PLAY - aside) / radius, 0, 1))
    np.add.at(struck, rows, under)
    return np.asarray(np.minimum(caught, CAPACITY) - STRIKE * struck - GAPS)  # Narrower wins a tie.
