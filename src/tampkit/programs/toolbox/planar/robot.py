"""The suction robot: a round base, a telescopic arm, and a flat gripper across the arm's end."""

from math import cos, hypot, sin
from typing import NamedTuple

from ..joints import Point
from .shapes import Pose, Rect


class Config(NamedTuple):
    """The base's centre and heading, and the distance from there to the gripper's centre."""

    x: float
    y: float
    theta: float
    arm: float


def hand(config: Point) -> Pose:
    """The frame at the gripper's centre, with x pointing away from the base."""
    x, y, theta, arm = config
    return Pose(x + arm * cos(theta), y + arm * sin(theta), theta)


def reaching(pose: Pose, arm: float) -> Config:
    """The configuration whose `hand` is at `pose`, with the arm out by `arm`."""
    return Config(*pose.point(-arm, 0.0), pose.theta, arm)


def in_hand(config: Point, rect: Rect) -> Rect:
    """A rectangle of the world in the frame of the hand, where it stays fixed while held."""
    return rect.placed(hand(config).inverse())


class Robot(NamedTuple):
    """Dimensions, in metres. The arm runs from `radius` to `arm_length`.

    The gripper is `gripper_width` thick along the arm, and `gripper_height` long across it.
    """

    radius: float
    arm_length: float
    gripper_width: float
    gripper_height: float

    @property
    def standoff(self) -> float:
        """From the hand to a face that it grasps: midway between touching and losing suction."""
        return 1.25 * self.gripper_width

    @property
    def turning_radius(self) -> float:
        """The radius swept by turning on the spot with the arm drawn in."""
        return hypot(self.radius + self.gripper_width / 2, self.gripper_height / 2)

    def gripper(self, config: Point) -> Rect:
        """The gripper, in the world frame."""
        return Rect(*hand(config), self.gripper_width / 2, self.gripper_height / 2)

    def arm(self, config: Point) -> Rect:
        """The arm, in the world frame."""
        x, y, theta, arm = config
        return Rect(*hand((x, y, theta, arm / 2)), arm / 2, self.gripper_width / 4)

    def suction(self, config: Point) -> Rect:
        """The patch ahead of the gripper. The vacuum holds every movable object that touches it."""
        x, y, theta, arm = config
        return self.gripper((x, y, theta, arm + 1.5 * self.gripper_width))
