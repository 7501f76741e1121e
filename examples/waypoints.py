"""An environment of your own: a plain Gymnasium environment, with a few facts in its metadata.

tampkit check examples/waypoints.py:Waypoints
tampkit evaluate examples/waypoints.py:Waypoints --program examples/waypoints_program
"""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

MOST_WAYPOINTS = 8
REACH = 0.05
PIXELS = 200

TASK = """
## Task

A point robot in the unit square must visit every waypoint, in any order, by ending a step within
0.05 of it. Row 0 of the observation is the robot, and each later row is a waypoint: x, y, and 1
while it is still to be visited. An action moves the robot by (dx, dy).
"""


class Waypoints(gymnasium.Env):
    metadata = {  # noqa: RUF012
        "render_modes": ["rgb_array"],
        "tampkit": {
            "task": TASK,
            "design_counts": [1, 2],
            "counts": [1, 2, 4],
            "max_count": MOST_WAYPOINTS,
            "horizon": 10,
            "steps_per_object": 12,
        },
    }

    def __init__(self) -> None:
        self.action_space = gymnasium.spaces.Box(-0.1, 0.1, (2,))
        self.observation_space = gymnasium.spaces.Box(0, 1, (1 + MOST_WAYPOINTS, 3))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=seed)
        count = (options or {}).get("object_count", 1)
        self.rows = np.zeros((1 + MOST_WAYPOINTS, 3), np.float32)
        self.rows[: 1 + count, :2] = self.np_random.uniform(size=(1 + count, 2))
        self.rows[1 : 1 + count, 2] = 1
        return self.rows.copy(), {}

    def step(
        self, action: NDArray[np.float32]
    ) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        robot = self.rows[0, :2] = np.clip(self.rows[0, :2] + action, 0, 1)
        self.rows[np.linalg.norm(self.rows[:, :2] - robot, axis=1) < REACH, 2] = 0
        solved = not self.rows[:, 2].any()
        return self.rows.copy(), -1.0, solved, False, {}

    def render(self) -> NDArray[np.uint8]:
        picture = np.full((PIXELS, PIXELS, 3), 255, np.uint8)
        y, x = np.mgrid[1 : 0 : PIXELS * 1j, 0 : 1 : PIXELS * 1j]
        for index, (centre_x, centre_y, waiting) in enumerate(self.rows):
            if index == 0 or waiting:
                disc = np.hypot(x - centre_x, y - centre_y) < REACH
                picture[disc] = (230, 120, 30) if waiting else (40, 80, 200)
        return picture
