"""DynPushT2D: push the T along one arc to its goal, or along two by way of another pose.

Each arc fixes a line of force, and the robot pushes where that line meets the T. It draws poses
to go by, takes the quickest pair of arcs that stays off the walls, and corrects its aim each step.
"""

from collections.abc import Iterator
from math import dist, hypot, inf, pi
from typing import Any, NamedTuple

from numpy.typing import NDArray

from ..toolbox.joints import wrap
from ..toolbox.planar.overhead import Box
from ..toolbox.planar.shapes import Pose
from ..toolbox.program import Attempt, Program, Steps
from ..toolbox.pushing.servo import OVERSHOOT
from ..toolbox.pushing.slider import Face, Twist, Vector, centroid, way_round

BLOCK, SIZES, ROBOT, RADIUS, GOAL = slice(0, 3), slice(12, 15), slice(16, 18), 28, slice(29, 32)
ROOM = 5.0  # Metres, each way.
LAST_ANGLE = pi - 0.06  # The goal test does not wrap angles, so the aim keeps off the seam.

FRICTION = 1.0
GRIP = 0.85  # The part of the friction that a plan counts on.
EDGE = 0.03  # Metres at the ends of a face that are left for the contact to drift into.
BERTH = 0.02  # Metres between the robot and the T, or a wall, while it walks.
SLACK = 0.035  # Radians by which a push may miss its end before the robot steps along the face,
SLACK_PER_METRE = 0.2  # and the radians more for each metre still to go.
ARRIVED = 0.006  # Metres from the end of an arc.
DRAWS = 80  # Poses to go by.
FINALISTS = 4  # Plans whose walks are measured round the T and not as the crow flies.


class Push(NamedTuple):
    """One arc of the T's centre of mass, and where on the T to push for it."""

    start: Pose
    end: Pose
    twist: Twist
    face: Face
    stand: Vector
    """The robot's centre before the push, in the T's frame."""

    @property
    def length(self) -> float:
        """Metres that the robot travels."""
        return hypot(*self.twist.at(*self.stand))


