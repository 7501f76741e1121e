"""PddlPacking: each block is picked up from above and dropped on the plate."""

from collections.abc import Iterator
from math import pi

from ...programs.pddlstream.handling import inside, read_box
from ...programs.pddlstream.pddlpacking import GRIP_HEIGHT, QUARTER_TURNS
from ...programs.toolbox.program import Steps
from ...programs.toolbox.spatial.poses import from_rpy
from ..operators import Fact, Operator, hand_fact, putting, taking
from .skills import Pr2Planner

GAP = 0.005  # Metres left around a block on the plate.


class GeneratedApproach(Pr2Planner):
    """Nothing is laid out ahead: a spot that leaves no room is undone by backtracking."""

    env = "PddlPacking"

    def begin(self) -> None:
        self.table, self.plate = read_box(self.state, "table"), read_box(self.state, "plate")

    def facts(self) -> Iterator[Fact]:
        yield hand_fact(self.held)
        left, bottom, right, top = inside(self.plate, 0.0)
        for name, block in self.blocks.items():
            x, y = block.pose[:2, 3]
            yield f"{'on-plate' if left < x < right and bottom < y < top else 'on-table'} {name}"

    def goal(self) -> list[Fact]:
        return [f"on-plate {name}" for name in self.blocks]

    def operators(self) -> Iterator[Operator]:
        for name in self.blocks:
            yield taking(self.take, name, needs=[f"on-table {name}"], deletes=[f"on-table {name}"])
            yield putting(self.place, name, adds=[f"on-plate {name}"])

    def take(self, name: str) -> Steps:
        """Take a block from above, by either pair of its sides."""
        yaw = self.rng.choice(QUARTER_TURNS)
        yield from self.lift(name, from_rpy((0, 0, GRIP_HEIGHT), 0, pi / 2, yaw))

    def place(self, name: str) -> Steps:
        """Drop the held block on the plate, square with its edges."""
        yield from self.drop_on(name, self.plate, [], GAP, self.rng.choice(QUARTER_TURNS))
