"""Reading shapes and the robot out of a kinematic2d observation."""

from ..program import Object, State, features
from .robot import Config, Robot
from .shapes import Rect


def read_rect(state: State, obj: Object | str, suffix: str = "") -> Rect:
    """A rectangular object. The inner part of a double rectangle has the `suffix` "1"."""
    values = features(state, obj)
    return Rect.from_corner(*(values[f + suffix] for f in ("x", "y", "theta", "width", "height")))


def read_robot(state: State) -> Robot:
    """The robot's dimensions."""
    values = features(state, "robot")
    return Robot(
        values["base_radius"],
        values["arm_length"],
        values["gripper_width"],
        values["gripper_height"],
    )


def read_config(state: State, robot: Object) -> Config:
    """Where the robot is. This runs on every step, so it reads the features by position."""
    x, y, theta, _, arm = state[robot][:5].tolist()
    return Config(x, y, theta, arm)


def read_rects(state: State, prefix: str) -> list[Rect]:
    """The rectangular objects whose names start with `prefix`, in the order of their names."""
    return [read_rect(state, obj) for obj in state if obj.name.startswith(prefix)]
