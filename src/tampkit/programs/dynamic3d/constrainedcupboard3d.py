"""ConstrainedCupboard3D: take each rod near one end, and slide the other end into its slot.

The hand is wider than a slot, so it stays outside, slanted back from the rod. A rod is let go once
its centre is well past the edge of the shelf. Rods that share a slot are stacked.
"""

from math import inf

from ..toolbox.program import Attempt, Steps, names
from ..toolbox.spatial.solids import Box, Obstacles
from ..toolbox.tidybot.grasping import LOOSE, Grasp, TidyBotProgram, box_grasps
from ..toolbox.tidybot.kinematics import Aim
from ..toolbox.tidybot.scene import Body

HALF_DEPTH, HALF_WIDTH, HEIGHT = 0.15, 0.05, 0.56  # Of a cupboard. It is open towards -x.
LOW_SHELF, HIGH_SHELF = 0.02, 0.14  # The floors of the tall compartments.
FEW_CUPBOARDS, HIGH_RODS = 3, 3  # From the task's table of which rod goes where.

PITCH, REACH, LIFT = 1.0, 0.65, 0.05
OFFSETS = (0.09, 0.11, 0.07)  # From a rod's centre back to the grip.
STANDOFF = 0.025  # From the grip to the front of the cupboard, when the rod is in.
DOORSTEP = 0.035  # From the rod's tip to the front of the cupboard, before it goes in.
PROPPED = 0.002  # A rod that touches another, and is this much higher, rests on it.
HEADROOM = 0.012  # Under a rod on its way in.


class GeneratedApproach(TidyBotProgram):
    """Put every rod in the tall compartment of its own cupboard."""

    def begin(self) -> None:
        """Note where the cupboards are."""
        self.cupboards = [self.body(name).position for name in names(self.state, "cupboard")]

    def plan(self) -> Steps:
        """Store the rods, those on top and with room around them first."""
        while waiting := [rod for rod in self.bodies() if not self.stored(rod)]:
            rod = max(waiting, key=self.ease)
            if not (yield from self.pick(rod.name, self.grasps(rod), LIFT)):
                return
            if not (yield from self.store(rod)):
                return

    def store(self, rod: Body) -> Attempt:
        """Line the held rod up with its slot, slide it in, let go and draw back."""
        front, y, floor = self.slot(rod)
        for other in self.bodies():
            if other.name != rod.name and self.in_slot(other, front, y, floor):
                floor = max(floor, float(other.box.bounds()[1][2]))
        yield from self.travel(self.lined_up(front, y, floor), LOOSE)
        if self.dropped():
            return False
        # The base's lurches turn a rod in the hand, so look again.
        outside = self.lined_up(front, y, floor)
        if outside.z > self.aim.z + HEADROOM / 2:
            yield from self.glide(outside, tolerance=LOOSE)
        inside = outside._replace(x=front - STANDOFF)
        yield from self.glide(inside)
        yield from self.release()
        yield from self.glide(inside.moved(x=-0.08, z=0.01), tolerance=inf)
        return True

    def lined_up(self, front: float, y: float, floor: float) -> Aim:
        """The aim that holds the rod just short of a slot, and all of it just above the floor."""
        square = self.aim._replace(heading=0.0)
        low, high = self.load().placed(square.pose).bounds()
        shift = front - DOORSTEP - high[0], y - (low[1] + high[1]) / 2, floor + HEADROOM - low[2]
        return square.moved(*map(float, shift))

    def slot(self, rod: Body) -> tuple[float, float, float]:
        """The middle of the front edge of the shelf that a rod belongs on."""
        number = int(rod.name.rpartition("_")[2])
        few = len(self.cupboards) == FEW_CUPBOARDS
        x, y, z = self.cupboards[1 if few else number]
        return x - HALF_DEPTH, y, z + (LOW_SHELF if few or number >= HIGH_RODS else HIGH_SHELF)

    def stored(self, rod: Body) -> bool:
        """Whether a rod is where it belongs."""
        return self.in_slot(rod, *self.slot(rod))

    @staticmethod
    def in_slot(rod: Body, front: float, y: float, floor: float) -> bool:
        """Whether a rod's centre is over that shelf."""
        at = rod.position
        return at[0] > front and abs(at[1] - y) < HALF_WIDTH and at[2] > floor

    def grasps(self, rod: Body) -> list[Grasp]:
        """Near either end."""
        return [grasp for offset in OFFSETS for grasp in box_grasps(rod.box, PITCH, REACH, offset)]

    def ease(self, rod: Body) -> tuple[bool, float, float]:
        """Whether a rod lies bare, the room around its best grasp, and how near that is."""
        grasp, room = self.best_grasp(rod.name, self.grasps(rod))
        return not self.covered(rod), room, -self.steps_to(grasp.aim)

    def covered(self, rod: Body) -> bool:
        """Whether another rod lies across this one."""
        higher = [
            other.box for other in self.bodies() if other.position[2] > rod.position[2] + PROPPED
        ]
        return Obstacles(higher).hit_box(rod.box, PROPPED)

    def furniture(self) -> list[Box]:
        """The row of cupboards, as one solid."""
        xs, ys, _ = zip(*self.cupboards, strict=True)
        low = (min(xs) - HALF_DEPTH, min(ys) - HALF_WIDTH, 0.0)
        return [Box.between(low, (max(xs) + HALF_DEPTH, max(ys) + HALF_WIDTH, HEIGHT))]
