"""BalanceBeam3D: the heavy cube goes over the pivot, and a light one on either side of it."""

from math import pi

from ..toolbox.program import Attempt, Steps
from ..toolbox.spatial.poses import apply, inverse, yaw_of
from ..toolbox.spatial.solids import Box
from ..toolbox.tidybot.grasping import Grasp, TidyBotProgram, box_grasps
from ..toolbox.tidybot.scene import Body

SEESAW, HEAVY = "seesaw_1", "large_block"
BEAM_TOP = 0.0475  # Above the foot of the pivot.
# Along the beam. The fingers fit between two cubes, and one light cube tips it by only 2 degrees.
SEAT = 0.07
DROP = 0.003
PITCH, REACH = 1.1, 0.55  # Of the hand: slanted, since the arm then lifts it faster.


class GeneratedApproach(TidyBotProgram):
    """Put three cubes on a seesaw, and leave it level."""

    def plan(self) -> Steps:
        """Seat the cubes one by one, those with room around them first."""
        while waiting := [cube for cube in self.cubes() if not self.seated(cube)]:
            if not (yield from self.seat(max(waiting, key=self.room))):
                return
        # All are on and the beam is not level, so the one furthest out is in the wrong place.
        yield from self.seat(max(self.cubes(), key=lambda cube: abs(self.along(cube))))

    def seat(self, cube: Body) -> Attempt:
        """Carry a cube to its place on the beam."""
        if not (yield from self.pick(cube.name, self.grasps(cube))):
            return False
        seesaw = self.body(SEESAW).pose
        spot = apply(seesaw, (self.free_seat(cube), 0.0, BEAM_TOP + cube.half[2] + DROP))
        square = self.aim._replace(heading=yaw_of(seesaw) - pi / 2)
        return (yield from self.place(self.carrying(square, spot), hover=0.04))

    def free_seat(self, cube: Body) -> float:
        """How far along the beam a cube belongs."""
        if cube.name == HEAVY:
            return 0.0
        (twin,) = (other for other in self.cubes() if other.name not in (HEAVY, cube.name))
        side = -self.along(twin) if self.seated(twin) else self.along(cube)
        return SEAT if side > 0 else -SEAT

    def cubes(self) -> list[Body]:
        """The three cubes."""
        return [body for body in self.bodies() if body.name != SEESAW]

    def grasps(self, cube: Body) -> list[Grasp]:
        """From each of its four sides."""
        return box_grasps(cube.box, PITCH, REACH)

    def room(self, cube: Body) -> float:
        """The room around the best grasp of a cube."""
        return self.best_grasp(cube.name, self.grasps(cube))[1]

    def along(self, cube: Body) -> float:
        """A cube's distance from the pivot along the beam, signed."""
        return float(apply(inverse(self.body(SEESAW).pose), cube.position)[0])

    def seated(self, cube: Body) -> bool:
        """Whether a cube is on the beam."""
        seesaw = self.body(SEESAW)
        x, y, z = apply(inverse(seesaw.pose), cube.position)
        return bool(abs(x) < seesaw.half[0] and abs(y) < seesaw.half[1] and z > BEAM_TOP - 0.015)

    def clutter(self) -> dict[str, Box]:
        """The seesaw is positioned by its foot."""
        return super().clutter() | {SEESAW: self.body(SEESAW).standing_box}
