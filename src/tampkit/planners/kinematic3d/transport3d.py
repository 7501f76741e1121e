"""Transport3D: the box and each cube are placed on the table, and then the hand draws back."""

from collections.abc import Iterator

from ...programs.kinematic3d import transport3d as bundled
from ...programs.kinematic3d.body import ARM
from ...programs.toolbox.program import Steps, names
from ...programs.toolbox.spatial.poses import shifted
from ..operators import Fact, Operator
from .skills import ArmPlanner

RISES = (0.17, 0.25)  # Metres. The goal wants the hand 0.2 from every centre.


class GeneratedApproach(ArmPlanner):
    """The box is cargo like the cubes, and never carries them."""

    env = "Transport3D"
    fixtures = bundled.GeneratedApproach.fixtures
    lifts = bundled.GeneratedApproach.lifts
    samples = bundled.GeneratedApproach.samples
    gap = bundled.GAP

    def begin(self) -> None:
        super().begin()
        table = self.things["table"]
        self.cargo = [bundled.BOX, *names(self.state, "cube")]
        self.area, self.level = table.bounds(bundled.EDGE), table.top

    def goal(self) -> list[Fact]:
        return ["withdrawn"]

    def operators(self) -> Iterator[Operator]:
        yield from super().operators()
        yield Operator(self.withdraw, (), [f"placed {name}" for name in self.cargo], ["withdrawn"])

    def withdraw(self) -> Steps:
        """Raise the hand."""
        above = shifted(ARM.pose(self.config), z=self.rng.uniform(*RISES))
        if (path := self.route(above)) is not None:
            yield from self.follow(path)
