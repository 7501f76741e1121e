"""Tossing3D: always the same gentle lob, from wherever the base must stand for it to hit the bin.

This task's velocity targets add torque, so here the arm is several times as fast as elsewhere.
"""

from ..toolbox.program import Attempt, Steps
from ..toolbox.spatial.solids import Box
from ..toolbox.tidybot.grasping import Grasp, TidyBotProgram, box_grasps
from ..toolbox.tidybot.kinematics import Aim, config_of
from ..toolbox.tidybot.motion import WIDEST
from ..toolbox.tidybot.scene import Body
from ..toolbox.tidybot.servo import joint_space

BIN = "bin_0"
PITCH, REACHES = 1.1, (0.55, 0.8)  # Of a grasp. The long reach gets a cube back over the barrier.

# The lob: the hand's (height, pitch, reach) after each step. It opens as the last step begins.
STROKE = (
    (0.35, 0.70, 0.62),
    (0.39, 0.60, 0.67),
    (0.47, 0.45, 0.77),
    (0.55, 0.30, 0.87),
    (0.62, 0.15, 0.95),
)
RANGE = 1.24  # From the shoulder to where the cube comes level with the bin's rim, measured.
SPREAD = 0.08  # Between cubes, so that none lands on another.
FLIGHT = 4  # Steps after the stroke by which a cube has landed.


class GeneratedApproach(TidyBotProgram):
    """Get every cube over the barrier and into the bin."""

    space = joint_space(arm=0.16)

    def plan(self) -> Steps:
        """Pick up and lob the cubes in turn, those with room around them first."""
        while waiting := [cube for cube in self.bodies("cube_") if not self.in_bin(cube)]:
            cube = max(waiting, key=lambda cube: self.best_grasp(cube.name, self.grasps(cube))[1])
            if not (yield from self.pick(cube.name, self.grasps(cube))):
                return
            if not (yield from self.lob(cube.name)):
                return

    def lob(self, name: str) -> Attempt:
        """Line up with the bin, wind up, and push the hand forward and up as it opens."""
        x, y, _ = self.body(BIN).position
        cubes = [cube.name for cube in self.bodies("cube_")]
        y += SPREAD * (cubes.index(name) - (len(cubes) - 1) / 2)
        wound, *stroke, after = (
            Aim(x - RANGE + reach, y, z, 0.0, pitch, reach) for z, pitch, reach in STROKE
        )
        yield from self.travel(wound)
        if self.dropped():
            return False
        for aim in stroke:
            yield self.toward(config_of(aim))
        self.gap, self.held = WIDEST, None
        yield self.toward(config_of(after))
        yield from self.wait(FLIGHT)
        return self.in_bin(self.body(name))

    def grasps(self, cube: Body) -> list[Grasp]:
        """From each of its four sides."""
        return [grasp for reach in REACHES for grasp in box_grasps(cube.box, PITCH, reach)]

    def in_bin(self, cube: Body) -> bool:
        """Whether a cube is within the bin's walls, seen from above."""
        bin_ = self.body(BIN)
        return all(abs(cube.position[i] - bin_.position[i]) < bin_.half[i] for i in (0, 1))

    def clutter(self) -> dict[str, Box]:
        """The bin is positioned by its underside."""
        return super().clutter() | {BIN: self.body(BIN).standing_box}
