"""DynScoopPour2D: dig with the hook as an excavator does, and pour over the wall until done.

The hook's foot enters the pile point first, levels out on its way to the left wall, and curls up
there into a V. Each cut is only as deep as fills that V.
"""

from math import atan2, cos, pi, sin, tan

from ..toolbox.planar.overhead import Box
from ..toolbox.planar.shapes import Pose, Rect
from ..toolbox.program import Steps, features, names
from ..toolbox.pushing.gripper import Config, GripperProgram

HOOK = "hook"
WALL = Rect(1.75, 0.75, 0.0, 0.05, 0.75)  # Not in the observation.
WALL_LEFT, _, WALL_RIGHT, WALL_TOP = WALL.bounds()
DOWN = -pi / 2

BERTH = 0.01  # Metres kept from walls: a little more than a full step overshoots.
CLEAR = 0.05  # Metres kept from things that are passed at speed.
ELBOW_ROOM = 0.115  # Metres between the hook and the right wall that let the gripper straddle it.
SLANT = 0.45  # Radians below level, of the finger that drags the hook out.
PRESS = 0.002  # Metres by which that finger bears down, for friction to take hold.

# The dip is the angle of the foot below level, radians.
STAB, CARRY, POUR = 1.2, -0.75, 1.05
LEVELLING = 0.985  # Of the dip left after each step of a cut, so that it ends nearly level.
TURN_PACE = 0.7  # Of full speed. A held object creeps out of the fingers in a fast turn.
DRAINING = 3  # Steps for the last objects to slide off.
PROBE = 0.02  # Metres a step by which the tip goes into the pile, or comes up.
SQUEEZE = 0.005  # Metres of overlap with a wall that show a jam.
LOAD = 17  # Objects that a cut goes beneath.
SPOUT = 2.3  # Where to pour, metres along x,
SPREAD = 0.015  # and metres farther for each object already there, to keep the heap low.


