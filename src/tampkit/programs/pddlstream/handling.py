"""Picking and dropping blocks with the PR2. The hand comes and goes from above."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from math import hypot

from ..toolbox.joints import Point
from ..toolbox.packing import Bounds, Footprint, Spot, put, rectangle
from ..toolbox.program import Attempt, Program, State, Steps, features
from ..toolbox.spatial.poses import (
    Pose,
    from_quaternion,
    inverse,
    rotation_vector,
    upright,
    yaw_of,
)
from ..toolbox.spatial.pr2 import BASE_LINK, PR2
from ..toolbox.spatial.solids import Box
from .room import FLOOR, Reach, Room, reaches
from .sweeps import search, through

CLOSE, OPEN = -1.0, 1.0
HEADROOM = 0.02  # Between a carried block and the tops of the others.
BERTH = 0.56  # From a table's corner, in x and y, the base has room to turn.
BACK_OFF = 0.4  # How much further from the table the arm can be got ready.
ELSEWHERE = 3.0  # A block this far off is on another table.
ARRIVED = 1e-3  # Of a step.
CHOICES, SAMPLES = 3, 150  # Postures tried for a direct way, and then samples for a search.


def read_box(state: State, name: str) -> Box:
    """A block or a surface."""
    row = state[state.get_object_from_name(name)].tolist()
    return Box(from_quaternion(row[:3], row[3:7]), row[-3:])


def footprint(box: Box) -> Footprint:
    """The outline of an upright box, seen from above."""
    x, y = box.pose[:2, 3]
    return put(rectangle(*box.half[:2]), Spot(x, y, yaw_of(box.pose)))


def inside(surface: Box, inset: float) -> Bounds:
    """The part of an axis-aligned surface that is at least `inset` from its edges."""
    low, high = surface.bounds()
    return [*(low[:2] + inset), *(high[:2] - inset)]


class Handler(Program[State]):
    """A program that moves the blocks on one table."""

    table: Box
    walls: Sequence[Box] = ()
    way_out: Sequence[Point] = ()
    """The configuration above the last grasp, until the next motion is complete."""

    @property
    def config(self) -> Point:
        """The base's pose and the arm's joints."""
        return tuple(features(self.state, "robot").values())[:10]

    @property
    def blocks(self) -> dict[str, Box]:
        """Every block by name, held or not."""
        names = (obj.name for obj in self.state if obj.type.name == "block")
        return {name: read_box(self.state, name) for name in names}

    def holds(self, name: str) -> bool:
        """Whether that block is in the gripper."""
        return features(self.state, name)["grasp_active"] > 0.5

    def room(self, without: str = "") -> Room:
        """The room as it is, or as it would be `without` one block."""
        blocks, load = self.blocks, None
        blocks.pop(without, None)
        for name in filter(self.holds, list(blocks)):
            load = blocks.pop(name).placed(inverse(PR2.pose(self.config)))
        x = self.table.pose[0, 3]
        near = [box for box in blocks.values() if abs(box.pose[0, 3] - x) < ELSEWHERE]
        return Room(self.table, [*near, *self.walls], load)

    def rise(self, name: str) -> float:
        """How far to lift a block for it to pass over the others, which are as tall."""
        return 2 * read_box(self.state, name).half[2] + HEADROOM

    def least_turn_first(self, poses: Iterable[Pose]) -> list[Pose]:
        """Poses of the tool, by how far it must turn to take them."""
        now = inverse(PR2.pose(self.config))
        return sorted(poses, key=lambda pose: hypot(*rotation_vector(now @ pose)))

    def pick(self, name: str, options: Iterator[Reach]) -> Attempt:
        """Grasp a block by the first of `options` that there is a way to, unless it is held."""
        if not self.holds(name):
            if features(self.state, "robot")["gripper_opening"] < 0.5:
                yield [0.0] * 10 + [OPEN]
            yield from self.go(self.room(), options, CLOSE)
        return self.holds(name)

    def drop(self, name: str, spots: Iterable[Spot]) -> Attempt:
        """Carry the held block to above one of `spots`, clear of the others, and let it fall."""
        block, room = read_box(self.state, name), self.room()
        height = self.table.bounds()[1][2] + block.half[2] + self.rise(name)
        hand = inverse(block.pose) @ PR2.pose(self.config)
        targets = [upright((x, y, height), yaw) @ hand for x, y, yaw in spots]
        options = reaches(room, self.least_turn_first(targets), 0, self.config)
        yield from self.go(room, options, OPEN)
        return not self.holds(name)

    def go(self, room: Room, options: Iterator[Reach], command: float) -> Steps:
        """Move to one of `options`, and work the gripper in the step that arrives."""
        if not (found := self.route(room, options)):
            return
        (at, above), path = found
        for point in path[:-1]:
            yield [*room.space.difference(self.config, point), 0.0]
            if room.space.distance(self.config, point) > ARRIVED:
                return
        yield [*room.space.difference(self.config, at), command]
        self.way_out = [above] if above != at else []

    def route(self, room: Room, options: Iterator[Reach]) -> tuple[Reach, list[Point]] | None:
        """Go straight or by a waypoint to one of the first few options; failing that, search."""
        leave, tried = [self.config, *self.way_out], []
        for reach in islice(options, CHOICES * (1 + self.attempt)):
            arrive = list(dict.fromkeys([reach.above, reach.at]))
            for via in ([], *([point] for point in self.waypoints(reach.above))):
                if (path := through(room, [*leave, *via, *arrive])) is not None:
                    return reach, path
            tried.append(reach)
        for reach in tried:
            if (path := search(room, leave[-1], reach.above, self.rng, SAMPLES)) is not None:
                line = room.space.line
                return reach, line(leave[0], leave[-1]) + path + line(reach.above, reach.at)
        return None

    def waypoints(self, goal: Point) -> list[Point]:
        """Poses with the heading and arm of `goal`: further from the table, or off its corners."""
        (left, bottom, right, top), (x, y, *rest) = inside(self.table, -BERTH), goal
        outward = -BACK_OFF * PR2.frames(goal)[BASE_LINK, :2, 1]  # The table is on the left.
        corners = [each for each in product((left, right), (bottom, top)) if abs(each[0]) <= FLOOR]
        corners.sort(key=lambda at: hypot(at[0] - x, at[1] - y))
        return [(*at, *rest) for at in [(x + outward[0], y + outward[1]), *corners[:2]]]
