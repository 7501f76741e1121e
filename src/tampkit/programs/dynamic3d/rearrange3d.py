"""Rearrange3D: take each drink by its top, and stand it on its own side of the bowl.

Once the arm has unfolded, the base does nearly everything, since it is much the quicker.
One carton in twelve starts half sunk into the island, where it creeps about until knocked free.
"""

from math import copysign, dist, inf

from ..toolbox.program import Attempt, Steps
from ..toolbox.spatial.solids import Box
from ..toolbox.tidybot.grasping import DEPTH, LOOSE, TidyBotProgram, box_grasps
from ..toolbox.tidybot.kinematics import DOWN, Aim
from ..toolbox.tidybot.kitchen import BACK, ISLAND, TOP
from ..toolbox.tidybot.motion import WIDEST, straight_line
from ..toolbox.tidybot.scene import Body

BOWL, DRINKS = "bowl_0", ("boxed_drink_0", "can_0")
NEAR, BELOW, ABOVE = 0.13, 0.01, 0.05  # The goal's box around the bowl.
BESIDE = 0.115  # Inside that box, and clear of the bowl.
PITCH, REACH = 1.05, 0.57  # The arm unfolds soonest to this slant.
SETBACK = 0.18  # From the island to the shoulder, with the base just clear of it.
UPRIGHT = 0.95  # The cosine of the tilt beyond which a drink has fallen over.
SUNK = 0.017  # A drink's centre is higher than this above the island, however it lies.
RUN_UP, LIFT = 0.075, 0.01
SLANTS = (DOWN, 1.4, 1.25)  # A fallen drink is taken at the steepest that the arm can reach.
SQUARE = 0.1  # Radians from the usual slant and roll.
LANCE_PITCH, LANCE_REACH, FOLLOW_THROUGH = 0.08, 1.01, 0.18
BLOW_HEIGHTS, BLOW_ANGLE = (0.505, 0.515), 0.25  # Chance varies each blow within these.
SETTLE = 4  # Steps for a toppled drink to come to rest.


def fallen(drink: Body) -> bool:
    """Whether a drink stands on neither of its ends."""
    return bool(abs(drink.pose[2, 2]) < UPRIGHT)


def height(drink: Body) -> float:
    """How far a drink's underside is above the island."""
    return float(drink.box.bounds()[0][2]) - TOP


def sunken(drink: Body) -> bool:
    """Whether a drink is wedged in the island's top."""
    return drink.position[2] < TOP + SUNK


def short_of(aim: Aim) -> Aim:
    """Where the hand is clear of a drink that it holds at `aim`: behind it if square, or above."""
    square = abs(aim.pitch - PITCH) + abs(aim.roll) < SQUARE
    return aim.moved(x=-RUN_UP) if square else aim.moved(z=RUN_UP)


class GeneratedApproach(TidyBotProgram):
    """Put a carton and a can next to a bowl."""

    def plan(self) -> Steps:
        """Bring over each drink that is not there yet."""
        while waiting := [drink for drink in map(self.body, DRINKS) if not self.served(drink)]:
            drink = min(waiting, key=self.turn)
            if sunken(drink):
                yield from self.knock_free(drink.name)
            elif (yield from self.take(drink)):
                yield from self.serve(self.body(drink.name))
            else:
                return

    def turn(self, drink: Body) -> tuple[bool, bool, float]:
        """A sunken drink goes first; a fallen one last, as it may roll away; else the nearer."""
        return not sunken(drink), fallen(drink), dist(drink.position, self.aim[:3])

    def knock_free(self, name: str) -> Steps:
        """Topple a sunken drink with a blow to its top, from the base through a straight arm.

        It is wedged by some 200 N, which neither the grip nor the arm's motors can match.
        """
        self.gap = 0.0
        z, heading = self.rng.uniform(*BLOW_HEIGHTS), self.rng.uniform(-BLOW_ANGLE, BLOW_ANGLE)

        def lance(distance: float) -> Aim:
            x, y, _ = self.body(name).position
            return Aim(x, y, z, heading, LANCE_PITCH, LANCE_REACH).advanced(distance)._replace(z=z)

        yield from self.travel(lance(-2 * RUN_UP), LOOSE)
        yield from self.glide(lance(-2 * RUN_UP), tolerance=inf)  # It has crept on meanwhile.
        yield from self.glide(lance(-RUN_UP), tolerance=inf)
        for config in straight_line(self.space, self.aim, lance(FOLLOW_THROUGH)):
            if sunken(self.body(name)):
                yield self.toward(config)
        yield from self.wait(SETTLE)
        yield from self.glide(self.aim.moved(x=-FOLLOW_THROUGH), tolerance=inf)

    def take(self, drink: Body) -> Attempt:
        """Drive the open hand around a standing drink, or come down on a fallen one."""
        self.held, self.gap = None, WIDEST
        x, y, z = drink.position
        reach = max(REACH, x - BACK + SETBACK)
        # Either fits between the pads at any angle, and is turned square as they close.
        aim = Aim(x, y, z + drink.half[2] - DEPTH, 0.0, PITCH, reach)
        if fallen(drink):
            pitch = next((p for p in SLANTS if aim._replace(pitch=p).reachable()), PITCH)
            (aim, _), _ = self.best_grasp(
                drink.name, box_grasps(drink.box, pitch, reach, heading=0)
            )
        yield from self.travel(short_of(aim), LOOSE)
        yield from self.glide(aim)
        yield from self.close()
        self.held = drink.name
        yield from self.glide(aim.moved(z=LIFT), tolerance=inf)
        return not self.dropped()

    def serve(self, drink: Body) -> Steps:
        """Carry the held drink to the nearest spot beside the bowl, set it down and back off."""
        (x, y, z), (bowl_x, bowl_y, _) = drink.position, self.body(BOWL).position
        x = min(max(x, bowl_x - BESIDE), bowl_x + BESIDE)
        above = self.carrying(self.aim, (x, bowl_y + copysign(BESIDE, y - bowl_y), z))
        yield from self.glide(above, tolerance=LOOSE)
        down = above.moved(z=-height(self.body(drink.name)))
        yield from self.glide(down, tolerance=LOOSE)
        yield from self.release(WIDEST)
        yield from self.glide(short_of(down), tolerance=inf)

    def served(self, drink: Body) -> bool:
        """Whether a drink is next to the bowl."""
        x, y, z = (a - b for a, b in zip(drink.position, self.body(BOWL).position, strict=True))
        return max(abs(x), abs(y)) < NEAR and -BELOW < z < ABOVE

    def furniture(self) -> list[Box]:
        """The island."""
        return [ISLAND]
