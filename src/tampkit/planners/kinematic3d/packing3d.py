"""Packing3D: each part is picked up and placed in the rack."""

from collections.abc import Mapping
from typing import ClassVar

from ...programs.kinematic3d.things import BENCH, BENCH_FLOOR, WALL, Thing
from ...programs.toolbox.program import names
from ..operators import Fact
from .skills import ArmPlanner

INSET = 0.004  # Metres from the rack's walls.


class GeneratedApproach(ArmPlanner):
    """Nothing is laid out ahead: a spot that leaves no room is undone by backtracking."""

    env = "Packing3D"
    floor = BENCH_FLOOR
    fixtures: ClassVar[Mapping[str, Thing]] = {"bench": BENCH}
    gap = 0.005

    def begin(self) -> None:
        super().begin()
        rack = self.things["rack"]
        self.cargo = names(self.state, "part")
        self.area, self.level = rack.bounds(WALL + INSET), rack.top - 2 * rack.half_height + WALL

    def goal(self) -> list[Fact]:
        return [f"placed {name}" for name in self.cargo]
