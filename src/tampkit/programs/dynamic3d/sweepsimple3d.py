"""SweepSimple3D: carry the cubes up the aisle two at a time, and toss them into the goal.

Fifty trips of one cube would overrun the horizon. So on its way home the hand stands its cube on
another, and picks up the stack, which the pads are just long enough for. The wiper is not used.
"""

from collections.abc import Sequence
from math import pi

import numpy as np
from numpy.typing import NDArray

from ..toolbox.program import Steps, names
from ..toolbox.spatial.poses import Array, Vector
from ..toolbox.spatial.solids import Box
from ..toolbox.tidybot.aisle import EAST, MOUTH, SIDES, hugged, quickest, raised, stance
from ..toolbox.tidybot.grasping import LOOSE, TidyBotProgram
from ..toolbox.tidybot.kinematics import Aim, config_of
from ..toolbox.tidybot.kitchen import HALF_LENGTH
from ..toolbox.tidybot.motion import straight_line
from ..toolbox.tidybot.pinches import Pinch, pinches, rooms
from ..toolbox.tidybot.routes import BASE_HALF
from ..toolbox.tidybot.scene import positions

WIPER = "wiper_0"
PASSING, RUN_UP = 0.32, 0.4  # From the wiper to the middle of the base, beside it and behind it.
TOPPLED = 0.5  # The cosine of its tilt.

GOAL = np.array([(0.075, 0.95), (0.925, 1.425)])
GATE = stance((0.995, 1.09, 0.016), 0.72)  # Just past the island's corner.
BRINK = stance((0.875, 1.12, 0.016), 0.815)  # A step on, where the hand starts to open.
THROWN = stance((0.765, 1.15, 0.016), 0.91)  # Another, by which the cubes have left it.
SCATTER = 0.08  # Each toss is up to this much further north, so that the pile stays low.

# Heights in notches: where a held cube stands on another, clears loose ones, and clears the pile.
STACK, CARRY, LOFT = 1.15, 2, 4
STOOP = 0.003  # Below the usual pinch, so that the pads have the same hold on both cubes.
WIDER = 0.012  # The hand lands less surely than over a counter, so it opens more if there is room.
LET_GO = 0.048  # The gap that frees a cube held at any angle.
IN_HAND, NEARBY = 0.022, 0.09  # From the grip point to a held cube, and to one that is in the way.
SHORTLIST, ABOUT = 4, 0.2  # So many cubes are weighed up, of those this near to the furthest.
# In steps: the cost of a pinch that is askew, off centre or narrow, and of a metre of overlap.
ASKEW, OFF_CENTRE, NARROW, OVERLAP_COST = 14, 4, 4, 10_000
WHIM = 8  # The most that chance adds to it for each miss.


def drive(start: Vector, ends: Array) -> Array:
    """About how far the base goes from `start` to each of `ends` (n, 3). Its axes move at once."""
    return np.asarray(np.abs(ends[:, :2] - start[:2]).max(axis=1))