class GeneratedApproach(Program[NDArray[Any]]):
    """The observation is flat: the T, the robot and the goal."""

    def begin(self) -> None:
        width, bar, stem = self.state[SIZES].tolist()
        self.radius, self.speed = float(self.state[RADIUS]), float(self.action_space.high[0])
        boxes = Box(-bar / 2, -width, bar / 2, 0), Box(-width / 2, -width - stem, width / 2, -width)
        _, self.centre, self.gyration = centroid(boxes)
        bar_box, stem_box = (box.moved(0, -self.centre) for box in boxes)
        self.faces = faces(bar_box, stem_box, self.radius)
        self.tips = tips(bar_box, stem_box)
        self.keep_out = [grown(box, self.radius - 0.003) for box in (bar_box, stem_box)]
        self.corners = tips(*(grown(box, self.radius + BERTH) for box in (bar_box, stem_box)))
        x, y, theta = self.state[GOAL].tolist()
        self.goal = self.of_centre(x, y, min(max(theta, -LAST_ANGLE), LAST_ANGLE))

    def plan(self) -> Steps:
        """Make the pushes of the best plan, for as long as they go as planned."""
        for end in self.best_stops():
            options = list(self.pushes(self.block, end))
            push = min(options, key=lambda p: dist(self.robot, p.stand), default=None)
            if not (push and (yield from self.walk(push.stand)) and (yield from self.push(push))):
                return

    def best_stops(self) -> list[Pose]:
        """The pose after each push of the quickest plan found."""
        block, robot = self.block, self.robot
        plans = [[push] for push in self.pushes(block, self.goal)]
        for via in self.vias():
            for first in self.pushes(block, via):
                plans += [[first, second] for second in self.pushes(via, self.goal)]

        def length(plan: list[Push], exact: bool = False) -> float:
            total, here = 0.0, robot
            for push in plan:
                walk = (
                    self.way(push.start, here, push.stand)[0] if exact else dist(here, push.stand)
                )
                total, here = total + walk + push.length, push.stand
            return total

        finalists: list[tuple[float, list[Pose]]] = []
        for plan in sorted(plans, key=length):
            if all(map(self.off_walls, plan)) and (total := length(plan, exact=True)) < inf:
                finalists.append((total, [push.end for push in plan]))
                if len(finalists) == FINALISTS:
                    break
        return min(finalists)[1] if finalists else self.escape()

    def vias(self) -> Iterator[Pose]:
        """Random poses about the way to the goal, the more widely spread the farther that is."""
        block, gauss = self.block, self.rng.gauss
        twist = Twist.between(block, self.goal)
        size = hypot(twist.x, twist.y, twist.theta / 2)
        for _ in range(DRAWS):
            x, y, theta = block.compose(twist.pose(self.rng.random()))
            spread = size * self.rng.uniform(0.1, 0.6)
            yield Pose(gauss(x, spread), gauss(y, spread), gauss(theta, 2 * spread))

    def escape(self) -> list[Pose]:
        """The end of one push toward the middle of the room, for when walls rule out every plan."""
        block, gauss = self.block, self.rng.gauss
        ends = [Pose(*(gauss(value, 0.3) for value in block)) for _ in range(DRAWS)]
        for end in sorted(ends, key=lambda end: dist(end[:2], (ROOM / 2, ROOM / 2))):
            for push in self.pushes(block, end):
                if self.off_walls(push) and self.way(block, self.robot, push.stand)[1]:
                    return [end]
        return []

    def pushes(self, start: Pose, end: Pose) -> Iterator[Push]:
        """The ways to take the T from one pose to another with a single push."""
        twist = Twist.between(start, end)
        for face in self.faces:
            along = face.contact(twist, self.gyration, GRIP * FRICTION)
            if along is not None:
                yield Push(start, end, twist, face, face.point(along, self.radius + BERTH))

    def off_walls(self, push: Push) -> bool:
        """Whether the T and the robot stay in the room throughout a push."""
        count = 2 + int(push.length / 0.25)
        poses = (push.start.compose(push.twist.pose(i / count)) for i in range(count + 1))
        return all(
            inside(pose.point(*push.stand), self.radius + BERTH)
            and all(inside(pose.point(*tip), -0.005) for tip in self.tips)
            for pose in poses
        )

    def way(self, block: Pose, start: Vector, end: Vector) -> tuple[float, list[Vector]]:
        """The robot's way round the T, if that were at `block`; see `way_round`."""
        corners = [c for c in self.corners if inside(block.point(*c), self.radius + BERTH)]
        start = self.clear_of_block(start)
        return way_round(self.keep_out, corners, start, end)

    def clear_of_block(self, point: Vector) -> Vector:
        """The point, or if it is within a square corner of `keep_out`, the corner outside that."""
        x, y = point
        if any(b.left < x < b.right and b.bottom < y < b.top for b in self.keep_out):
            return min(self.corners, key=lambda corner: dist(corner, point))
        return point

    def walk(self, stand: Vector) -> Attempt:
        """Go round the T to a point in its frame. False if there is no way or a wall stops it."""
        block, robot = self.block, self.robot
        _, stops = self.way(block, robot, stand)
        if stops and (start := self.clear_of_block(robot)) != robot:
            stops.insert(0, start)
        here = self.state[ROBOT].tolist()
        for stop in stops:
            x, y = block.point(*stop)
            steps = int(max(abs(x - here[0]), abs(y - here[1])) / self.speed) + 1
            for left in range(steps, 0, -1):
                yield (x - here[0]) / left, (y - here[1]) / left
                here = self.state[ROBOT].tolist()
            if dist(here, (x, y)) > BERTH:
                return False
        return bool(stops)

    def push(self, push: Push) -> Attempt:
        """Push the T to the end of its arc. False once this face cannot take it there."""
        face = push.face
        for _ in range(int(2 * push.length / self.speed) + 10):
            block = self.block
            twist = Twist.between(block, push.end)
            remaining = hypot(twist.x, twist.y)
            if remaining < ARRIVED:
                return True
            robot = block.inverse().point(*self.state[ROBOT].tolist())
            along, outside = face.offset(*robot)
            x, y = face.point(along)
            actual = twist._replace(theta=(x * twist.y - y * twist.x) / self.gyration)
            dx, dy = actual.at(x, y)
            inward = dx * face.nx + dy * face.ny
            wide = face._replace(half=face.half + EDGE)
            on_course = abs(actual.theta - twist.theta) < SLACK + SLACK_PER_METRE * remaining
            if on_course and wide.contact(actual, self.gyration, FRICTION) is not None:
                scale = (1 + max(outside - self.radius, 0) / inward) / OVERSHOOT
                step = scale * dx, scale * dy
            elif (better := wide.contact(twist, self.gyration, FRICTION)) is not None:
                x, y = face.point(better, self.radius + BERTH / 5)
                step = (x - robot[0], y - robot[1])
            else:
                return False
            dx, dy = Pose(0, 0, block.theta).point(*step)
            steps = max(1, abs(dx) / self.speed, abs(dy) / self.speed)
            yield dx / steps, dy / steps
        return False

    def of_centre(self, x: float, y: float, theta: float) -> Pose:
        """The pose of a T's centre of mass."""
        return Pose(*Pose(x, y, theta).point(0, self.centre), wrap(theta))

    @property
    def block(self) -> Pose:
        """Where the T's centre of mass is now."""
        return self.of_centre(*self.state[BLOCK].tolist())

    @property
    def robot(self) -> Vector:
        """Where the robot is now, in the T's frame."""
        return self.block.inverse().point(*self.state[ROBOT].tolist())


def faces(bar: Box, stem: Box, radius: float) -> list[Face]:
    """The stretches of a T that a disc can push on without touching any other."""
    arm = bar.right - stem.right - radius
    leg = stem.top - stem.bottom - radius
    found = [Face(0, bar.top, 0, -1, bar.right), Face(0, stem.bottom, 0, 1, stem.right)]
    for side in (-1, 1):
        found += [
            Face(side * (bar.right - arm / 2), bar.bottom, 0, 1, arm / 2),
            Face(side * stem.right, stem.bottom + leg / 2, -side, 0, leg / 2),
            Face(side * bar.right, (bar.top + bar.bottom) / 2, -side, 0, stem.right),
        ]
    return [face._replace(half=face.half - EDGE) for face in found]


def tips(bar: Box, stem: Box) -> list[Vector]:
    """The six outer corners of a T."""
    rows = (bar, bar.top), (bar, bar.bottom), (stem, stem.bottom)
    return [(x, y) for box, y in rows for x in (box.left, box.right)]


def grown(box: Box, margin: float) -> Box:
    """The box with every side moved out by `margin`."""
    return Box(box.left - margin, box.bottom - margin, box.right + margin, box.top + margin)


def inside(point: Vector, margin: float) -> bool:
    """Whether a point is at least `margin` from every wall."""
    return margin <= point[0] <= ROOM - margin and margin <= point[1] <= ROOM - margin
