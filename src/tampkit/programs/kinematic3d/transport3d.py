"""Transport3D: carry the box and the cubes to the table one at a time, and then draw back.

Each goes to the nearest free part of the table. Room is kept there for the box until it comes.
"""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from ..toolbox.packing import Spot, free_spots, put
from ..toolbox.program import Attempt, Steps, names
from ..toolbox.spatial.poses import Pose, shifted, translation
from .body import ARM
from .handling import HOVER, Handler
from .things import Thing, cuboid

BOX = "box0"
GAP = 0.06  # Metres between things on the table: room for the open hand.
EDGE = 0.01  # Metres kept from the table's edges.
RETREAT = 0.19  # The goal wants the hand 0.2 from every centre, and it starts over 0.04 above.


class GeneratedApproach(Handler):
    """Fetch whatever is nearest and can be picked up."""

    fixtures: ClassVar[Mapping[str, Thing]] = {
        "floor": cuboid(translation(0.0, 0.0, -0.055), (3.0, 3.0, 0.05))
    }
    lifts = (0.08, 0.24, 0.48, 0.7)
    samples = 8

    def begin(self) -> None:
        super().begin()
        self.table, box = self.things["table"], self.things[BOX]
        self.berth = free_spots(box.outline, self.table.bounds(EDGE), near=box.xy.tolist())[0]

    def plan(self) -> Steps:
        """Deliver until the floor is clear."""
        while waiting := self.waiting():
            if not (yield from self.deliver_one(waiting)):
                yield from self.wriggle()
        if (path := self.route(shifted(ARM.pose(self.config), z=RETREAT))) is not None:
            yield from self.follow(path)
        yield from self.wriggle()

    def deliver_one(self, waiting: list[str]) -> Attempt:
        """Move the first that can be moved. A cube close beside the box may have to wait."""
        for name in waiting:
            if (yield from self.transfer(name, self.places(name))):
                return True
        return False

    def waiting(self) -> list[str]:
        """What is in the hand, or else what is on the floor, nearest to the hand first."""
        if self.held:
            return [self.held]
        hand = ARM.pose(self.config)[:2, 3]
        low = [n for n in [BOX, *names(self.state, "cube")] if self.things[n].top < self.table.top]
        return sorted(low, key=lambda name: np.abs(self.things[name].xy - hand).max())

    def places(self, name: str) -> list[Pose]:
        """Poses on the table for a thing, nearest first."""
        thing, level = self.things[name], self.table.top + HOVER
        spots: list[Spot] = [self.berth]
        if name != BOX:
            cubes = [self.things[cube] for cube in names(self.state, "cube") if cube != name]
            taken = [cube.footprint() for cube in cubes if cube.top > level]
            taken.append(put(self.things[BOX].outline, self.berth))
            bounds, near = self.table.bounds(EDGE), thing.xy.tolist()
            spots = free_spots(thing.outline, bounds, taken, GAP, near=near)
        return [thing.standing(spot, level) for spot in spots]
