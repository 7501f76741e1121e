"""Table3D: take the cube nearest to the table's front edge, and lift it.

The shoulder is the slowest joint on the way down. Driving right up to the table and leaning the
hand forward leave it least to do, which saves a step for the nearer half of the table.
"""

from math import cos, pi, sin

import numpy as np

from ..toolbox.program import Steps, names
from ..toolbox.spatial.poses import from_rpy
from .body import BASE
from .driving import whole_steps
from .grasps import try_grasp
from .handling import CLOSE, Handler
from .motion import FOOT, posture
from .things import obstacles

LEAN = 0.2  # Radians from straight down, about the line on which the fingers close.
REACH = 0.325  # Metres from the arm's foot to the hand, where the shoulder turns least.
BITE = 0.008  # Metres of the cube's top and front edges that come between the pads' tips.
TIP = 0.037  # From the tool to those tips.
LIFT = 0.085  # The cube's centre starts 0.025 above the table, and must pass 0.1.


class GeneratedApproach(Handler):
    """Reach straight for a cube, or failing that, come down on one from above."""

    samples = 5

    def plan(self) -> Steps:
        """Pick up a cube and raise it."""
        cubes = sorted(names(self.state, "cube"), key=lambda name: self.things[name].xy[0])
        for pick in (self.snatch, self.pick):
            for cube in cubes:
                if not self.held:
                    yield from pick(cube)
        if not (self.held and (yield from self.rise(LIFT))):
            yield from self.wriggle()

    def snatch(self, name: str) -> Steps:
        """Grasp a cube at the end of one straight line, if that is clear."""
        cube, start = self.things[name], self.config
        x, y = cube.bounds()[0] + BITE - TIP * sin(LEAN), cube.xy[1]
        tool = from_rpy((x, y, cube.top - BITE + TIP * cos(LEAN)), pi - LEAN, 0.0, pi / 2)
        stop = self.things["table"].bounds()[0] - BASE.half[0]
        goal = posture(tool, np.array([min(x - REACH - FOOT[0], stop), y, *start[2:]]))
        if goal is not None and try_grasp(tool, obstacles([cube]), self.others(name)):
            path = np.linspace(start, goal, max(int(whole_steps(goal - start, self.speed)), 1) + 1)
            if self.clearance().allows(path, self.samples):
                yield from self.follow(path, CLOSE)
