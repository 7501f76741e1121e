"""A program for examples/waypoints.py: head for the nearest waypoint still to be visited."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class GeneratedApproach:
    def __init__(self, action_space: Any, observation_space: Any, primitives: Any) -> None:
        self.space = action_space

    def reset(self, state: NDArray[np.float32], info: dict[str, Any]) -> None:
        pass

    def get_action(self, state: NDArray[np.float32]) -> NDArray[np.float32]:
        offsets = state[state[:, 2] > 0, :2] - state[0, :2]
        nearest = offsets[np.linalg.norm(offsets, axis=1).argmin()]
        return np.clip(nearest, self.space.low, self.space.high)
