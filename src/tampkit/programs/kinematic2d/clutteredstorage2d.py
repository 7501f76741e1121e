"""ClutteredStorage2D: stack the loose blocks flat in columns, from the back of the shelf forward.

The blocks that start on the shelf lie across its mouth, one to a column. One is pushed to the back
only when no column has room left in front.
"""

from collections.abc import Iterator
from math import pi
from typing import NamedTuple

from ..toolbox.joints import Point
from ..toolbox.planar.carrying import CarryProgram, Transfer, contact, placing
from ..toolbox.planar.robot import hand, reaching
from ..toolbox.planar.scene import read_rect, read_rects
from ..toolbox.planar.shapes import Pose, Rect
from ..toolbox.planar.world import World
from ..toolbox.program import Steps
from ..toolbox.search import direct_path, shorten

GAP = 1e-3  # Metres between stacked blocks, and from a block to the shelf's back or mouth.
DOORSTEP = 0.03  # Metres outside the mouth at which a block or the gripper is lined up.
ARMS = (0.2, 0.35, 0.5, 0.65, 0.8)
OFFSETS = (0.0, -0.06, 0.06)  # Off-centre grasps keep the base clear of the room's side walls.
SLANTS = (0.0, -0.3, 0.3, -0.7, 0.7)  # Radians from square-on, in order of preference.
TRIES = 4  # Pairs of grasp and placement that are searched before trying another block.
SAMPLES = 150


class Column(NamedTuple):
    """A strip of the shelf one block wide: its centre, and its blocks from the front back."""

    x: float
    blocks: list[Rect]
    free_depth: float


