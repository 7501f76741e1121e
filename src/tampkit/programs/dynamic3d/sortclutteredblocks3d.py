"""SortClutteredBlocks3D: take whichever cube has room for the fingers, and drop it into its bin.

When none has, a bin that is in the hand's way is dragged aside, or a cube is shoved off the heap.
"""

from itertools import product
from math import copysign, dist, pi

from ..toolbox.program import Steps, names
from ..toolbox.spatial.poses import apply, inverse, yaw_of
from ..toolbox.spatial.solids import Box
from ..toolbox.tidybot.heaps import HeapProgram
from ..toolbox.tidybot.pinches import Pinch, rooms
from ..toolbox.tidybot.scene import Body

BINS = ("bin_red", "bin_green", "bin_blue", "bin_yellow")
TABLE = Box.between((-0.3, -0.6, 0.0), (0.3, 0.6, 0.4))
INSIDE = 0.036  # A cube this near the axis of a bin is in it, and not on its rim.
SPOTS = list(product((-0.018, 0.0, 0.018), repeat=2))  # Where cubes are dropped, in a bin's frame.
WALL = (0.045, 0.085)  # Where a bin is held: out from its axis, and up.
WALL_GAP = 0.03
ASIDE, TWIST, DRAG_PACE = 0.06, 0.15, 0.015
SETTLE = 3  # Steps for the last cube to land.


class GeneratedApproach(HeapProgram):
    """Sort a heap of cubes into four bins by colour."""

    def begin(self) -> None:
        """Work out each cube's bin from its number."""
        cubes = names(self.state, "cube")
        self.bins = {name: BINS[len(BINS) * i // len(cubes)] for i, name in enumerate(cubes)}

    def plan(self) -> Steps:
        """Empty the heap. If that is not enough, a cube has rolled hard up against a wall.

        The goal region ends just there, so the bin gets a twist, which shifts the two a little.
        """
        while waiting := [cube for cube in self.bodies("cube") if not self.binned(cube)]:
            pinch, room = self.best_pinch(waiting, self.clutter())
            if room < 0:
                yield from self.make_room(waiting)
            elif (yield from self.take(pinch)):
                yield from self.drop(*self.free_spot(pinch.name))
            else:
                return
        yield from self.wait(SETTLE)
        outermost = max(self.bodies("cube"), key=lambda cube: max(map(abs, self.in_bin(cube)[:2])))
        yield from self.drag(self.body(self.bins[outermost.name]), 0.0)

    def make_room(self, cubes: list[Body]) -> Steps:
        """Drag a bin away if only bins are in the way of some cube. If not, loosen the heap."""
        pinch, room = self.best_pinch(cubes, {cube.name: cube.box for cube in cubes})
        if room < 0:
            yield from self.loosen(cubes)
            return
        tub = min(map(self.body, BINS), key=lambda b: rooms([pinch], {b.name: b.standing_box})[0])
        yield from self.drag(tub, copysign(ASIDE, tub.position[1] - pinch.point[1]))

    def drag(self, tub: Body, distance: float) -> Steps:
        """Hold a bin by a wall, and slide it along the table with a slight twist."""
        yaw = yaw_of(tub.pose)
        walls = [
            Pinch(tub.name, apply(tub.pose, (x * WALL[0], y * WALL[0], WALL[1])), a, WALL_GAP)
            for x, y, a in ((1, 0, yaw), (0, 1, yaw + pi / 2), (0, -1, yaw + pi / 2))
        ]
        wall = min(walls, key=lambda wall: abs(self.above(wall).roll - self.aim.roll))
        yield from self.descend(wall)
        yield from self.close()
        end = self.aim.moved(y=distance)
        yield from self.glide(end._replace(roll=end.roll + TWIST), DRAG_PACE)
        self.gap = WALL_GAP
        yield from self.wait(2)
        yield from self.rise()

    def free_spot(self, name: str) -> tuple[float, float]:
        """The point in a cube's bin that is furthest from the cubes already there."""
        mates = [cube for cube, tub in self.bins.items() if tub == self.bins[name] and cube != name]
        taken = [self.in_bin(cube)[:2] for cube in map(self.body, mates) if self.binned(cube)]
        spot = max(SPOTS, key=lambda spot: min((dist(spot, at) for at in taken), default=0.0))
        x, y, _ = apply(self.body(self.bins[name]).pose, (*spot, 0.0) if mates else (0, 0, 0))
        return x, y

    def in_bin(self, cube: Body) -> list[float]:
        """A cube's position in the frame of its bin."""
        tub = self.body(self.bins[cube.name])
        position: list[float] = apply(inverse(tub.pose), cube.position).tolist()
        return position

    def binned(self, cube: Body) -> bool:
        """Whether a cube is between the walls of its bin."""
        x, y, z = self.in_bin(cube)
        return max(abs(x), abs(y)) < INSIDE and z > 0

    def edge(self) -> float:
        """The near edge of the table."""
        return float(TABLE.half[0])

    def furniture(self) -> list[Box]:
        """The table, as a solid."""
        return [TABLE]

    def clutter(self) -> dict[str, Box]:
        """Bins are positioned by their undersides."""
        return super().clutter() | {name: self.body(name).standing_box for name in BINS}
