"""DynPushPullHook2D: take the hook by the end of its shaft, and rake the block to the wall.

With the hook pointing up the room, the robot searches for strokes that sweep other blocks from
under the target and get the tooth behind it. It looks again after each, and never forces a jam.
"""

from math import asin, cos, dist, pi, sin

from ..toolbox.joints import Point
from ..toolbox.planar.overhead import Box
from ..toolbox.planar.shapes import Pose, Rect
from ..toolbox.program import Attempt, Steps, names
from ..toolbox.pushing.gripper import Config, GripperProgram
from ..toolbox.pushing.raking import Plan, Rake
from ..toolbox.pushing.shunting import Layout, squeezed
from ..toolbox.pushing.slider import Vector

HOOK, TARGET = "hook", "target_block"
NEAR, FAR = Box(0.0, 0.0, 3.5, 1.725), Box(0.0, 1.775, 3.5, 3.5)  # Each side of the middle wall.
WALLS = [
    Rect(1.75, 1.75, 0.0, 1.75, 0.025),
    Rect(1.75, 4.0, 0.0, 1.75, 0.5),
    Rect(-0.5, 1.75, 0.0, 0.5, 1.75),
    Rect(4.0, 1.75, 0.0, 0.5, 1.75),
]

BERTH = 0.015  # Metres kept from walls and the hook: a little more than a full step overshoots.
PLAY = 0.04  # Metres between each finger and the shaft as they slide over it.
LEEWAY = 0.2  # Metres that the tooth should be able to pass to the left of the target.
SQUEEZE = 0.018  # Metres of overlap that show a jam.
SURPRISE = 0.15  # Metres from its foreseen place at which a block calls for a new search.
STRAY = 0.05  # Metres that the target may be driven up the room by mistake; sideways, thrice that.
HEADINGS = (1.25, pi / 2, 1.95)  # Leaning right passes under low blocks; left, round far ones.
WORTHWHILE = 0.7  # Metres of travel that a part of a plan must save, or other headings are tried.
EXPANSIONS = 120


