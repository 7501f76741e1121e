"""BaseMotion3D: drive at the target, each axis at full speed.

One wall comes within reach. For a target beside it, the base turns a flat side to the wall and
stops just short. A target within 0.204 m of that wall cannot be reached at all.
"""

from math import atan2, hypot

import numpy as np
from numpy.typing import NDArray

from ..toolbox.program import Program, Steps

WALL_LEFT, WALL_RIGHT, WALL_Y = -0.4737, 1.1421, -2.1633  # From the room's mesh.
HALF_WIDTH = 0.2542  # From the base's centre to its nearest side, and a little to spare.
RADIUS = 0.38  # To its corners.


class GeneratedApproach(Program[NDArray[np.float32]]):
    """The observation starts with the base's pose, and ends with the target's position."""

    def plan(self) -> Steps:
        """Close the distance to the parking place."""
        goal = parking(*self.state[-3:-1].tolist())
        action = np.zeros(self.action_space.shape)
        while True:
            action[:3] = goal - self.state[:3]
            yield action


def parking(x: float, y: float) -> NDArray[np.float64]:
    """The pose of the base (x, y, heading) that is nearest to a point and clear of the wall."""
    wall_x = min(max(x, WALL_LEFT), WALL_RIGHT)
    dx, dy = x - wall_x, y - WALL_Y
    distance = hypot(dx, dy)
    if distance > RADIUS:
        return np.array([x, y, 0.0])
    push = max(HALF_WIDTH / distance, 1.0)
    return np.array([wall_x + push * dx, WALL_Y + push * dy, atan2(-dx, dy)])
