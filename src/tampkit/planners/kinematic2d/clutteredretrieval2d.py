"""ClutteredRetrieval2D: an object is reached along a lane, once all that lies in it is aside."""

from collections.abc import Iterator
from itertools import count
from math import pi, tau

from ...programs.toolbox.planar.carrying import contact
from ...programs.toolbox.planar.scene import read_rect
from ...programs.toolbox.planar.shapes import Pose, Rect
from ...programs.toolbox.program import Steps
from ..operators import Fact, Operator, hand_fact, putting, taking
from .skills import PlanarPlanner

BLOCK = "target_block"
LANES = 8  # Around each object, and around the region.
LANE_LENGTH, LANE_HALF_WIDTH = 0.7, 0.115  # Metres. The base's radius is 0.1.
ASIDE = 0.65  # Metres from the centres of the region, and of the block as it starts.
SHIFT = 0.034  # Of the block from the region's centre; 0.035 would touch its edge.


class GeneratedApproach(PlanarPlanner):
    """Lanes are laid out once, from where the objects start."""

    env = "ClutteredRetrieval2D"
    size = (2.5, 2.5)
    movable = (BLOCK, "obstruction")
    retreat = 0.4

    def begin(self) -> None:
        super().begin()
        self.region = read_rect(self.state, "target_region")
        self.origin = read_rect(self.state, BLOCK)

    def facts(self) -> Iterator[Fact]:
        yield hand_fact(self.held)
        for name, rect in self.rects.items():
            if name != BLOCK:
                yield f"{'aside' if self.is_aside(rect) else 'near'} {name}"

    def goal(self) -> list[Fact]:
        return ["delivered"]

    def operators(self) -> Iterator[Operator]:
        for lane, blockers in self.lanes(self.region, BLOCK):
            yield putting(self.deliver, BLOCK, lane, needs=blockers, adds=["delivered"])
        for lane, blockers in self.lanes(self.origin, BLOCK):
            yield taking(self.pick, BLOCK, lane, needs=blockers)
        for name, rect in self.rects.items():
            if name != BLOCK and not self.is_aside(rect):
                near = f"near {name}"
                yield putting(self.park, name, adds=[f"aside {name}"])
                for lane, blockers in self.lanes(rect, name):
                    yield taking(self.pick, name, lane, needs=[near, *blockers], deletes=[near])

    def is_aside(self, rect: Rect) -> bool:
        """Whether an object is far from both ends of the block's journey."""
        return all(rect.distance(end.x, end.y) > ASIDE for end in (self.origin, self.region))

    def lanes(self, target: Rect, name: str) -> Iterator[tuple[int, list[Fact]]]:
        """The lanes that the base has room in, each with what must be aside to bring `name` by."""
        for lane in range(LANES):
            axis = Pose(target.x, target.y, heading(target, lane))
            base = axis.point(-target.radius - 1.5 * self.robot.radius, 0.0)
            if not self.world([]).free((*base, axis.theta, self.robot.radius)):
                continue
            strip = Rect(-LANE_LENGTH / 2, 0.0, 0.0, LANE_LENGTH / 2, LANE_HALF_WIDTH).placed(axis)
            blockers = [
                other
                for other, rect in self.rects.items()
                if other != name and (strip.overlaps(rect) or target.overlaps(rect))
            ]
            if BLOCK not in blockers:
                yield lane, [f"aside {other}" for other in blockers]

    def pick(self, name: str, lane: int) -> Steps:
        """Take an object from about the direction of a lane."""
        rect = self.rects[name]
        hands = (contact(self.robot, rect, self.about(rect, lane)) for _ in count())
        yield from self.grasp(name, hands, self.any_arm)

    def park(self, name: str) -> Steps:
        """Put the held obstruction anywhere that is aside."""
        uniform, (width, height) = self.rng.uniform, self.size
        poses = (Pose(uniform(0, width), uniform(0, height), uniform(-pi, pi)) for _ in count())
        aside = (pose for pose in poses if self.is_aside(self.rects[name].at(pose)))
        yield from self.release(aside, self.any_arm)

    def deliver(self, name: str, lane: int) -> Steps:
        """Put the block in the region, turned so that the hand comes about along a lane."""
        uniform, twist = self.rng.uniform, self.rects[name].theta - self.config.theta
        turns = (self.about(self.region, lane) + twist - self.region.theta for _ in count())
        square = (round(turn / (pi / 2)) * pi / 2 for turn in turns)
        poses = (Pose(uniform(-SHIFT, SHIFT), uniform(-SHIFT, SHIFT), turn) for turn in square)
        yield from self.release(map(self.region.pose.compose, poses), self.any_arm)

    def about(self, target: Rect, lane: int) -> float:
        """A heading near that of a lane."""
        return self.rng.gauss(heading(target, lane), pi / LANES)


def heading(target: Rect, lane: int) -> float:
    """The direction of travel along a lane, toward its target."""
    return target.theta + tau * lane / LANES
