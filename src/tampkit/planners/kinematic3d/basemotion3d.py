"""BaseMotion3D: one operator. Only the simulator knows where the walls are."""

from math import cos, pi, sin, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Named here for the launcher to import it, as it does other libraries, before the clock starts.
import tampkit.envs.kinder.speedups.kinematic3d  # noqa: F401

from ...programs.toolbox.joints import JointSpace
from ...programs.toolbox.program import Steps
from ..operators import Fact, Operator
from ..planner import Planner

TOLERANCE = 0.049  # Metres from the target. The goal allows 0.05.


class GeneratedApproach(Planner[NDArray[Any]]):
    """The observation starts with the base's pose, and ends with the target's position."""

    env = "BaseMotion3D"

    def facts(self) -> list[Fact]:
        return ["away"]

    def goal(self) -> list[Fact]:
        return ["at-target"]

    def operators(self) -> list[Operator]:
        return [Operator(self.drive, (), ["away"], ["at-target"], ["away"])]

    def drive(self) -> Steps:
        """Go straight to a point near the target, ending at any quarter turn."""
        x, y = self.state[-3:-1].tolist()
        distance, bearing = TOLERANCE * sqrt(self.rng.random()), self.rng.uniform(-pi, pi)
        heading = self.rng.randrange(-2, 2) * pi / 2
        goal = x + distance * cos(bearing), y + distance * sin(bearing), heading
        space = JointSpace((), (), self.action_space.high[:3].tolist(), circular=(2,))
        for point in space.line(self.state[:3].tolist(), goal):
            action = np.zeros(self.action_space.shape)
            action[:3] = space.difference(self.state[:3].tolist(), point)
            yield action
