"""Search for strokes of a hook that bring one block, among others, to the near wall.

The hook keeps its heading: shaft pointing up the room, tooth to the right. Block 0 is the target.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from math import cos, inf, sin
from typing import NamedTuple

from ..planar.overhead import Box
from ..planar.shapes import Rect
from .shunting import Layout, Stroke, Yard, room_ahead
from .slider import Vector

SLANT = 0.55  # Radians. Friction keeps a block from sliding along the tooth up to 0.79.
PULLS = ((0.0, -1.0), (-sin(SLANT), -cos(SLANT)), (sin(SLANT), -cos(SLANT)))
SHIFTS = ((0.0, 1.0), (-1.0, 0.0), (1.0, 0.0))

BERTH = 0.05  # Metres by which the hook clears the target on its way round.
COVER = 0.1  # Metres by which the tooth must reach past the target's centre to pull it.
LENGTHS = (0.25, 0.6)  # Metres, of the strokes that aim at nothing in particular.
MARGIN = 0.35  # Metres between the target and an outer wall that leave room for the hook.
SHORTEST = 0.03  # Metres.
CELL = 0.12  # Metres. Layouts that differ by less are taken to be the same.

# Costs are in metres of the hook's travel.
STROKE_COST = 0.15  # Each stroke is a chance for the model to be wrong.
DETOUR_COST = 1.5  # Of getting to the other side of a block.
PULL_COST = 3.0  # Of getting round the target and pulling it, from a sweep.
STRANDED_COST = 10.0  # For each metre by which the target is too near a wall.
GREED = 3.0  # Weight of the guess at what remains, against the travel so far.


class Plan(NamedTuple):
    """Strokes of the hook."""

    gain: float
    """By how much they cut the guess at what remains. Infinite if they finish the task."""
    layouts: list[Layout]
    """What each leads to."""


class Rake:
    """A hook, given as its shaft, its tooth and any other parts, with its origin within `reach`."""

    def __init__(
        self, rooms: Sequence[Box], reach: Box, hook: Sequence[Rect], blocks: Sequence[Rect]
    ) -> None:
        self.yard, self.reach, self.tooth = Yard(rooms, hook, blocks), reach, hook[1]
        self.room = max(rooms, key=lambda room: room.top)
        self.head = Box(*self.tooth.bounds())
        self.tip = self.tooth.pose.point(-self.tooth.half_width, self.tooth.half_height)
        """The inner corner of the tooth's free end."""

    def search(self, start: Layout, limit: int) -> Plan:
        """A whole plan, or else the most promising start of one that `limit` expansions find."""
        order = count()
        queue: list[tuple[float, int, float, list[Layout]]] = [(0.0, next(order), 0.0, [start])]
        seen: set[tuple[int, ...]] = set()
        least, best = self.remaining(start) - STROKE_COST, [start]
        while queue and len(seen) < limit:
            _, _, cost, path = heappop(queue)
            layout = path[-1]
            cell = tuple(round(v / CELL) for point in (layout.tool, *layout.blocks) for v in point)
            if cell in seen:
                continue
            seen.add(cell)
            over = self.is_over(layout) and not self.bare(layout)
            for way in (*(PULLS if over else PULLS[:1]), *SHIFTS):
                stroke = self.yard.stroke(layout, way)
                reach = room_ahead(self.reach, layout.tool, way)
                room = min(reach, *stroke.stops)
                if over and way in PULLS and stroke.stops[0] <= room and self.lands(layout, way):
                    return Plan(inf, [*path[1:], stroke.after(layout, reach)])
                for length in self.lengths(layout, stroke, room):
                    longer = [*path, stroke.after(layout, length)]
                    if self.stranded(longer[-1]) > self.stranded(layout) + SHORTEST:
                        continue
                    spent, left = cost + length + STROKE_COST, self.remaining(longer[-1])
                    if left < least:
                        least, best = left, longer
                    heappush(queue, (spent + GREED * left, next(order), spent, longer))
        return Plan(self.remaining(start) - self.remaining(best[-1]), best[1:])

    def lengths(self, layout: Layout, stroke: Stroke, room: float) -> Iterator[float]:
        """How far to take a stroke that has `room` metres before it jams or the reach ends."""
        beside, above, below = self.way_round(layout)
        sign, rise = round(stroke.way[0]), stroke.way[1]
        if rise:
            aims = [above / rise, below / rise]
        else:
            lane = self.box(layout, 0)
            sweeps = [
                stroke.gaps[index] + _clearing(box, lane, sign) + 2 * BERTH
                for index, box in self.blockers(layout)
            ]
            aims = [sign * beside, stroke.gaps[0] - BERTH / 2, max(sweeps, default=0.0)]
        for length in (*aims, *LENGTHS):
            if SHORTEST < length < room:
                yield length
        if room > SHORTEST:
            yield room

    def remaining(self, layout: Layout) -> float:
        """A guess at the cost of the strokes still to make."""
        target = self.box(layout, 0)
        beside, above, below = self.way_round(layout)
        total = STRANDED_COST * self.stranded(layout)
        blockers = [box for _, box in self.blockers(layout)]
        if blockers and not any(self.is_open(layout, way) for way in PULLS[1:]):
            total += PULL_COST + min(self.sweep(layout, blockers, sign) for sign in (-1, 1))
            total += STRANDED_COST * max(self.reach.bottom - layout.tool[1] - below, 0)
            if below < -BERTH:
                total += -below + (2 * max(-beside, 0) if self.is_left(layout) else 0)
            return total
        total += target.bottom - self.room.bottom
        if self.is_over(layout):
            return total + self.bare(layout)
        return total + abs(beside) + abs(above) + (target.right - target.left) / 2 + 2 * COVER

    def is_open(self, layout: Layout, way: Vector) -> bool:
        """Whether the target could slide along `way` to the near wall, and meet nothing."""
        length = room_ahead(self.yard.ranges[0], layout.blocks[0], way)
        others = range(1, len(layout.blocks))
        return self.lands(layout, way) and all(
            self.yard.gap(layout, 0, other, way) > length for other in others
        )

    def lands(self, layout: Layout, way: Vector) -> bool:
        """Whether the wall that lies along `way` from the target is the near one."""
        (x, y), (left, bottom, right, _) = layout.blocks[0], self.yard.ranges[0]
        return left - SHORTEST < x + (bottom - y) * way[0] / way[1] < right + SHORTEST

    def is_left(self, layout: Layout) -> bool:
        """Whether the hook's bend is left of the target's centre."""
        return layout.tool[0] + self.head.left < layout.blocks[0][0]

    def is_over(self, layout: Layout) -> bool:
        """Whether the tooth is above the target, or can get there by moving right."""
        return self.is_left(layout) and self.way_round(layout)[1] < 1.5 * BERTH

    def stranded(self, layout: Layout) -> float:
        """By how many metres the target is too near a wall to be got at with ease."""
        target, room = self.box(layout, 0), self.room
        gaps = target.left - room.left, room.right - target.right, room.top - target.top
        return sum(max(MARGIN - gap, 0.0) for gap in gaps)

    def sweep(self, layout: Layout, blockers: Sequence[Box], sign: int) -> float:
        """A guess at the cost of sweeping `blockers` from under the target, left or right."""
        (x, y), lane, room = layout.tool, self.box(layout, 0), self.room
        total = -inf
        for box in blockers:
            length = _clearing(box, lane, sign)
            approach = sign * (box[1 - sign] - x - self.head.left)
            cost = length + abs(approach) + max(box.bottom + BERTH - y - self.head.top, 0)
            if approach < -(box.right - box.left) / 2:
                cost += DETOUR_COST
            if length > sign * (room[1 + sign] - box[1 + sign]):
                cost += 2 * DETOUR_COST
            total = max(total, cost)
        return total + STROKE_COST * len(blockers)

    def way_round(self, layout: Layout) -> tuple[float, float, float]:
        """The motions that put the tooth left of the target (x), above it and below it (y)."""
        (x, y), target = layout.tool, self.box(layout, 0)
        return (
            target.left - BERTH - x - self.tip[0],
            target.top + BERTH - y - self.tip[1],
            target.bottom - BERTH / 2 - y - self.head.top,
        )

    def bare(self, layout: Layout) -> float:
        """How far the tooth is, along itself, from reaching well past the target's centre."""
        (x, y), (block_x, block_y), tooth = layout.tool, layout.blocks[0], self.tooth
        along = (block_x - x - tooth.x) * tooth.cos + (block_y - y - tooth.y) * tooth.sin
        return max(abs(along) - tooth.half_width + COVER, 0.0)

    def blockers(self, layout: Layout) -> Iterator[tuple[int, Box]]:
        """The blocks between the target and the near wall."""
        (x, y), extents = layout.blocks[0], self.yard.extents
        for index, (other_x, other_y) in enumerate(layout.blocks):
            if (
                self.room.bottom < other_y < y
                and abs(other_x - x) < extents[0][0] + extents[index][0] - SHORTEST / 2
            ):
                yield index, self.box(layout, index)

    def box(self, layout: Layout, index: int) -> Box:
        """The bounds of a block."""
        at: Vector = layout.blocks[index]
        width, height = self.yard.extents[index]
        return Box(at[0] - width, at[1] - height, at[0] + width, at[1] + height)


def _clearing(box: Box, lane: Box, sign: int) -> float:
    """How far `box` must go along x, in the direction of `sign`, to leave the width of `lane`."""
    return lane.right - box.left if sign > 0 else box.right - lane.left
