"""Obstruction3D: set aside whatever is in the way, then put the block on the pad.

The block goes on the part of the pad where the fewest obstructions stand. If the hand has no room
to take what must move next, it first sets aside that thing's neighbours.
"""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import ClassVar

import numpy as np

from ..toolbox.packing import Spot, free_spots
from ..toolbox.program import Steps, names
from ..toolbox.spatial.poses import Pose
from .handling import HOVER, Handler
from .things import BENCH, BENCH_FLOOR, Thing

BLOCK, PAD = "target_block", "target_region"
GAP = 0.002  # Metres beside the block as it comes down. It doubles if that proves too few.
ROOM = 0.05  # Metres round a parked thing, so that it is never in the hand's way again.
CROWD = 0.13  # Metres within which one thing's centre can keep the hand from another's.


class GeneratedApproach(Handler):
    """Pick and place from above."""

    floor = BENCH_FLOOR
    fixtures: ClassVar[Mapping[str, Thing]] = {"bench": BENCH}

    def begin(self) -> None:
        super().begin()
        self.gap = GAP

    def plan(self) -> Steps:
        """Make the most useful move that is possible. This is repeated until the goal holds."""
        for name, places in self.moves():
            if self.held in (None, name) and (yield from self.transfer(name, places)):
                return
        yield from self.wriggle()

    def moves(self) -> Iterator[tuple[str, list[Pose]]]:
        """Things to move and where to, from the most useful."""
        obstructions = names(self.state, "obstruction")
        spot, blockers = self.berth(obstructions)
        if not blockers:
            yield BLOCK, [self.things[BLOCK].standing(spot, self.things[PAD].top + HOVER)]
            if self.held == BLOCK:  # Carrying it there has just failed.
                self.gap = min(2 * self.gap, ROOM / 2)
        for name in blockers:
            yield name, self.parkings(name)
        wanted = np.array([self.things[name].xy for name in blockers or (BLOCK, PAD)])
        rest = [name for name in (*obstructions, BLOCK) if name not in blockers]
        distance = {name: np.hypot(*(wanted - self.things[name].xy).T).min() for name in rest}
        for name in sorted(rest, key=lambda name: (name == BLOCK, distance[name])):
            if distance[name] < CROWD or name == self.held:
                yield name, self.parkings(name)

    def berth(self, obstructions: list[str]) -> tuple[Spot, list[str]]:
        """The best spot on the pad for the block, and what stands there, tallest first."""
        pad, half = self.things[PAD], self.things[BLOCK].outline.max(axis=0)
        slack = pad.outline.max(axis=0) - half
        standing = {name: np.array(self.things[name].bounds(-self.gap)) for name in obstructions}
        options = []
        for shift in product((0, -1, 1), repeat=2):
            centre = pad.xy + slack * shift
            blockers = [
                name
                for name, edges in standing.items()
                if (edges[:2] < centre + half).all() and (edges[2:] > centre - half).all()
            ]
            options.append((Spot(*centre), sorted(blockers, key=lambda n: -self.things[n].top)))
        return min(options, key=lambda option: len(option[1]))

    def parkings(self, name: str) -> list[Pose]:
        """Poses on open parts of the bench, nearest first."""
        thing = self.things[name]
        taken = [self.things[other].footprint() for other in self.observed]
        spots = free_spots(thing.outline, BENCH.bounds(), taken, ROOM, near=thing.xy.tolist())
        return [thing.standing(spot, BENCH.top + HOVER) for spot in spots]
