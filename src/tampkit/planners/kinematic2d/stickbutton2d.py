"""StickButton2D: a button is pressed with the hand if it is in reach, or else with the stick."""

from collections.abc import Iterable, Iterator
from itertools import count
from math import pi

from ...programs.kinematic2d.stickbutton2d import TABLE
from ...programs.toolbox.planar.robot import reaching
from ...programs.toolbox.planar.shapes import Pose, Rect
from ...programs.toolbox.planar.world import World
from ...programs.toolbox.program import Steps, features, names
from ..operators import HAND_EMPTY, Fact, Operator, hand_fact, taking
from .skills import PlanarPlanner

STICK = "stick"
SLANTS = (pi / 8, pi / 2)  # The range of angles between the arm and the stick.
OVERLAP = 0.9  # How far from a button's centre it is touched, as a fraction of its radius.


class GeneratedApproach(PlanarPlanner):
    """The stick is never put down again: the robot can press with its hand while holding it."""

    env = "StickButton2D"
    size = (3.5, 2.5)
    movable = (STICK,)
    draws = 2000

    def begin(self) -> None:
        super().begin()
        self.buttons = names(self.state, "button")

    def world(
        self, obstacles: Iterable[Rect], held: Iterable[Rect] = (), low: Iterable[Rect] = ()
    ) -> World:
        return super().world(obstacles, held, [TABLE, *low])

    def facts(self) -> Iterator[Fact]:
        yield hand_fact(self.held)
        yield from (f"pressed {name}" for name in self.buttons if self.is_pressed(name))

    def goal(self) -> list[Fact]:
        return [f"pressed {name}" for name in self.buttons]

    def operators(self) -> Iterator[Operator]:
        yield taking(self.pick, STICK)
        reach = TABLE.bounds()[1] - self.robot.radius + self.robot.arm_length
        for name in self.buttons:
            pressed = [f"pressed {name}"]
            yield Operator(self.poke, (name,), [hand_fact(STICK)], pressed)
            if features(self.state, name)["y"] < reach:
                yield Operator(self.press, (name,), [HAND_EMPTY], pressed)

    def is_pressed(self, name: str) -> bool:
        """Whether a button has turned from red to green."""
        button = features(self.state, name)
        return button["color_g"] > button["color_r"]

    def pick(self, name: str) -> Steps:
        """Take the stick by either lower corner, at any slant."""
        stick, rng = self.rects[name], self.rng
        corners = list(zip(stick.corners()[:2], (-1, 1), strict=True))
        facings = (
            Pose(*corner, stick.theta + pi / 2 + side * rng.uniform(*SLANTS))
            for corner, side in (rng.choice(corners) for _ in count())
        )
        hands = (facing.compose(Pose(-self.robot.standoff, 0.0, 0.0)) for facing in facings)
        yield from self.grasp(name, hands, lambda: self.robot.arm_length)

    def press(self, name: str) -> Steps:
        """Put the gripper on a button."""
        yield from self.touch(name, (Pose(0.0, 0.0, 0.0) for _ in count()))

    def poke(self, name: str) -> Steps:
        """Put any point along the stick on a button."""
        stick = self.surroundings().held[0]
        lengths = (self.rng.triangular(-1, 1, 1) * stick.half_height for _ in count())
        yield from self.touch(name, (stick.pose.compose(Pose(0.0, y, 0.0)) for y in lengths))

    def touch(self, name: str, probes: Iterable[Pose]) -> Steps:
        """Bring one of `probes`, in the hand's frame, to a button that is not pressed by now."""
        if self.is_pressed(name):
            return
        button, uniform = features(self.state, name), self.rng.uniform

        def on_button() -> Pose:
            ray = Pose(button["x"], button["y"], uniform(-pi, pi))
            return Pose(*ray.point(OVERLAP * button["radius"], 0.0), uniform(-pi, pi))

        hands = (on_button().compose(probe.inverse()) for probe in probes)
        yield from self.reach((reaching(hand, self.any_arm()) for hand in hands), bool(self.held))
