"""SweepIntoDrawer3D: hook the drawer open by its handle, then drop the cubes in one by one.

The wiper is left alone: five short carries take fewer steps than fetching it would.
"""

from math import inf, pi

from ..toolbox.program import Steps
from ..toolbox.spatial.solids import Box
from ..toolbox.tidybot.grasping import LOOSE
from ..toolbox.tidybot.heaps import REACH, HeapProgram
from ..toolbox.tidybot.kinematics import DOWN, Aim
from ..toolbox.tidybot.kitchen import FRONT, ISLAND, TOP
from ..toolbox.tidybot.scene import Body, row

DRAWER, WIPER = "kitchen_island_drawer_s1c1", "wiper_0"
HALF_WIDTH, FACE, HANDLE = 0.332, 0.02, 0.06  # The face and the handle stand this proud of it.
UNDERSIDE, RIM = 0.2, 0.444
HOOK = Aim(FRONT + 0.042, 0.0, 0.33, pi, 1.3, 0.7)  # Between the face and the handle, if shut.
HOOK_DEPTH, CLEAR = 0.03, 0.05
OPEN, OPEN_ENOUGH, PULL_PACE = 0.1, 0.06, 0.025
CHUTE = 0.2  # Cubes are dropped at most this far from the drawer's middle line.


class GeneratedApproach(HeapProgram):
    """Get five cubes from the top of the island into a drawer."""

    def plan(self) -> Steps:
        """Open the drawer, and move whichever cube has room for the fingers."""
        while waiting := [cube for cube in self.bodies("cube") if not self.stowed(cube)]:
            if self.opening() < OPEN_ENOUGH:
                yield from self.open_drawer()
                continue
            pinch, room = self.best_pinch(waiting, self.clutter())
            if room < 0:
                yield from self.loosen(waiting)
            elif (yield from self.take(pinch)):
                yield from self.drop(
                    FRONT + self.opening() / 2, min(max(self.aim.y, -CHUTE), CHUTE)
                )
            else:
                return

    def open_drawer(self) -> Steps:
        """Slip the closed fingers behind the handle, back away, and draw them out."""
        self.gap = 0.0
        hook = HOOK.moved(x=self.opening())
        yield from self.travel(hook.advanced(-HOOK_DEPTH), LOOSE)
        yield from self.glide(hook, tolerance=LOOSE)
        pulled = HOOK.moved(x=OPEN)
        yield from self.glide(pulled, PULL_PACE, inf)
        yield from self.glide(pulled.advanced(-HOOK_DEPTH), tolerance=inf)
        clear = Aim(self.edge() + FACE, 0.0, TOP + CLEAR, pi, DOWN, REACH)
        yield from self.glide(clear, tolerance=inf)

    def stowed(self, cube: Body) -> bool:
        """Whether a cube is in the drawer, or falling into it."""
        x, y, z = cube.position
        return x < FRONT + self.opening() and abs(y) < HALF_WIDTH and UNDERSIDE < z < TOP

    def opening(self) -> float:
        """How far the drawer is out."""
        return row(self.state, DRAWER)[0]

    def edge(self) -> float:
        """The drawer's handle."""
        return FRONT + self.opening() + HANDLE

    def furniture(self) -> list[Box]:
        """The island, the drawer as far as it is out, and its handle."""
        face = FRONT + self.opening() + FACE
        return [
            ISLAND,
            Box.between((FRONT, -HALF_WIDTH, UNDERSIDE), (face, HALF_WIDTH, RIM)),
            Box.between((FRONT, -1.0, 0.0), (self.edge(), 1.0, 0.328)),
        ]

    def clutter(self) -> dict[str, Box]:
        """The wiper is positioned by its underside."""
        return super().clutter() | {WIPER: self.body(WIPER).standing_box}
