"""PddlPacking: lay out slots on the plate, then take each block from above and drop it into one.

The blocks are let go above the others, so the fingers need no room between the slots.
"""

from math import dist, pi, sqrt

from ..toolbox.packing import Spot, pack, put, rectangle
from ..toolbox.program import Attempt, Steps
from ..toolbox.spatial.poses import from_rpy
from .handling import Handler, inside, read_box
from .room import reaches

# The tool above a block's centre. The fingertips then hold its top 0.015, and are narrow enough
# there to pass any neighbour.
GRIP_HEIGHT = 0.038
GRID, GRID_GAP, TIGHT_GAP = 9, 0.015, 0.002  # The most blocks that fit in rows, and their gaps.
IN_SLOT = 0.002
QUARTER_TURNS = [turns * pi / 2 for turns in range(4)]


class GeneratedApproach(Handler):
    """Put all the blocks on a small plate."""

    def begin(self) -> None:
        self.table, self.way_out = read_box(self.state, "table"), ()
        self.slots = self.lay_out()

    def plan(self) -> Steps:
        """Move the block nearest to the robot, until none is left."""
        while waiting := [name for name in self.blocks if not self.is_packed(name)]:
            waiting.sort(key=lambda name: (not self.holds(name), self.distance_to(name)))
            if not (yield from self.move(waiting[self.attempt % len(waiting)])):
                return

    def move(self, name: str) -> Attempt:
        """Pick a block by any of its two pairs of sides, and drop it into the nearest free slot."""
        block = self.blocks[name].pose
        grips = [block @ from_rpy((0, 0, GRIP_HEIGHT), 0, pi / 2, yaw) for yaw in QUARTER_TURNS]
        options = reaches(self.room(), self.least_turn_first(grips), self.rise(name), self.config)
        if not (yield from self.pick(name, options)):
            return False
        x, y, angle = min(self.free_slots(name), key=lambda slot: dist(slot[:2], block[:2, 3]))
        return (yield from self.drop(name, [Spot(x, y, angle + turn) for turn in QUARTER_TURNS]))

    def lay_out(self) -> list[Spot]:
        """Rows of three. A tenth block fits only if two lie diagonally across the middle."""
        plate, blocks = read_box(self.state, "plate"), self.blocks
        half = blocks["block0"].half[0]
        square = rectangle(half, half)
        if len(blocks) <= GRID:
            return pack([square] * GRID, inside(plate, GRID_GAP - 1e-6), gap=GRID_GAP) or []
        (x, y), step = plate.pose[:2, 3], (half + TIGHT_GAP / 2) / sqrt(2)
        middle = [Spot(x + side * step, y - side * step, pi / 4) for side in (-1, 1)]
        taken = [put(square, spot) for spot in middle]
        rest = pack([square] * (len(blocks) - 2), inside(plate, TIGHT_GAP / 2), taken, TIGHT_GAP)
        return middle + (rest or [])

    def free_slots(self, held: str) -> list[Spot]:
        """The slots that no block stands in."""
        others = [box.pose[:2, 3] for name, box in self.blocks.items() if name != held]
        return [slot for slot in self.slots if all(dist(slot[:2], at) > IN_SLOT for at in others)]

    def is_packed(self, name: str) -> bool:
        """Whether a block stands in a slot."""
        at = read_box(self.state, name).pose[:2, 3]
        return not self.holds(name) and any(dist(slot[:2], at) <= IN_SLOT for slot in self.slots)

    def distance_to(self, name: str) -> float:
        """From the base to a block, in the plane."""
        return dist(self.config[:2], read_box(self.state, name).pose[:2, 3])
