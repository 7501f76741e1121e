"""Where a round base can drive to, by flood fill on a grid.

A set of cells is one Python integer with a bit for each cell, so a fill takes under a millisecond.
"""

from collections.abc import Iterable
from math import ceil

import numpy as np
from numpy.typing import NDArray

from .shapes import Rect


class Floor:
    """The positions of a disc of `radius` in a room of `size`, on a grid of pitch `cell`."""

    def __init__(self, size: tuple[float, float], radius: float, cell: float) -> None:
        self.size, self.radius, self.cell = size, radius, cell
        self._xs = np.arange(ceil(size[0] / cell) + 1)[None, :] * cell
        self._ys = np.arange(ceil(size[1] / cell) + 1)[:, None] * cell
        self._row = self._xs.size
        # Cells along the walls are never free, so a fill cannot spill from one row into the next.
        self._room = _bits(
            (np.minimum(self._xs, size[0] - self._xs) >= radius)
            & (np.minimum(self._ys, size[1] - self._ys) >= radius)
        )
        self._shadows: dict[tuple[float, ...], int] = {}

    def reachable(self, x: float, y: float, obstacles: Iterable[Rect]) -> int:
        """The cells that the disc can get to from (x, y), and their neighbours; see `includes`."""
        free = self._room
        for rect in obstacles:
            free &= ~self._shadow(rect)
        reached = self._spread(1 << self._index(x, y))
        while (wider := reached | self._spread(reached) & free) != reached:
            reached = wider
        return self._spread(reached)

    def includes(self, cells: int, x: float, y: float) -> bool:
        """Whether a point lies in a set of cells."""
        return (
            0 < x < self.size[0] and 0 < y < self.size[1] and bool(cells >> self._index(x, y) & 1)
        )

    def _index(self, x: float, y: float) -> int:
        return round(y / self.cell) * self._row + round(x / self.cell)

    def _spread(self, cells: int) -> int:
        cells |= cells << 1 | cells >> 1
        return cells | cells << self._row | cells >> self._row

    def _shadow(self, rect: Rect) -> int:
        """The cells where the disc touches `rect`."""
        key = (*rect.pose, rect.half_width, rect.half_height)
        if key not in self._shadows:
            dx, dy = self._xs - rect.x, self._ys - rect.y
            along = np.maximum(np.abs(rect.cos * dx + rect.sin * dy) - rect.half_width, 0)
            across = np.maximum(np.abs(rect.cos * dy - rect.sin * dx) - rect.half_height, 0)
            self._shadows[key] = _bits(along * along + across * across < self.radius**2)
        return self._shadows[key]


def _bits(mask: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")
