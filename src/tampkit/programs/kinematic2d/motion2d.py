"""Motion2D: pull a string tight through the gaps in the walls, and run along it."""

from itertools import pairwise
from math import ceil, copysign, inf, pi, tan

from ..toolbox.joints import Point
from ..toolbox.planar.gates import Gate, pace, taut_string
from ..toolbox.planar.motion import SceneProgram
from ..toolbox.planar.scene import read_rect, read_rects
from ..toolbox.planar.shapes import Rect
from ..toolbox.program import Steps

INSET = 1e-4  # Metres kept from walls, and gone past the edge of the target region.
# Corners are rounded along an octagon. Diagonal motion is as fast as straight, so it costs nothing.
CHAMFER = tan(pi / 8)
DETOUR_SAMPLES = 3000


class GeneratedApproach(SceneProgram):
    """Reach the target region, beyond a row of walls with one gap each."""

    size = (2.5, 2.5)

    def plan(self) -> Steps:
        """Take the shortest way through the gaps; if a step is refused, search for another."""
        obstacles = read_rects(self.state, "obstacle")
        target = read_rect(self.state, "target_region").grown(-INSET)
        if not (yield from self.follow(self.shortest_way(obstacles, target))):
            yield from self.follow(self.detour(obstacles, target))

    def shortest_way(self, obstacles: list[Rect], target: Rect) -> list[Point]:
        """Run along the taut string, turning the gripper level so that it clears narrow gaps.

        Between walls too close together to turn in, it points up or down instead.
        """
        x, y, theta, arm = self.config
        left, bottom, _, top = target.bounds()
        lane = self.narrowest_lane(obstacles)
        gates = sorted([*self.gates(obstacles, lane), Gate(left, bottom, top)])
        speed, _, turn, _ = self.space.speed
        positions, heading = pace(taut_string((x, y), gates), speed), round(theta / pi) * pi
        if lane < 2 * self.robot.turning_radius:
            heading = copysign(pi / 2, theta)
            positions = [(x, y)] * ceil(abs(heading - theta) / turn) + positions
        path: list[Point] = []
        for position in positions:
            theta += min(max(heading - theta, -turn), turn)
            path.append((*position, theta, arm))
        return path

    def narrowest_lane(self, obstacles: list[Rect]) -> float:
        """The least distance from one wall to the next."""
        walls = sorted({rect.bounds()[::2] for rect in obstacles})
        return min((second[0] - first[1] for first, second in pairwise(walls)), default=inf)

    def gates(self, obstacles: list[Rect], lane: float) -> list[Gate]:
        """Where the base's centre may pass, just before, within and just after each wall."""
        reach = self.robot.turning_radius + INSET
        pieces = sorted(obstacles, key=lambda rect: (rect.x, rect.y))
        gates = []
        for lower, upper in zip(pieces[::2], pieces[1::2], strict=True):
            left, _, right, low = lower.bounds()
            # A gap may run into the top of the room, which leaves it barely wider than the base.
            high = min(upper.y - upper.half_height, self.size[1])
            room = min(reach, (high - low) / 2)
            ahead = min(reach, lane / 2 - INSET)
            for out, clear in ((ahead, room * CHAMFER), (reach * CHAMFER, room)):
                span = low + clear, min(high - clear, self.size[1] - room)
                gates += [Gate(left - out, *span), Gate(right + out, *span)]
        return gates

    def detour(self, obstacles: list[Rect], target: Rect) -> list[Point]:
        """A path found by sampling, which assumes nothing about the layout."""
        world = self.world(obstacles)
        spots = [(target.x, target.y), *target.corners()]
        goals = [(x, y, self.config.theta, self.robot.radius) for x, y in spots]
        return self.route(world, list(filter(world.free, goals)), samples=DETOUR_SAMPLES) or []
