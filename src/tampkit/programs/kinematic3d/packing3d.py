"""Packing3D: lay out all the parts in the rack on paper, then carry each there by its peg.

Turning the hand is slow, so parts are turned only when they would not fit otherwise.
"""

from collections.abc import Mapping
from math import pi
from typing import ClassVar

import numpy as np

from ..toolbox.packing import Bounds, Spot, free_spots, pack, put, scatter
from ..toolbox.program import Steps, names
from .body import ARM
from .handling import HOVER, Handler
from .things import BENCH, BENCH_FLOOR, WALL, Thing

ROOMY = 0.008, 0.008  # Metres from the rack's walls, and between parts. Room allows quick moves.
SNUG = 0.004, 0.005
TIGHT = 0.0018, 0.0028
SEATED = 0.003  # Metres from its seat at which a part counts as there.
ODD_TURNS = [k * pi / 12 for k in range(-11, 13)]  # Five parts fit only with triangles askew.
PACKINGS, SCATTERINGS = 100, (200, 4000)  # Tries; of the latter, snug and then tight.


class GeneratedApproach(Handler):
    """Pick and place from above, nearest part first."""

    floor = BENCH_FLOOR
    fixtures: ClassVar[Mapping[str, Thing]] = {"bench": BENCH}

    def begin(self) -> None:
        super().begin()
        rack = self.things["rack"]
        level = rack.top - 2 * rack.half_height + WALL + HOVER
        self.seats = {
            name: self.things[name].standing(spot, level) for name, spot in self.layout().items()
        }

    def plan(self) -> Steps:
        """Seat one more part. This is repeated until the goal holds."""
        hand = ARM.pose(self.config)[:2, 3]
        loose = [
            n for n in self.seats if np.abs(self.things[n].pose - self.seats[n]).max() > SEATED
        ]
        loose.sort(key=lambda name: np.abs(self.things[name].xy - hand).max())
        for name in [self.held] if self.held else loose:
            if (yield from self.transfer(name, [self.seats[name]])):
                return
        if loose:
            yield from self.wriggle()

    def layout(self) -> dict[str, Spot]:
        """A spot for each part, or nothing if no way to fit them is found."""
        rack, order = self.things["rack"], names(self.state, "part")
        parts = [self.things[name] for name in order]
        outlines = [part.outline for part in parts]
        for inset, gap in (ROOMY, SNUG):
            bounds = rack.bounds(WALL + inset)
            if spots := pack(outlines, bounds, gap=gap, tries=PACKINGS):
                return dict(zip(order, drawn_near(parts, spots, bounds, gap), strict=True))
        for (inset, gap), tries in zip((SNUG, TIGHT), SCATTERINGS, strict=True):
            turns = [ODD_TURNS if len(outline) == 3 else [0.0] for outline in outlines]
            if spots := scatter(outlines, rack.bounds(WALL + inset), turns, self.rng, gap, tries):
                return dict(zip(order, spots, strict=True))
        return {}


def drawn_near(parts: list[Thing], spots: list[Spot], bounds: Bounds, gap: float) -> list[Spot]:
    """The layout with each part in turn moved as near to where it lies as the others allow."""
    spots = list(spots)
    for i, part in enumerate(parts):
        taken = [put(other.outline, spots[j]) for j, other in enumerate(parts) if j != i]
        nearer = free_spots(part.outline, bounds, taken, gap, near=part.xy.tolist())
        spots[i] = nearer[0] if nearer else spots[i]
    return spots
