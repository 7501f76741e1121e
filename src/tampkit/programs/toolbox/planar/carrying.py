"""Picking a rectangle up by suction and putting it down somewhere else."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..joints import Point
from ..program import Attempt
from .motion import SceneProgram
from .robot import Robot, in_hand, reaching
from .shapes import Pose, Rect
from .world import World


def contact(robot: Robot, rect: Rect, heading: float, offset: float = 0.0) -> Pose:
    """The hand that has slid along `heading` until its suction, but not its gripper, meets `rect`.

    It aims `offset` metres to the left of the centre, which must not be a miss.
    """
    aim = Pose(*Pose(rect.x, rect.y, heading).point(0.0, offset), heading)
    corners = rect.placed(aim.inverse()).corners()
    half = robot.gripper_height / 2
    # The first point met is a corner in the gripper's lane, or where a side crosses into the lane.
    depths = [x for x, y in corners if abs(y) <= half]
    for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
        for edge in (-half, half):
            if (y0 < edge) != (y1 < edge):
                depths.append(x0 + (x1 - x0) * (edge - y0) / (y1 - y0))
    return Pose(*aim.point(min(depths) - robot.standoff, 0.0), heading)


def placing(held: Rect, pose: Pose, arm: float) -> Point:
    """The configuration that brings `held`, given in the frame of the hand, to `pose`."""
    return reaching(pose.compose(held.pose.inverse()), arm)


class Transfer(NamedTuple):
    """A path to an object with the hand empty, and a path onward with the object held."""

    approach: list[Point]
    carry: list[Point]


class CarryProgram(SceneProgram):
    """A program that moves rectangles about, one at a time."""

    def grasps(
        self, rect: Rect, others: list[Rect], hands: Iterable[Pose], arms: Sequence[float]
    ) -> list[Point]:
        """The free configurations, with these hands and arms, whose suction takes only `rect`."""
        world = self.world([rect, *others])
        configs = (reaching(pose, arm) for pose in hands for arm in arms)
        return [
            config
            for config in filter(world.free, configs)
            if not any(map(self.robot.suction(config).grown(world.margin).overlaps, others))
        ]

    def loaded(self, grasp: Point, rect: Rect, others: list[Rect]) -> World:
        """The world once `rect`, which is its `held[0]`, has been taken at `grasp`.

        The suction patch counts as part of the load, since it would pick up whatever it brushed.
        """
        load = (rect, self.robot.suction(grasp))
        return self.world(others, held=[in_hand(grasp, part) for part in load])

    def transfer(self, transfer: Transfer) -> Attempt:
        """Fetch, carry and release. If a step is refused, let go on the spot and give False."""
        if not (yield from self.follow(transfer.approach, then=True)):
            return False
        if (yield from self.follow(transfer.carry, vacuum=True, then=False)):
            return True
        yield from self.follow([], then=False)
        return False
