"""Motion2D: the walls cut the room into zones, and passages lead from each to the next."""

from collections.abc import Iterator
from itertools import count
from math import pi

from ...programs.toolbox.planar.robot import Config
from ...programs.toolbox.planar.scene import read_rect, read_rects
from ...programs.toolbox.planar.shapes import Rect
from ...programs.toolbox.program import Steps
from ..operators import Fact, Operator
from .skills import PlanarPlanner

BEYOND = 0.1  # Metres past a wall's middle that a crossing may end.


class GeneratedApproach(PlanarPlanner):
    """Zone i is just left of wall i."""

    env = "Motion2D"
    size = (2.5, 2.5)

    def begin(self) -> None:
        super().begin()
        self.pieces = sorted(read_rects(self.state, "obstacle"), key=lambda rect: (rect.x, rect.y))
        self.walls = list(zip(self.pieces[::2], self.pieces[1::2], strict=True))

    def fixtures(self) -> list[Rect]:
        return self.pieces

    def facts(self) -> Iterator[Fact]:
        yield f"in-zone {sum(lower.x < self.config.x for lower, _ in self.walls)}"

    def goal(self) -> list[Fact]:
        return ["at-target"]

    def operators(self) -> Iterator[Operator]:
        for wall in range(len(self.walls)):
            here = [f"in-zone {wall}"]
            yield Operator(self.cross, (wall,), here, [f"in-zone {wall + 1}"], here)
        yield Operator(self.arrive, (), [f"in-zone {len(self.walls)}"], ["at-target"])

    def cross(self, wall: int) -> Steps:
        """Go to a point in the far mouth of a wall's passage, facing onward."""
        (lower, upper), uniform = self.walls[wall], self.rng.uniform
        low, high = lower.bounds()[3], min(upper.y - upper.half_height, self.size[1])
        radius = self.robot.radius
        points = ((uniform(0, BEYOND), uniform(low + radius, high - radius)) for _ in count())
        configs = (Config(lower.x + dx, y, 0.0, radius) for dx, y in points)
        yield from self.reach(configs, vacuum=False)

    def arrive(self) -> Steps:
        """Go to a point of the target region, at any heading."""
        left, bottom, right, top = read_rect(self.state, "target_region").bounds()
        uniform, arm = self.rng.uniform, self.robot.radius
        configs = (
            Config(uniform(left, right), uniform(bottom, top), uniform(-pi, pi), arm)
            for _ in count()
        )
        yield from self.reach(configs, vacuum=False)
