"""Rearrange3D: take each drink by its top, and stand it on its own side of the bowl.

Once the arm has unfolded, the base does nearly everything, since it is much the quicker.
"""

from math import copysign, dist, inf

from ..toolbox.program import Attempt, Steps
from ..toolbox.spatial.solids import Box
from ..toolbox.tidybot.grasping import DEPTH, LOOSE, TidyBotProgram, box_grasps
from ..toolbox.tidybot.kinematics import DOWN, Aim
from ..toolbox.tidybot.kitchen import BACK, ISLAND
from ..toolbox.tidybot.motion import WIDEST
from ..toolbox.tidybot.scene import Body

BOWL, DRINKS = "bowl_0", ("boxed_drink_0", "can_0")
NEAR = 0.13  # Half the side of the goal's square around the bowl.
BESIDE = 0.115  # Inside that square, and clear of the bowl.
PITCH, REACH = 1.05, 0.57  # The arm unfolds soonest to this slant.
SETBACK = 0.18  # From the island to the shoulder, with the base just clear of it.
UPRIGHT = 0.95  # The cosine of the tilt beyond which a drink has fallen over.
RUN_UP, LIFT = 0.075, 0.01


class GeneratedApproach(TidyBotProgram):
    """Put a carton and a can next to a bowl."""

    def plan(self) -> Steps:
        """Bring over each drink that is not there yet, the nearer first."""
        while waiting := [drink for drink in map(self.body, DRINKS) if not self.served(drink)]:
            drink = min(waiting, key=lambda drink: dist(drink.position, self.aim[:3]))
            if not (yield from self.take(drink)):
                return
            yield from self.serve(self.body(drink.name))

    def take(self, drink: Body) -> Attempt:
        """Drive the open hand around a standing drink, or come down on a fallen one."""
        x, y, z = drink.position
        reach = max(REACH, x - BACK + SETBACK)
        if drink.pose[2, 2] < UPRIGHT:
            grasps = box_grasps(drink.box, DOWN, reach, heading=0.0)
            return (yield from self.pick(drink.name, grasps))
        # Either fits between the pads at any angle, and is turned square as they close.
        aim = Aim(x, y, z + drink.half[2] - DEPTH, 0.0, PITCH, reach)
        self.gap = WIDEST
        yield from self.travel(aim.moved(x=-RUN_UP), LOOSE)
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
        rise = drink.box.bounds()[0][2] - ISLAND.bounds()[1][2]
        yield from self.glide(above, tolerance=LOOSE)
        yield from self.glide(above.moved(z=-rise), tolerance=LOOSE)
        yield from self.release(WIDEST)
        yield from self.glide(self.aim.moved(x=-RUN_UP), tolerance=inf)

    def served(self, drink: Body) -> bool:
        """Whether a drink is next to the bowl."""
        x, y, _ = self.body(BOWL).position
        return max(abs(drink.position[0] - x), abs(drink.position[1] - y)) < NEAR

    def furniture(self) -> list[Box]:
        """The island."""
        return [ISLAND]