class GeneratedApproach(GripperProgram):
    """Pull with a hook."""

    size = (3.5, 3.5)

    def begin(self) -> None:
        super().begin()
        self.blocks = [TARGET, *names(self.state, "obstruction")]
        self.shaft, self.tooth = self.bars(HOOK)
        self.edge = self.robot.radius + BERTH

    def plan(self) -> Steps:
        """Take the hook, raise it, and rake."""
        while not self.holds(HOOK):
            if not (yield from self.take_hook()):
                yield from self.make_room()
        while self.config.theta < min(HEADINGS):
            yield from self.raise_hook()
        while True:
            yield from self.rake()

    def take_hook(self) -> Attempt:
        """Line up behind the shaft, slide the fingers over its end, and close them."""
        robot, shaft = self.robot, self.shaft.placed(self.pose(HOOK))
        gap = 2 * (shaft.half_height + PLAY) + robot.finger_width
        end = shaft.pose.compose(Pose(-shaft.half_width, 0.0, 0.0))
        behind = end.compose(Pose(-robot.finger_length - 2 * BERTH, 0.0, 0.0))
        start = Config(0, 0, 0, robot.radius, gap).with_palm(behind)
        if not (yield from self.travel([start], self.free)):
            return False
        reach = robot.finger_length + BERTH - robot.palm_depth / 2
        yield from self.move(start._replace(arm=start.arm + reach), gently=True)
        return (yield from self.grasp(HOOK))

    def make_room(self) -> Steps:
        """Push the hook away from the left wall, with a fingertip on the inside of its tooth.

        With the robot just clear of the shaft, that push is in line with the centre of mass.
        """
        robot, hook = self.robot, self.pose(HOOK)
        width = 2 * self.shaft.half_height
        palm = Pose(-width - robot.finger_length - 2 * BERTH, -width - self.edge - 0.005, 0.0)
        start = Config(0, 0, 0, robot.radius, robot.palm_width).with_palm(hook.compose(palm))
        if not (yield from self.travel([start], self.free)):
            yield from self.barge()
            return
        end = hook.point(-2 * self.shaft.half_width, 0.0)[0]
        length = max(self.edge + robot.radius + robot.finger_length + 0.1 - end, 0.1)
        x, y = start.x + length * cos(hook.theta), start.y + length * sin(hook.theta)
        yield from self.move(start._replace(x=x, y=max(y, self.edge)))
        yield from self.move(self.config._replace(x=self.config.x - 2 * BERTH))

    def barge(self) -> Steps:
        """Shift whatever hems the robot in, by a short move at random."""
        x, y, theta, *_ = here = self.config
        x, y, theta = (self.rng.gauss(value, 0.2) for value in (x + 0.1, y, theta / 2))
        x, y = self.in_reach(x, y)
        yield from self.move(here._replace(x=x, y=y, theta=theta, arm=self.robot.radius))

    def rake(self) -> Steps:
        """Make the strokes that the search finds, for as long as the blocks go as it foresaw."""
        start = self.config
        plan = self.search(start)
        if plan.gain < WORTHWHILE:
            turns = [self.turned(theta) for theta in HEADINGS if abs(theta - start.theta) > 0.1]
            options = [(plan, start), *((self.search(turn), turn) for turn in turns)]
            plan, start = max(options, key=lambda option: option[0].gain)
        if not plan.layouts or not (yield from self.careful(start)):
            yield from self.wander()
            return
        for layout in plan.layouts:
            if not (yield from self.careful(self.reaching(*layout.tool), layout.blocks[0])):
                yield from self.wander()
                return
            now = [self.pose(name)[:2] for name in self.blocks]
            if max(map(dist, now, layout.blocks)) > SURPRISE:
                return

    def search(self, start: Config) -> Plan:
        """Strokes of the palm, with the hook at the heading of `start`."""
        robot, back = self.robot, self.config.palm.inverse()
        hand = Rect(robot.finger_length / 2, 0, 0, robot.finger_length / 2, robot.palm_width / 2)
        parts = [*(part.placed(back) for part in self.hook_parts()), hand]
        parts = [part.placed(Pose(0.0, 0.0, start.theta)) for part in parts]
        blocks = [self.rect(name) for name in self.blocks]
        layout = Layout(start.palm[:2], tuple((block.x, block.y) for block in blocks))
        return Rake((NEAR, FAR), self.reach(start.theta), parts, blocks).search(layout, EXPANSIONS)

    def careful(self, goal: Config, target: Vector | None = None) -> Attempt:
        """Move, but step back at a jam, or if that drives the target off its way to `target`."""
        start, (x, y, _) = self.config, self.pose(TARGET)
        to_x, to_y = target or (x, y)

        def amiss() -> bool:
            now = self.pose(TARGET)
            strays = max(
                now.y - max(y, to_y), (abs(now.x - (x + to_x) / 2) - abs(to_x - x) / 2) / 3
            )
            return strays > STRAY or self.jammed()

        if (yield from self.move(goal, unless=amiss)):
            return True
        yield self.toward(start)
        return False

    def wander(self) -> Steps:
        """Move a little at random, so that the next search does not end as the last one did."""
        x, y, _ = self.config.palm
        yield self.idle()
        yield from self.careful(self.reaching(self.rng.gauss(x, 0.3), self.rng.gauss(y - 0.1, 0.3)))

    def raise_hook(self) -> Steps:
        """Point the hook up the room, leaning left if that is needed to get round the target.

        The base backs up to the wall first, so that the swing disturbs little.
        """
        robot, left = self.robot, self.rect(TARGET).bounds()[0]
        length, tooth = 2 * self.shaft.half_width + robot.radius, 2 * self.tooth.half_width
        lean = asin(max(self.edge + tooth + LEEWAY - left, 0.0) / length)
        x, y = self.in_reach(left - tooth + length * sin(lean), 0.0)
        goal = Config(x, y, pi / 2 + lean, robot.radius, self.config.gap)
        while self.space.distance(self.config, goal) > 0.1:
            yield self.space.difference(self.config, goal)
            if self.jammed():
                # Sliding along the wall drags whatever is caught there out of the way.
                yield from self.move(self.config._replace(theta=max(self.config.theta - 0.07, 0)))
                x, y = self.in_reach(self.rng.gauss(self.config.x, 0.7), 0.0)
                yield from self.move(self.config._replace(x=x, y=y), unless=self.jammed)
                return

    def turned(self, theta: float) -> Config:
        """The configuration at another heading that moves the tooth least."""
        tooth = self.hook_parts()[1]
        offset = Pose(0.0, 0.0, theta).point(*self.config.palm.inverse().point(tooth.x, tooth.y))
        return self.reaching(tooth.x - offset[0], tooth.y - offset[1], theta)

    def reaching(self, x: float, y: float, theta: float | None = None) -> Config:
        """The palm as near a place as it gets, with the arm out only as far as it has to be."""
        here = self.config
        theta = theta or here.theta
        reach = self.reach(theta)
        x, y = min(max(x, reach.left), reach.right), min(max(y, reach.bottom), reach.top)
        arm = max((y - NEAR.top + self.edge) / sin(theta), self.robot.radius)
        return here._replace(arm=arm).with_palm(Pose(x, y, theta))

    def reach(self, theta: float) -> Box:
        """Where the palm can be at a heading."""
        short, long = self.robot.radius, self.robot.arm_length
        sideways = short * cos(theta), long * cos(theta)
        return Box(
            NEAR.left + self.edge + max(sideways),
            NEAR.bottom + self.edge + short * sin(theta),
            NEAR.right - self.edge + min(sideways),
            NEAR.top - self.edge + long * sin(theta),
        )

    def in_reach(self, x: float, y: float) -> Vector:
        """The nearest place for the base."""
        edge = self.edge
        return min(max(x, edge), NEAR.right - edge), min(max(y, edge), NEAR.top - edge)

    def free(self, config: Point) -> bool:
        """Whether the base is off the walls, and the robot off the hook."""
        x, y = config[:2]
        return self.in_reach(x, y) == (x, y) and not self.robot.touches(
            config, self.hook_parts(), BERTH
        )

    def jammed(self) -> bool:
        """Whether the hook is pressing blocks into each other or into a wall."""
        blocks = [self.rect(name) for name in self.blocks]
        return squeezed(blocks, [*WALLS, *self.hook_parts()], SQUEEZE)

    def hook_parts(self) -> list[Rect]:
        """The shaft and the tooth, where they are now."""
        hook = self.pose(HOOK)
        return [self.shaft.placed(hook), self.tooth.placed(hook)]
