"""Shelf3D: fetch the nearest cube, and tip it up into the top compartment, back row first.

The hand takes a cube from above and enters nearly level, since the arm is quickest when all its
joints share the lift. The cube comes to rest on another face.
"""

from math import dist, inf

from ..toolbox.program import Attempt, Steps
from ..toolbox.spatial.solids import Box
from ..toolbox.tidybot.grasping import LOOSE, Grasp, TidyBotProgram, box_grasps
from ..toolbox.tidybot.kinematics import Aim
from ..toolbox.tidybot.scene import Body

# In the world's axes, from the middle of the cupboard's underside. It is open towards -x.
HALF_DEPTH, HALF_WIDTH, HEIGHT, SHELF = 0.127, 0.301, 0.813, 0.546
ROWS, COLUMNS = (0.0, -0.07), (-0.18, -0.06, 0.06, 0.18)
DOORSTEP = -HALF_DEPTH - 0.06
RELEASE_HEIGHT = 0.034  # Of a tilted cube's centre above the shelf.
TAKEN = 0.05  # A spot is taken by a cube this near.

PICK_PITCH, PICK_REACH, LIFT = 1.4, 0.52, 0.05
PUT_PITCH, PUT_REACH = 0.2, 0.95


class GeneratedApproach(TidyBotProgram):
    """Put every cube in the top compartment of the cupboard."""

    def begin(self) -> None:
        """Note where the cupboard is."""
        self.cupboard = self.body("cupboard_1").position

    def plan(self) -> Steps:
        """Shelve the cubes, each time the nearest."""
        while waiting := [cube for cube in self.bodies() if not self.shelved(cube)]:
            cube = min(waiting, key=lambda cube: dist(cube.position, self.aim[:3]))
            if not (yield from self.pick(cube.name, self.grasps(cube), LIFT)):
                return
            if not (yield from self.shelve()):
                return

    def shelve(self) -> Attempt:
        """Carry the held cube to the cupboard, push it straight in, let go and draw back."""
        spot = self.free_spot()
        inside = self.carrying(Aim(*spot, 0.0, PUT_PITCH, PUT_REACH), spot)
        outside = inside._replace(x=self.cupboard[0] + DOORSTEP)
        yield from self.travel(outside, LOOSE)
        if self.dropped():
            return False
        yield from self.glide(inside, tolerance=LOOSE)
        yield from self.release()
        yield from self.glide(outside, tolerance=inf)
        return True

    def free_spot(self) -> tuple[float, float, float]:
        """Where to let go: in the deepest row with room, as near to the robot as may be."""
        x, y, z = self.cupboard
        spots = [(x + dx, y + dy, z + SHELF + RELEASE_HEIGHT) for dx in ROWS for dy in COLUMNS]
        cubes = [cube.position for cube in self.bodies() if cube.name != self.held]

        def cost(spot: tuple[float, float, float]) -> tuple[float, ...]:
            crowding = sum(dist(spot, cube) < TAKEN for cube in cubes)
            return crowding, -spot[0], abs(spot[1] - self.config[1])

        return min(spots, key=cost)

    def grasps(self, cube: Body) -> list[Grasp]:
        """From each of its four sides."""
        return box_grasps(cube.box, PICK_PITCH, PICK_REACH)

    def shelved(self, cube: Body) -> bool:
        """Whether a cube is in the top compartment."""
        x, y, z = (a - b for a, b in zip(cube.position, self.cupboard, strict=True))
        return abs(x) < HALF_DEPTH and abs(y) < HALF_WIDTH and z > SHELF

    def furniture(self) -> list[Box]:
        """The cupboard, as a solid."""
        x, y, z = self.cupboard
        low, high = (
            (x - HALF_DEPTH, y - HALF_WIDTH, z),
            (x + HALF_DEPTH, y + HALF_WIDTH, z + HEIGHT),
        )
        return [Box.between(low, high)]