class Shelf:
    """The shelf and all the blocks, as one observation shows them."""

    def __init__(self, wall: Rect, inside: Rect, blocks: list[Rect]) -> None:
        left, self.mouth, right, self.back = inside.bounds()
        wall_left, _, wall_right, _ = wall.bounds()
        depth = self.back - self.mouth
        self.blocks = blocks
        self.loose = [block for block in blocks if not inside.contains(block)]
        self.sides = [
            Rect.from_corner(wall_left, self.mouth, 0.0, left - wall_left, depth),
            Rect.from_corner(right, self.mouth, 0.0, wall_right - right, depth),
        ]
        self.thickness = 2 * blocks[0].half_height
        self.pitch = self.thickness + GAP
        # The shelf starts with just under half of the blocks, side by side.
        count = max(len(blocks) // 2, 1)
        width = (right - left) / count
        stored = sorted(filter(inside.contains, blocks), key=lambda block: block.y)
        self.columns = []
        for x in (left + (index + 0.5) * width for index in range(count)):
            stack = [block for block in stored if abs(block.x - x) < width / 2]
            front = stack[0].bounds()[1] if stack else self.back
            self.columns.append(Column(x, stack, front - self.mouth - GAP))

    def obstacles(self, without: Rect | None = None) -> list[Rect]:
        """The shelf's sides and the blocks."""
        return [*self.sides, *(block for block in self.blocks if block is not without)]

    def room(self, column: Column) -> int:
        """How many more blocks fit in front."""
        return max(int(column.free_depth / self.pitch), 0)

    def room_once_pushed(self, column: Column) -> int:
        """The same after pushing its block to the back, which only a lone block can be."""
        if len(column.blocks) != 1:
            return self.room(column)
        return int((self.back - self.mouth - GAP) / self.pitch) - 1

    def slots(self) -> list[tuple[float, float]]:
        """Where the next block's centre may go, leaving room in the end for all the others."""
        spare = sum(map(self.room_once_pushed, self.columns)) - len(self.loose)
        slots = []
        for column in self.columns:
            room = self.room(column)
            if room and self.room_once_pushed(column) - room <= spare:
                # Going no deeper than the blocks still to come require saves steps.
                depth = min(column.free_depth, len(self.loose) * self.pitch + GAP)
                slots.append((column.x, self.mouth + depth - self.thickness / 2))
        return slots


class GeneratedApproach(CarryProgram):
    """Put every block inside the shelf."""

    size = (5.0, 3.0)

    def plan(self) -> Steps:
        """Store the nearest loose block, making room first if there is none."""
        while (shelf := self.look()).loose:
            transfer = next(self.store(shelf), None) or next(self.make_room(shelf), None)
            if transfer is None or not (yield from self.transfer(transfer)):
                return

    def look(self) -> Shelf:
        """The latest observation."""
        wall, inside = read_rect(self.state, "shelf"), read_rect(self.state, "shelf", "1")
        return Shelf(wall, inside, read_rects(self.state, "block"))

    def store(self, shelf: Shelf) -> Iterator[Transfer]:
        """Ways to bring a loose block to the slots nearest to it, the quickest first."""
        slots = shelf.slots()
        if not slots:
            return
        x, y, _, _ = self.config
        blocks = sorted(shelf.loose, key=lambda block: max(abs(block.x - x), abs(block.y - y)))
        for slant in SLANTS:
            for block in blocks:
                nearest = sorted(slots, key=lambda slot: abs(slot[0] - block.x))[:2]
                yield from self.moves(shelf, block, nearest, slant)

    def make_room(self, shelf: Shelf) -> Iterator[Transfer]:
        """Ways to push a lone block to the back of its column, the handiest column first."""
        columns = [c for c in shelf.columns if shelf.room_once_pushed(c) > shelf.room(c)]
        # The robot goes to the column once, and there and back for each loose block.
        errands = [self.config.x, *(block.x for block in shelf.loose for _ in range(2))]
        columns.sort(key=lambda column: sum(abs(column.x - x) for x in errands))
        back = shelf.back - GAP - shelf.thickness / 2
        for slant in SLANTS:
            for column in columns:
                yield from self.moves(shelf, column.blocks[0], [(column.x, back)], slant)

    def moves(
        self, shelf: Shelf, block: Rect, slots: list[tuple[float, float]], slant: float
    ) -> Iterator[Transfer]:
        """Ways to take `block` by a long side and lay it flat in one of `slots`."""
        others, here = shelf.obstacles(without=block), self.config
        options = []
        for side in (0.0, pi):
            heading = block.theta + side + pi / 2 + slant
            hands = [contact(self.robot, block, heading, offset) for offset in OFFSETS]
            for grasp in self.grasps(block, others, hands, ARMS):
                world = self.loaded(grasp, block, others)
                fetch = self.space.distance(here, grasp)
                for place in (
                    placing(world.held[0], Pose(*slot, side), arm) for slot in slots for arm in ARMS
                ):
                    options.append((fetch + self.space.distance(grasp, place), grasp, place, world))
        options.sort(key=lambda option: option[0])
        feasible = (option for option in options if option[3].free(option[2]))
        empty_handed = self.world(shelf.obstacles())
        for _, (_, grasp, place, world) in zip(range(TRIES), feasible, strict=False):
            carry = self.travel(shelf, world, grasp, place)
            approach = None if carry is None else self.travel(shelf, empty_handed, here, grasp)
            if carry is not None and approach is not None:
                yield Transfer(approach, carry)

    def travel(self, shelf: Shelf, world: World, start: Point, end: Point) -> list[Point] | None:
        """A path that leaves and enters the shelf square-on, which sampling is slow to find."""
        space, free = self.space, world.free
        if (path := direct_path(space, free, start, end)) is not None:
            return path
        outside, lined_up = self.doorstep(shelf, world, start), self.doorstep(shelf, world, end)
        leave = direct_path(space, free, start, outside)
        enter = direct_path(space, free, lined_up, end)
        samples = SAMPLES * (1 + self.attempt)
        if leave is None or enter is None or not free(lined_up):
            return self.route(world, [end], start, samples) if self.attempt else None
        cross = self.route(world, [lined_up], outside, samples)
        if cross is None:
            return None
        return shorten(space, free, start, leave + cross + enter, self.rng)

    def doorstep(self, shelf: Shelf, world: World, config: Point) -> Point:
        """`config` with the hand drawn straight out of the shelf, by the arm as far as possible."""
        parts = [self.robot.gripper(config), *(part.placed(hand(config)) for part in world.held)]
        depth = max(part.bounds()[3] for part in parts) - shelf.mouth + DOORSTEP
        if depth <= 0:
            return config
        x, y, theta = hand(config)
        return reaching(Pose(x, y - depth, theta), max(config[3] - depth, self.robot.radius))