class GeneratedApproach(GripperProgram):
    """Scoop and pour."""

    size = (3.5, 3.0)

    def begin(self) -> None:
        super().begin()
        self.leg, self.foot = self.bars(HOOK)
        self.length = 2 * self.foot.half_width
        self.radii: dict[str, float] = {}
        for name in names(self.state, "small_"):
            values = features(self.state, name)
            self.radii[name] = values.get("radius") or values["size"] / 2

    def plan(self) -> Steps:
        """Take the hook, and carry loads across."""
        yield from self.cross_over()
        while not self.holds(HOOK):
            if self.pose(HOOK).x > self.size[0] - ELBOW_ROOM:
                yield from self.pull_hook_out()
            else:
                yield from self.take_hook()
        yield from self.steer(WALL_RIGHT + CLEAR, WALL_TOP + CLEAR, STAB)
        while True:
            yield from self.stab()
            yield from self.cut()
            yield from self.curl()
            yield from self.pour()

    def cross_over(self) -> Steps:
        """Get to the hook's side of the wall, pointing down."""
        robot, here = self.robot, self.config
        x = WALL_RIGHT + robot.radius + robot.finger_length + CLEAR
        if here.x < x:
            yield from self.move(here._replace(x=x, y=WALL_TOP + 2 * robot.radius, theta=DOWN))

    def take_hook(self) -> Steps:
        """Come down over the top of the upright leg, and close the fingers."""
        robot = self.robot
        leg = self.leg.placed(self.pose(HOOK))
        end = leg.pose.compose(Pose(-leg.half_width - robot.palm_depth / 2 - BERTH, 0.0, 0.0))
        goal = Config(0, 0, 0, robot.arm_length, robot.palm_width).with_palm(end)
        goal = goal._replace(x=min(goal.x, self.size[0] - robot.radius - BERTH))
        yield from self.move(goal._replace(y=goal.y + robot.finger_length + BERTH))
        yield from self.move(goal, gently=True)
        if not (yield from self.grasp(HOOK)):
            yield from self.move(goal._replace(y=goal.y + robot.finger_length + BERTH))

    def pull_hook_out(self) -> Steps:
        """Drag the hook from the right wall, with a slanted finger on the top of its leg."""
        robot = self.robot
        right, top = self.pose(HOOK).point(-2 * self.leg.half_width, 0.0)
        x = min(right + 2 * BERTH, self.size[0] - robot.finger_width * sin(SLANT) - 0.001)
        y = top - max(x - right, 0.0) * tan(SLANT)

        def fingertip_at(x: float, y: float) -> Config:
            inner = (robot.palm_width - robot.finger_width) / 2
            palm = Pose(x, y, -SLANT).compose(Pose(-robot.finger_length, -inner, 0.0))
            return Config(0, 0, 0, robot.arm_length, robot.palm_width).with_palm(palm)

        yield from self.move(fingertip_at(x - CLEAR, top + CLEAR))
        yield from self.move(fingertip_at(x, top + BERTH), gently=True)
        yield from self.move(fingertip_at(x, y - PRESS))
        yield from self.move(fingertip_at(self.size[0] - ELBOW_ROOM - CLEAR, y - PRESS))
        yield from self.move(self.config._replace(y=self.config.y + 5 * CLEAR))

    def pile(self) -> list[Box]:
        """The bounds, roughly, of the objects that are still left of the wall."""
        boxes = (Box(-r, -r, r, r).moved(*self.pose(name)[:2]) for name, r in self.radii.items())
        return [box for box in boxes if box.left < WALL_LEFT - CLEAR and box.bottom < WALL_TOP]

    def stab(self) -> Steps:
        """Slide the foot into the pile beside the middle wall, to the depth of one load."""
        pile = self.pile()
        x = WALL_LEFT - BERTH - self.length * cos(STAB)
        bottoms = sorted((box.bottom for box in pile if box.right < x), reverse=True)
        depth = max(bottoms[LOAD] - CLEAR / 2, BERTH) if len(bottoms) > LOAD else BERTH
        y = max([depth, *(box.top for box in pile if box.right > x - self.length / 2)])
        yield from self.steer(x, WALL_TOP + CLEAR, STAB)
        yield from self.steer(x, y, STAB)
        while y > depth and not self.crushing():
            drop = min(y - depth, PROBE)
            x, y = x - drop / tan(STAB), y - drop
            yield self.toward(self.placing(x, y, STAB))

    def cut(self) -> Steps:
        """Push the tip to the left wall, riding up over whatever will not give way."""
        x, y, _ = self.tip
        depth = y
        while x > BERTH:
            if self.crushing():
                x, y = x - BERTH / 2, y + PROBE
            else:
                x, y = x - self.space.speed[0], max(y - BERTH / 2, depth)
            # The heel follows the tip, as a trailer would, and so does not press on the pile.
            heel, x = self.pose(HOOK), max(x, BERTH)
            dip = LEVELLING * atan2(heel.y - y, heel.x - x)
            yield self.toward(self.placing(x, y, dip))

    def crushing(self) -> bool:
        """Whether an object is being pressed into the floor or the left wall."""
        return any(-CLEAR < min(box.left, box.bottom) < -SQUEEZE for box in self.pile())

    def curl(self) -> Steps:
        """Raise the tip along the left wall until the hook is a V."""
        heel = self.pose(HOOK).y
        yield from self.steer(BERTH, heel - self.length * sin(CARRY), CARRY)

    def pour(self) -> Steps:
        """Carry the load over the wall, and tip it out."""
        high = WALL_TOP + CLEAR - self.length * sin(CARRY)
        poured = len(self.radii) - len(self.pile())
        yield from self.steer(self.length, WALL_TOP, CARRY)  # Now the base is above the wall.
        yield from self.steer(self.length + high - WALL_TOP, high, CARRY)
        yield from self.steer(WALL_RIGHT + CLEAR, high, CARRY)
        far = min(SPOUT + SPREAD * poured, self.size[0] - 1.5 * self.length)
        yield from self.steer(far, WALL_TOP + CLEAR, POUR)
        for _ in range(DRAINING):
            yield self.idle()

    def steer(self, x: float, y: float, dip: float) -> Steps:
        """Move the tip of the foot in a straight line while the dip changes evenly."""
        start = self.tip
        turning = abs(dip - start.theta) / (TURN_PACE * self.space.speed[2])
        steps = max(self.space.steps(self.config, self.placing(x, y, dip)), int(turning))
        for step in range(1, steps + 1):
            point = (a + (b - a) * step / steps for a, b in zip(start, (x, y, dip), strict=True))
            goal = self.placing(*point)
            yield self.toward(goal)
            if self.space.distance(self.config, goal) > 1:  # The base's path bends, so it can lag.
                yield self.toward(goal)

    @property
    def tip(self) -> Pose:
        """The lower corner of the foot's free end, and the dip."""
        hook = self.pose(HOOK)
        return Pose(*hook.point(0.0, -self.length), hook.theta - DOWN)

    def placing(self, x: float, y: float, dip: float) -> Config:
        """The configuration that gives that `tip`."""
        here = self.config
        hook = Pose(x, y, DOWN + dip).compose(Pose(0.0, self.length, 0.0))
        return here.with_palm(hook.compose(self.pose(HOOK).inverse().compose(here.palm)))
