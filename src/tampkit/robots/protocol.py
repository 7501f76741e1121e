"""All that tools and the planner know of a robot, simulated or real.

Units are metres, radians and seconds. The world frame has z up and the floor at z = 0.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from tampkit.robots.model import RobotModel

Array = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Frame:
    """One capture of the head camera."""

    depth: NDArray[np.float32]
    """Distance along the optical axis, (height, width); 0 where there is no reading."""
    intrinsics: Array
    """The pinhole matrix, (3, 3)."""
    pose: Array
    """The camera in the world frame, (4, 4): x right, y down, z forward."""
    joints: Array
    """The robot's configuration, in the order of `RobotModel.joints`."""
    opening: float
    """The gap between the fingers."""
    colour: Callable[[], NDArray[np.uint8]]
    """The RGB picture, (height, width, 3). A function, because a simulator draws it on demand."""


@dataclass(frozen=True, eq=False)
class Mask:
    """The pixels of one thing in a frame."""

    name: str
    """The name that was asked for."""
    pixels: NDArray[np.intp]
    """Indices into the flattened picture."""
    score: float = 1.0


@dataclass(frozen=True, eq=False)
class Motion:
    """A timed path from the robot's present configuration. Rows are joined by straight lines."""

    times: Array
    """(rows,), rising from 0."""
    joints: Array
    """(rows, joints). The base's yaw is not wrapped."""
    opening: Array
    """(rows,): the commanded gap between the fingers. They squeeze whatever stops them."""
    capture: NDArray[np.bool_]
    """(rows,): where to take a frame on the way."""

    def table(self) -> Array:
        """The motion as one array: time, opening, capture, then the joints."""
        return np.column_stack([self.times, self.opening, self.capture, self.joints])

    @classmethod
    def from_table(cls, table: NDArray[Any]) -> Motion:
        return cls(table[:, 0], table[:, 3:], table[:, 1], table[:, 2] > 0)

    @classmethod
    def all_from(cls, tables: NDArray[Any]) -> list[Motion]:
        """From their tables one after another, as a run keeps them."""
        starts = np.flatnonzero(tables[:, :1] == 0)
        return [cls.from_table(rows) for rows in np.split(tables, starts)[1:]]

    def sha256(self) -> str:
        return hashlib.sha256(self.table().tobytes()).hexdigest()


class Sensors(Protocol):
    """The part of a robot that tools may use."""

    @property
    def model(self) -> RobotModel: ...

    def capture(self) -> Frame:
        """Take a frame now. Each one has new noise."""


class Robot(Sensors, Protocol):
    def execute(self, motion: Motion) -> list[Frame]:
        """Follow `motion` and come to rest. Returns the frames taken on the way, and a last one."""


class Segmenter(Protocol):
    def segment(self, frame: Frame, names: Sequence[str]) -> list[Mask]:
        """A mask for each visible thing that goes by one of `names`. It may miss some.

        A thing is reported once, under the first of `names` that fits it.
        """
