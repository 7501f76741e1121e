"""Obstruction2D: the block can go on the surface once every obstruction is off it."""

from collections.abc import Iterator
from itertools import count
from math import pi, sqrt

from ...programs.toolbox.planar.carrying import contact
from ...programs.toolbox.planar.scene import read_rect
from ...programs.toolbox.planar.shapes import Pose, Rect
from ...programs.toolbox.program import Steps
from ..operators import Fact, Operator, hand_fact, putting, taking
from .skills import PlanarPlanner

BLOCK = "target_block"
GAP = 0.002  # Metres left under an object that is put down, and beside the surface.
LEANS = (0.0, 0.0, 0.0, 0.0, -pi / 4, pi / 4)  # Leaning reaches what stands against a wall.


class GeneratedApproach(PlanarPlanner):
    """Pick and place from above, with the arm out."""

    env = "Obstruction2D"
    size = ((1 + sqrt(5)) / 2, 1.0)
    movable = (BLOCK, "obstruction")

    def begin(self) -> None:
        super().begin()
        self.left, _, self.right, self.level = read_rect(self.state, "target_surface").bounds()

    def fixtures(self) -> list[Rect]:
        return [Rect.from_corner(0.0, 0.0, 0.0, self.size[0], self.level)]

    def facts(self) -> Iterator[Fact]:
        yield hand_fact(self.held)
        yield from (f"aside {name}" for name, rect in self.rects.items() if self.is_aside(rect))

    def goal(self) -> list[Fact]:
        return ["delivered"]

    def operators(self) -> Iterator[Operator]:
        cleared = [f"aside {name}" for name in self.rects if name != BLOCK]
        yield putting(self.deliver, BLOCK, needs=cleared, adds=["delivered"])
        for name in self.rects:
            yield taking(self.pick, name, deletes=[f"aside {name}"])
            yield putting(self.park, name, adds=[f"aside {name}"])

    def is_aside(self, rect: Rect) -> bool:
        """Whether no part of an object is over the surface."""
        left, _, right, _ = rect.bounds()
        return right < self.left - GAP or left > self.right + GAP

    def pick(self, name: str) -> Steps:
        """Take an object anywhere along its top."""
        rect, rng = self.rects[name], self.rng
        lid = Rect(rect.x, rect.y + rect.half_height - GAP, 0.0, rect.half_width, GAP)
        hands = (
            contact(self.robot, lid, lean - pi / 2, rng.uniform(-1, 1) * rect.half_width)
            for lean in (rng.choice(LEANS) for _ in count())
        )
        yield from self.grasp(name, hands, self.full_arm)

    def park(self, name: str) -> Steps:
        """Put the held object anywhere on the table but the surface."""
        rect = self.rects[name]
        poses = self.standing(rect, 0.0, self.size[0])
        yield from self.release((p for p in poses if self.is_aside(rect.at(p))), self.full_arm)

    def deliver(self, name: str) -> Steps:
        """Put the held block anywhere on the surface."""
        poses = self.standing(self.rects[name], self.left, self.right)
        yield from self.release(poses, self.full_arm)

    def standing(self, rect: Rect, left: float, right: float) -> Iterator[Pose]:
        """Endless poses of an object on a stretch of the table."""
        while True:
            x = self.rng.uniform(left + rect.half_width, right - rect.half_width)
            yield Pose(x, self.level + GAP + rect.half_height, 0.0)

    def full_arm(self) -> float:
        """The extension that keeps the base farthest above the objects."""
        return self.robot.arm_length
