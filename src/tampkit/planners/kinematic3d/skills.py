"""Picking and placing from above, with sampled grasps, spots and stances."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import pi

# Named here for the launcher to import it, as it does other libraries, before the clock starts.
import tampkit.envs.kinder.speedups.kinematic3d  # noqa: F401

from ...programs.kinematic3d.body import ARM
from ...programs.kinematic3d.grasps import grasps
from ...programs.kinematic3d.handling import CLOSE, HOVER, TRIES, Handler, Option
from ...programs.toolbox.packing import Bounds
from ...programs.toolbox.program import State, Steps
from ..operators import Fact, Operator, hand_fact, putting, taking
from ..planner import Planner
from ..spots import sample_spot

POOL = 8  # Grasps and stances are drawn from this many of the toolbox's first.


class ArmPlanner(Handler, Planner[State]):
    """A model in which each of `cargo` goes to one surface."""

    cargo: Sequence[str]
    area: Bounds
    level: float
    """The height of the surface."""
    gap: float
    """Metres kept between the things on it."""

    def is_placed(self, name: str) -> bool:
        """Whether a thing's origin is over the area, and the thing is not in the hand."""
        (x, y), (left, bottom, right, top) = self.things[name].xy, self.area
        raised = self.things[name].top > self.level
        return name != self.held and raised and left <= x <= right and bottom <= y <= top

    def facts(self) -> Iterator[Fact]:
        yield hand_fact(self.held)
        yield from (f"{'placed' if self.is_placed(n) else 'waiting'} {n}" for n in self.cargo)

    def operators(self) -> Iterator[Operator]:
        for name in self.cargo:
            yield taking(self.take, name, needs=[f"waiting {name}"], deletes=[f"waiting {name}"])
            yield putting(self.place, name, adds=[f"placed {name}"])

    def varied(self, options: Iterable[Option]) -> Iterator[Option]:
        pool = list(islice(options, POOL))
        return iter(self.rng.sample(pool, min(TRIES, len(pool))))

    def take(self, name: str) -> Steps:
        """Take hold of a thing by one of its grasps."""
        options = grasps(self.things[name], self.others(name), ARM.pose(self.config))
        grasp = next(self.varied(options), None)
        if grasp and (path := self.route(grasp.tool)) is not None:
            yield from self.follow(path, CLOSE)

    def place(self, name: str) -> Steps:
        """Put the held thing at a free spot of the area, at any quarter turn."""
        thing, angle = self.things[name], self.rng.randrange(4) * pi / 2
        taken = [self.things[other].footprint() for other in filter(self.is_placed, self.cargo)]
        if spot := sample_spot(self.rng, thing.outline, self.area, taken, self.gap, angle):
            yield from self.transfer(name, [thing.standing(spot, self.level + HOVER)])