class GeneratedApproach(TidyBotProgram):
    """Move cubes from the floor of the aisle to the floor beyond the island."""

    def begin(self) -> None:
        """List the cubes. The plan knows each by its place in this list."""
        self.names = names(self.state, "cube")

    def plan(self) -> Steps:
        """Start each trip at the furthest cube, and take a second one along."""
        wiper = self.body(WIPER)
        if wiper.position[1] > MOUTH and wiper.pose[2, 2] > TOPPLED:
            yield from self.topple(*wiper.position[:2])
        misses = 0
        while count := len(self.loose()):
            yield from self.grab(*self.best_pinch(self.furthest(), misses))
            if self.in_fingers().sum() == 1 and (partners := self.partners()):
                yield from self.grab(*self.best_pinch(partners, misses))
            if self.in_fingers().any():
                yield from self.toss()
            misses = 0 if len(self.loose()) < count else misses + 1

    def topple(self, x: float, y: float) -> Steps:
        """Drive round the wiper and knock it flat, away from the cubes. The hand then clears it."""
        start, arm = self.config[:2], self.config[3:]
        lane = x + PASSING if x + PASSING + BASE_HALF[0] < EAST else x - PASSING
        for stop in (start, (lane, start[1]), (lane, y - RUN_UP), (x, y - RUN_UP), (x, y)):
            yield from self.follow(self.space.line(self.config, (*stop, pi / 2, *arm)), LOOSE)

    def grab(self, aim: Aim, gap: float) -> Steps:
        """Come down on a cube, close and rise. Any cube in the hand is first stood on it."""
        above, stacking = raised(aim, CARRY), self.in_fingers().any()
        self.gap = 0.0 if stacking else gap
        if self.aim.z > raised(aim, 2 * LOFT).z:
            yield from self.travel(above, LOOSE)
        else:
            yield from self.cruise(above)
        yield self.toward(config_of(raised(aim, STACK if stacking else 1)))
        if stacking:
            self.gap = gap
            yield self.toward(config_of(raised(aim, STACK)))
        yield from self.follow([config_of(aim)], LOOSE)
        self.gap = 0.0
        yield from (self.toward(config_of(raised(aim, n))) for n in range(CARRY + 1))

    def toss(self) -> Steps:
        """Carry the cubes round the island's corner, and let them fly west, clear of the way."""
        here = self.aim
        spare = self.space.speed[-1] * self.steps_to(GATE._replace(roll=here.roll))
        roll = here.roll - min(max(here.roll, -spare), spare)
        north = self.rng.uniform(0, SCATTER)
        gate, brink, thrown = (
            raised(at._replace(roll=roll).moved(y=north), LOFT) for at in (GATE, BRINK, THROWN)
        )
        yield from self.cruise(gate)
        yield self.toward(config_of(brink))
        self.gap = LET_GO
        yield from map(self.toward, map(config_of, (thrown, brink, gate)))

    def cruise(self, aim: Aim) -> Steps:
        """Go straight to `aim`, without waiting for an arm that the base's lurches have shaken."""
        yield from map(self.toward, map(hugged, straight_line(self.space, self.aim, aim)))

    def furthest(self) -> list[int]:
        """The few loose cubes that are about the furthest from the goal."""
        loose = self.loose()
        far = drive(GATE, self.cubes()[loose])
        return [int(loose[i]) for i in np.argsort(-far)[:SHORTLIST] if far[i] > far.max() - ABOUT]

    def partners(self) -> list[int]:
        """The few loose cubes in the aisle that it saves most to take along now."""
        here, loose = self.aim, self.loose()
        cubes = self.cubes()[loose]
        detours = 2 * drive(here, cubes) - drive(GATE, cubes)
        in_aisle = np.maximum(cubes[:, 1], here.y) < HALF_LENGTH
        return [int(loose[i]) for i in detours.argsort() if in_aisle[i]][:SHORTLIST]

    def best_pinch(self, choices: Sequence[int], misses: int) -> tuple[Aim, float]:
        """The aim and gap for one of these cubes. A stack holds only if both are taken square."""
        here, cubes = self.aim, self.cubes()
        near = np.min([drive(cubes[i], cubes) for i in choices], axis=0) < NEARBY
        others = (self.body(self.names[i]) for i in np.flatnonzero(near & ~self.in_fingers()))
        boxes = self.clutter() | {cube.name: cube.box for cube in others}
        yaw = here.heading - here.roll - pi / 2
        narrow = [each for i in choices for each in pinches(self.body(self.names[i]), yaw)]
        options = [each._replace(gap=each.gap + WIDER) for each in narrow] + narrow
        costs = -OVERLAP_COST * np.minimum(rooms(options, boxes), 0.0)
        costs[len(narrow) :] += NARROW

        def way(pinch: Pinch) -> tuple[Aim, float]:
            return quickest(here, pinch.point, pinch.yaw, self.space.speed)

        steps = {(each.name, each.yaw): way(each)[1] for each in narrow if not each.off_centre}
        for i, pinch in enumerate(options):
            costs[i] += steps[pinch.name, pinch.yaw] + self.rng.uniform(0, WHIM * misses)
            costs[i] += ASKEW * (pinch.yaw == yaw) + OFF_CENTRE * pinch.off_centre
        best = options[costs.argmin()]
        return way(best)[0].moved(z=-STOOP), best.gap

    def cubes(self) -> Array:
        """Their positions, (n, 3)."""
        return positions(self.state, self.names)

    def in_fingers(self) -> NDArray[np.bool_]:
        """For each cube, whether the hand holds it."""
        near = np.linalg.norm(self.cubes() - self.aim[:3], axis=1) < IN_HAND
        return np.asarray(near & (self.gap == 0))

    def loose(self) -> NDArray[np.intp]:
        """The cubes that are neither held nor in the goal."""
        cubes = self.cubes()[:, :2]
        outside = ((cubes < GOAL[0]) | (cubes > GOAL[1])).any(axis=1)
        return np.flatnonzero(outside & ~self.in_fingers())

    def furniture(self) -> list[Box]:
        """The island and the counters."""
        return SIDES

    def clutter(self) -> dict[str, Box]:
        """The wiper, which is positioned by its underside."""
        return {WIPER: self.body(WIPER).standing_box}
