"""ScoopPour3D: carry the cubes from one bin to the other by the handful.

The cubes weigh 0.1 kg each, so a full bin is too heavy for the arm to pour. The bare fingers catch
one to three at a time, which is quick enough. The scoop is not used.
"""

from math import inf, pi

import numpy as np

from ..toolbox.program import Steps, names
from ..toolbox.spatial.poses import Array, apply, inverse, yaw_of
from ..toolbox.spatial.solids import Box
from ..toolbox.tidybot.handfuls import handfuls
from ..toolbox.tidybot.heaps import HeapProgram
from ..toolbox.tidybot.kitchen import BACK, ISLAND, TOP
from ..toolbox.tidybot.pinches import Pinch, rooms
from ..toolbox.tidybot.scene import positions

SOURCE, TARGET = "bin_yellow_0", "bin_green_0"
LENGTH, WIDTH, RIM, WALL = 0.225, 0.15, 0.07, 0.02  # Of a bin; the first two are halves.
WALLS = (
    Box.between((-LENGTH, -WIDTH, 0.0), (LENGTH, WALL - WIDTH, RIM)),
    Box.between((-LENGTH, WIDTH - WALL, 0.0), (LENGTH, WIDTH, RIM)),
    Box.between((-LENGTH, -WIDTH, 0.0), (WALL - LENGTH, WIDTH, RIM)),
    Box.between((LENGTH - WALL, -WIDTH, 0.0), (LENGTH, WIDTH, RIM)),
)
GOAL = (0.194, 0.119)  # Half the sides of the goal, in the target's frame.
LANDING = (0.1, 0.03)  # The same for where cubes are dropped, well away from its walls.
RADIUS = 0.006  # Of a cube, on average over its turns.
IN_FINGERS = 0.03  # From the grip point.
CARRY_PACE = 0.07

# The hand is widest along its closing, so that is kept near the bins' long axis if it can be.
USUAL_YAWS = (-0.24, -0.12, 0.0, 0.12, 0.24)
ALL_YAWS = tuple(np.arange(-5, 7) * pi / 12)
SHIFTS = (0.0, -0.004, 0.004, -0.008, 0.008, -0.012, 0.012)  # To get at a cube beside a wall.
SHORTLIST = 3
# The worth of a pinch, in cubes: of a radian of the wrist, a metre of overlap, and chance.
ROLL_COST, OVERLAP_COST, WHIM = 1.6, 300, 0.4


class GeneratedApproach(HeapProgram):
    """Move a heap of small cubes from the yellow bin to the green one."""

    facing = 0.0

    def plan(self) -> Steps:
        """Close on the best handful, and carry over whatever comes up."""
        misses = 0
        while len(cubes := self.waiting()):
            pinch = self.best_handful(cubes, misses)
            yield from self.descend(pinch)
            yield from self.close()
            yield from self.rise()
            if self.laden():
                misses = 0
                yield from self.deliver(pinch.gap)
            else:
                misses += 1

    def best_handful(self, cubes: Array, misses: int) -> Pinch:
        """The pinch that is worth most. Misses widen the search, and give chance a say."""
        lengthwise, walls = yaw_of(self.body(SOURCE).pose), self.clutter()

        def worth(pinch: Pinch, catch: float, room: float) -> float:
            roll = abs(self.stance(pinch.point, pinch.yaw).roll - self.aim.roll)
            chance = self.rng.uniform(0, WHIM * misses)
            return catch - ROLL_COST * roll + OVERLAP_COST * min(room, 0.0) + chance

        for yaws, shifts in ((USUAL_YAWS, SHIFTS[:1]), (ALL_YAWS, SHIFTS)):
            found = handfuls(cubes, RADIUS, np.add(yaws, lengthwise).tolist(), shifts, SHORTLIST)
            options, catches = zip(*found, strict=True)
            room = rooms(options, walls).tolist()
            best = int(np.argmax(list(map(worth, options, catches, room))))
            if room[best] >= 0 and misses < 2:
                break
        pinch: Pinch = options[best]
        return pinch

    def deliver(self, gap: float) -> Steps:
        """Carry the handful level to the nearest landing place, and open the hand to `gap`."""
        here, frame = self.aim, self.body(TARGET).pose
        nearest = np.clip(apply(inverse(frame), here[:3])[:2], np.negative(LANDING), LANDING)
        x, y, _ = apply(frame, (*nearest, 0.0)).tolist()
        yield from self.glide(self.stance((x, y, here.z), self.yaw), CARRY_PACE, inf)
        self.gap = gap
        yield from self.wait(2)

    def cubes(self) -> Array:
        """The positions of the cubes, (n, 3)."""
        return positions(self.state, names(self.state, "cube"))

    def waiting(self) -> Array:
        """Those of the cubes on the island that are neither in the goal nor falling into it."""
        cubes = self.cubes()
        outside = np.abs(apply(inverse(self.body(TARGET).pose), cubes)[:, :2]) > GOAL
        return np.asarray(cubes[outside.any(axis=1) & (cubes[:, 2] > TOP - WALL)])

    def laden(self) -> bool:
        """Whether any cube is between the fingers."""
        return bool(np.linalg.norm(self.cubes() - self.aim[:3], axis=1).min() < IN_FINGERS)

    def edge(self) -> float:
        """The island's back, which has no handles."""
        return BACK

    def furniture(self) -> list[Box]:
        """The island."""
        return [ISLAND]

    def clutter(self) -> dict[str, Box]:
        """The walls of both bins."""
        return {
            f"{name} {side}": wall.placed(self.body(name).pose)
            for name in (SOURCE, TARGET)
            for side, wall in enumerate(WALLS)
        }
