"""What a tool does to loose rectangles when it moves straight, if nothing turns or slips.

Whatever it meets then moves with it, and so does whatever that meets. Real blocks also turn and
slip aside, so they seldom jam sooner than this model says, and often later.
"""

from collections.abc import Sequence
from itertools import combinations
from math import inf
from typing import NamedTuple, TypeAlias

from ..planar.overhead import Box
from ..planar.shapes import Rect
from .slider import Vector

GRAZE = 0.012  # Metres of overlap that count as passing by, since contacts are slightly soft.

Slabs: TypeAlias = list[tuple[float, float, float]]
"""Two shapes overlap when their centres are, along each unit vector (x, y), nearer than a width."""


class Layout(NamedTuple):
    """Where the tool's origin and the centre of each block are."""

    tool: Vector
    blocks: tuple[Vector, ...]


class Stroke(NamedTuple):
    """A motion of the tool along the unit vector `way`."""

    way: Vector
    gaps: list[float]
    """How far the tool moves before each block does, metres."""
    stops: list[float]
    """How far it moves before each block is against a wall."""

    def after(self, layout: Layout, length: float) -> Layout:
        """The layout once the tool has gone `length` metres."""
        (x, y), (dx, dy) = layout.tool, self.way
        blocks = [
            (at[0] + dx * (length - gap), at[1] + dy * (length - gap)) if gap < length else at
            for at, gap in zip(layout.blocks, self.gaps, strict=True)
        ]
        return Layout((x + dx * length, y + dy * length), tuple(blocks))


class Yard:
    """Blocks, each in one of some walled `rooms`, and a tool that passes over the walls.

    The parts of the tool are given from its origin, along the axes of the rooms.
    """

    def __init__(self, rooms: Sequence[Box], tool: Sequence[Rect], blocks: Sequence[Rect]) -> None:
        self.tool, self.blocks = tool, blocks
        self.extents = [(half_span(block, 1, 0), half_span(block, 0, 1)) for block in blocks]
        self.ranges: list[Box] = []
        """Where the centre of each block can go."""
        for block, (width, height) in zip(blocks, self.extents, strict=True):
            left, bottom, right, top = min(rooms, key=lambda r: abs(r.bottom + r.top - 2 * block.y))
            self.ranges.append(Box(left + width, bottom + height, right - width, top - height))
        self._tool_slabs = [[_slabs(part, block) for part in tool] for block in blocks]
        self._slabs = [[_slabs(first, second) for second in blocks] for first in blocks]

    def stroke(self, layout: Layout, way: Vector) -> Stroke:
        """How the blocks answer a motion of the tool."""
        (x, y), blocks = layout
        gaps = [
            min(
                _gap(slabs, bx - x - part.x, by - y - part.y, way)
                for part, slabs in zip(self.tool, row, strict=True)
            )
            for (bx, by), row in zip(blocks, self._tool_slabs, strict=True)
        ]
        waiting = list(range(len(blocks)))
        stops = [inf] * len(blocks)
        while waiting and gaps[first := min(waiting, key=gaps.__getitem__)] < inf:
            waiting.remove(first)
            stops[first] = gaps[first] + room_ahead(self.ranges[first], blocks[first], way)
            for other in waiting:
                gaps[other] = min(gaps[other], gaps[first] + self.gap(layout, first, other, way))
        return Stroke(way, gaps, stops)

    def gap(self, layout: Layout, first: int, other: int, way: Vector) -> float:
        """How far one block moves before it meets another. Infinite if it never does."""
        at, to = layout.blocks[first], layout.blocks[other]
        return _gap(self._slabs[first][other], to[0] - at[0], to[1] - at[1], way)


def room_ahead(box: Box, at: Vector, way: Vector) -> float:
    """How far a point in a box can go along a unit vector."""
    (x, y), (dx, dy) = at, way
    across = ((box.right if dx > 0 else box.left) - x) / dx if dx else inf
    along = ((box.top if dy > 0 else box.bottom) - y) / dy if dy else inf
    return max(min(across, along), 0.0)


def half_span(rect: Rect, x: float, y: float) -> float:
    """How far a rectangle reaches from its centre along the unit vector (x, y)."""
    along, across = x * rect.cos + y * rect.sin, y * rect.cos - x * rect.sin
    return abs(along) * rect.half_width + abs(across) * rect.half_height


def squeezed(blocks: Sequence[Rect], others: Sequence[Rect], depth: float) -> bool:
    """Whether a block is pressed more than `depth` into another, or into one of `others`."""
    return any(a.overlaps(b, -depth) for a, b in combinations(blocks, 2)) or any(
        block.overlaps(other, -depth) for block in blocks for other in others
    )


def _slabs(first: Rect, second: Rect) -> Slabs:
    normals = [n for r in (first, second) for n in ((r.cos, r.sin), (-r.sin, r.cos))]
    return [(x, y, half_span(first, x, y) + half_span(second, x, y) - GRAZE) for x, y in normals]


def _gap(slabs: Slabs, dx: float, dy: float, way: Vector) -> float:
    """How far a shape moves before it pushes one whose centre is at (dx, dy) from its own."""
    enter, leave = -inf, inf
    way_x, way_y = way
    for x, y, width in slabs:
        offset, rate = x * dx + y * dy, x * way_x + y * way_y
        if -1e-9 < rate < 1e-9:
            if abs(offset) >= width:
                return inf
            continue
        middle, half = offset / rate, width / abs(rate)
        if middle - half > enter:
            enter = middle - half
        if middle + half < leave:
            leave = middle + half
        if enter >= leave or leave < 0:
            return inf
    return max(enter, 0.0) if enter + leave > 0 else inf
