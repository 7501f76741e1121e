"""Obstruction2D: set aside whatever is in the way, then put the block on the target surface.

The robot works from above with its arm out. It chooses the grasp and the place that the fewest
objects obstruct, and parks those on the table, clear of every move that is waiting for them.
If the table is full, it stacks them.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import isclose, pi, sqrt
from typing import NamedTuple

from ..toolbox.joints import Point
from ..toolbox.planar.motion import SceneProgram
from ..toolbox.planar.overhead import CLEARANCE, Box, fly_over, humps, obstructs, outline
from ..toolbox.planar.robot import Config
from ..toolbox.planar.scene import read_rect
from ..toolbox.program import Attempt, Steps, names

BLOCK = "target_block"
DOWN = -pi / 2
LEAN = pi / 4  # Enough to reach a narrow object that stands against a wall.
GAP = 0.002  # Metres left under and beside an object that is put down.
OVERLAP = 0.005  # Metres of the suction patch that must be over the object.
GRASPS = (0.5, 0.0, 1.0)  # Where to grasp, as fractions of the way across the object.


class Grasp(NamedTuple):
    """A way to take hold of an object."""

    config: Config
    parts: list[Box]
    """The robot's outline and then the object, from the base's centre."""
    blockers: set[str]


class Move(NamedTuple):
    """Carry an object from one configuration of the robot to another."""

    name: str
    grasp: Grasp
    place: Config
    blockers: set[str]

    def footprint(self) -> list[Box]:
        """The room taken up at both ends."""
        ends = self.grasp.config, self.place
        return [part.moved(end.x, end.y) for end in ends for part in self.grasp.parts]


class GeneratedApproach(SceneProgram):
    """Pick and place from above."""

    size = ((1 + sqrt(5)) / 2, 1.0)

    def begin(self) -> None:
        super().begin()
        self.surface = self.box("target_surface")
        self.upright = outline(self.robot, DOWN, self.robot.arm_length)

    def plan(self) -> Steps:
        """Make the first move that nothing obstructs, until that is the block's own."""
        self.boxes = {name: self.box(name) for name in [BLOCK, *names(self.state, "obstruction")]}
        while (move := self.next_move()) and (yield from self.carry(move)):
            self.boxes[move.name] = self.box(move.name)

    def next_move(self) -> Move | None:
        """Work back from the goal, through what obstructs each move, to one that is clear."""
        move = min(self.deliveries(), key=self.effort, default=None)
        reserved: list[Box] = []
        waiting: set[str] = set()
        while move and move.blockers:
            reserved += move.footprint()
            tallest = max(sorted(move.blockers), key=lambda name: self.boxes[name].top)
            waiting.add(tallest)
            options = [m for m in self.parkings(tallest, reserved) if not m.blockers & waiting]
            if not options:
                options = [m for m in self.stackings(tallest, reserved) if not m.blockers & waiting]
            move = min(options, key=self.effort, default=None)
        return move

    def carry(self, move: Move) -> Attempt:
        """Fetch the object, and let go of it in its new place."""
        start, parts = move.grasp.config, move.grasp.parts
        path: list[Point] | None
        if isclose(self.config.theta, start.theta, abs_tol=1e-4):
            bare = parts[:-2]  # With the vacuum off, there is neither suction patch nor load.
            path = self.flight(bare, list(self.boxes.values()), start)
        else:  # The outline changes as the robot turns, so this takes a search.
            world = self.world(read_rect(self.state, name) for name in self.boxes)
            path = self.route(world, [start])
        if path is None or not (yield from self.follow(path, then=True)):
            return False
        path = self.flight(parts, self.others(move.name), move.place)
        return (yield from self.follow(path, vacuum=True, then=False))

    def flight(self, parts: list[Box], obstacles: list[Box], goal: Config) -> list[Point]:
        """A path over `obstacles` for a robot made of `parts`."""
        here = self.config
        terrain = humps(parts, obstacles, above=min(here.y, goal.y))
        return fly_over(terrain, here, goal, self.space.speed[0])

    def effort(self, move: Move) -> tuple[int, float]:
        """Objects to move first, and then metres to travel."""
        pick = move.grasp.config.x
        return len(move.blockers), abs(pick - self.config.x) + abs(move.place.x - pick)

    def deliveries(self) -> Iterator[Move]:
        """Ways to put the block at either end of the surface."""
        for grasp in self.grasps(BLOCK):
            load = grasp.parts[-1]
            low, high = self.span(grasp.parts)
            low = max(low, self.surface.left - load.left + CLEARANCE)
            high = min(high, self.surface.right - load.right - CLEARANCE)
            for x in (low, high) if low <= high else ():
                place = grasp.config._replace(x=x, y=self.surface.top + GAP - load.bottom)
                blockers = grasp.blockers | self.blockers(BLOCK, grasp.parts, place)
                yield Move(BLOCK, grasp, place, blockers)

    def parkings(self, name: str, reserved: Sequence[Box]) -> Iterator[Move]:
        """Ways to put an object on a free stretch of the table that is not `reserved`."""
        for grasp in self.grasps(name):
            load = grasp.parts[-1]
            y = self.surface.top + GAP - load.bottom
            taken = [hump[:2] for hump in humps(grasp.parts, self.others(name), above=y)]
            taken += [
                (box.left - load.right, box.right - load.left)
                for box in reserved
                if box.bottom < y + load.top + GAP
            ]
            taken = [(left - GAP, right + GAP) for left, right in taken]
            low, high = self.span(grasp.parts)
            for x in sorted(chain(*taken), key=lambda x: abs(x - grasp.config.x)):
                if low <= x <= high and not any(left < x < right for left, right in taken):
                    yield Move(name, grasp, grasp.config._replace(x=x, y=y), grasp.blockers)
                    break

    def stackings(self, name: str, reserved: Sequence[Box]) -> Iterator[Move]:
        """Ways to put an object on the lowest obstruction that can take it, on a full table."""
        supports = [box for other, box in self.boxes.items() if other not in (name, BLOCK)]
        for grasp in self.grasps(name):
            load = grasp.parts[-1]
            low, high = self.span(grasp.parts)
            for support in sorted(supports, key=lambda box: box.top):
                x = (support.left + support.right - load.left - load.right) / 2
                place = grasp.config._replace(x=x, y=support.top + GAP - load.bottom)
                pile = [support, load.moved(place.x, place.y)]
                if (
                    low <= x <= high
                    and not self.blockers(name, grasp.parts, place)
                    and not any(obstructs(box, reserved, (0.0, 0.0)) for box in pile)
                ):
                    yield Move(name, grasp, place, grasp.blockers)
                    break

    def grasps(self, name: str) -> Iterator[Grasp]:
        """Grasps of an object's top: upright, or leaning toward a wall that rules those out."""
        box, arm = self.boxes[name], self.robot.arm_length
        theta, parts = DOWN, self.upright
        overhang = self.robot.gripper_height / 2 - OVERLAP
        low, high = self.span(parts)
        first, last = max(low, box.left - overhang), min(high, box.right + overhang)
        positions = [first + fraction * (last - first) for fraction in GRASPS]
        if first > last:
            by_right_wall = box.left > high
            theta += LEAN if by_right_wall else -LEAN
            parts = outline(self.robot, theta, arm)
            positions = [self.span(parts)[by_right_wall]]
        y = box.top - parts[-1].bottom - self.robot.gripper_width / 2
        for x in positions:
            config = Config(x, y, theta, arm)
            load = box.moved(-x, -y)
            lid = Box(load.left + GAP, load.top, load.right - GAP, load.top)  # Finds what is on it.
            yield Grasp(config, [*parts, load], self.blockers(name, [*parts, lid], config))

    def blockers(self, name: str, parts: list[Box], config: Config) -> set[str]:
        """The other objects that keep `parts` from coming down to `config`."""
        return {
            other
            for other, box in self.boxes.items()
            if other != name and obstructs(box, parts, config)
        }

    def span(self, parts: list[Box]) -> tuple[float, float]:
        """The least and greatest x of the base that keep `parts` off the walls."""
        lefts, _, rights, _ = zip(*parts, strict=True)
        return CLEARANCE - min(lefts), self.size[0] - CLEARANCE - max(rights)

    def others(self, name: str) -> list[Box]:
        """Every movable object but one."""
        return [box for other, box in self.boxes.items() if other != name]

    def box(self, name: str) -> Box:
        """Where an object is now."""
        return Box(*read_rect(self.state, name).bounds())
