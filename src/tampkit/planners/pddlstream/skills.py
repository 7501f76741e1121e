"""Picking and dropping blocks with the PR2, from sampled grasps, stances and spots."""

from collections.abc import Sequence

# Named here for the launcher to import it, as it does other libraries, before the clock starts.
import tampkit.envs.pddlstream.adapter  # noqa: F401

from ...programs.pddlstream.handling import Handler, footprint, inside, read_box
from ...programs.pddlstream.room import reaches
from ...programs.toolbox.packing import rectangle
from ...programs.toolbox.program import State, Steps
from ...programs.toolbox.spatial.poses import Pose
from ...programs.toolbox.spatial.solids import Box
from ..planner import Planner
from ..spots import sample_spot

WANDER = 0.5  # Metres: the spread of the point that decides which side of a table is tried first.


class Pr2Planner(Planner[State], Handler):
    """A pick ends with the block lifted clear of the others, so no skill depends on the last."""

    def look(self) -> None:
        self.held = next(filter(self.holds, self.blocks), None)
        self.way_out = ()

    def lift(self, name: str, grip: Pose) -> Steps:
        """Take a block with the tool at `grip` in its frame, from a sampled stance."""
        x, y, *rest = self.config
        near = self.rng.gauss(x, WANDER), self.rng.gauss(y, WANDER), *rest
        room = self.room()
        options = reaches(room, [self.blocks[name].pose @ grip], self.rise(name), near)
        if (yield from self.pick(name, options)):
            for point in room.space.line(self.config, self.way_out[0]):
                yield [*room.space.difference(self.config, point), 0.0]

    def drop_on(
        self, name: str, surface: Box, avoid: Sequence[Box], gap: float, angle: float
    ) -> Steps:
        """Drop the held block on a surface, `gap` from its edges, the others and all of `avoid`."""
        outline = rectangle(*read_box(self.state, name).half[:2])
        others = [box for other, box in self.blocks.items() if other != name]
        taken = [footprint(box) for box in (*others, *avoid)]
        if spot := sample_spot(self.rng, outline, inside(surface, gap), taken, gap, angle):
            yield from self.drop(name, [spot])
