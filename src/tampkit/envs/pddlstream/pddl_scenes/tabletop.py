"""The rules of the two scenes in which a PR2 moves blocks between tables and a plate."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from math import dist, pi, sin
from typing import ClassVar

import numpy as np
import pybullet

from . import furniture, pr2
from .drawing import Studio, View
from .scene import Picture, Row, Scene
from .solids import UNTURNED, Solid, Vector

FRAME = ("x", "y", "z", "qx", "qy", "qz", "qw")
POSE_FEATURES = [f"pose_{axis}" for axis in FRAME]
SIZE_FEATURES = [f"half_extent_{axis}" for axis in "xyz"]
ROBOT_FEATURES = [
    *("base_x", "base_y", "base_rot", *(f"joint_{number}" for number in range(1, 8))),
    *("gripper_opening", "grasp_active", *(f"grasp_tf_{axis}" for axis in FRAME)),
]
# Where things are in the robot's row, and in a block's.
CONFIG, OPENING, GRASP_ACTIVE, GRASP = slice(10), 10, 11, slice(12, 19)
POSE, HELD = slice(7), 7

NO_GRASP = (0.0, 0.0, 0.0, *UNTURNED)
COMMAND = 0.5
"""The gripper closes below minus this, and opens above it."""
ON = 0.01
"""How far a block's underside may be from the top of what it is on."""
BLOCK_GAP = 0.05
"""Between blocks that a reset scatters."""
DRAWN_GRIP = 0.41
"""Fingers that hold a block are drawn at this angle, against its sides."""


def robot_at(*config: float) -> tuple[str, Sequence[float]]:
    """The robot's entry in a layout, with its gripper open."""
    return "robot", (*config, pr2.OPEN, 0, *NO_GRASP)


def surface(solid: Solid) -> tuple[str, Sequence[float]]:
    """A table's or a plate's entry in a layout."""
    return "surface", (*solid.centre, *solid.orientation, *solid.half)


def block(solid: Solid) -> tuple[str, Sequence[float]]:
    """A block's entry in a layout."""
    return "block", (*solid.centre, *solid.orientation, 0, *solid.half)


class Tabletop(Scene):
    """A PR2, tables, a surface named `plate`, and blocks."""

    FEATURES: ClassVar = {
        "robot": ROBOT_FEATURES,
        "surface": [*POSE_FEATURES, *SIZE_FEATURES],
        "block": [*POSE_FEATURES, "grasp_active", *SIZE_FEATURES],
    }
    ACTION_LIMITS = (*[0.2] * 10, 1.0)
    WINDOW: ClassVar[Vector]
    """How far from the tool a block's centre may be grasped, along each of the tool's axes."""
    STEEPEST: ClassVar[float] = pi / 2
    """The largest angle between the approach of a grasp and the horizontal."""

    def __init__(self) -> None:
        super().__init__()
        self.pr2 = self.resources.enter_context(closing(pr2.Pr2()))
        self.walls: list[Solid] = []
        """Fixed obstacles that are not in the state."""

    @abstractmethod
    def colour(self, name: str) -> Vector:
        """A block's colour."""

    @abstractmethod
    def view(self) -> View:
        """The main camera."""

    def solid(self, name: str) -> Solid:
        """The box of a block or a surface."""
        row = tuple(self.rows[name].tolist())
        return Solid(row[:3], row[-3:], row[3:7])

    def refresh(self) -> None:
        blocks = self.names("block")
        self.held = next((name for name in blocks if self.rows[name][HELD] > 0.5), None)
        self.loose = {name: self.solid(name) for name in blocks if name != self.held}
        self.plate = replace(self.solid("plate"), colour=furniture.PLATE_COLOUR)
        self.tables = [self.solid(name) for name in self.names("surface") if name != "plate"]
        parts = [part for table in self.tables for part in furniture.parts(table)]
        self.fixed = [*parts, self.plate, *self.walls]
        self.obstacles = pr2.Obstacles([*self.fixed, *self.loose.values()])
        self.on_plate = {
            name: solid
            for name, solid in self.loose.items()
            if abs(solid.bottom - self.plate.top) <= ON and solid.within(self.plate)
        }

    def require_consistent(self, rows: dict[str, Row]) -> None:
        held = [name for name in self.names("block") if rows[name][HELD] > 0.5]
        if len(held) != int(rows["robot"][GRASP_ACTIVE] > 0.5):
            raise ValueError(
                "grasp_active must be 1 on the robot and one block, or on nothing. Here it is "
                f"{rows['robot'][GRASP_ACTIVE]:g} on the robot, and 1 on {held or 'no block'}."
            )
        for name, row in rows.items():
            quaternion = row[GRASP][3:] if name == "robot" else row[POSE][3:]
            if (held or name != "robot") and abs(np.linalg.norm(quaternion) - 1) > 1e-3:
                raise ValueError(f"The quaternion of {name}, {quaternion}, must have length 1.")
            if name != "robot" and (row[-3:] <= 0).any():
                raise ValueError(f"The half extents of {name}, {row[-3:]}, must be above 0.")

    def apply(self, action: list[float]) -> None:
        self._move(action[CONFIG])
        if action[-1] < -COMMAND and not self.held:
            self._close()
        elif action[-1] > COMMAND:
            self._open()

    def _move(self, change: list[float]) -> None:
        """Move the robot and what it holds, unless either would end up in collision."""
        robot = self.rows["robot"]
        config = self.pr2.moved(robot[CONFIG].tolist(), change)
        pr2.pose(self.pr2, config, float(robot[OPENING]))
        if self.pr2.hits(self.obstacles, self.pr2.links):
            return
        if self.held:
            grasp = robot[GRASP].tolist()
            centre, turn = pybullet.multiplyTransforms(*self.pr2.tool(), grasp[:3], grasp[3:])
            if self.pr2.load_hits(self.obstacles, Solid(centre, self.solid(self.held).half, turn)):
                return
            self.rows[self.held][POSE] = (*centre, *turn)
        robot[CONFIG] = config

    def _close(self) -> None:
        """Close the fingers, and take the nearest block in the window."""
        robot = self.rows["robot"]
        robot[OPENING] = pr2.CLOSED
        pr2.pose(self.pr2, robot[CONFIG].tolist(), pr2.CLOSED)
        position, orientation = self.pr2.tool()
        if abs(pybullet.getMatrixFromQuaternion(orientation)[6]) > sin(self.STEEPEST) + 1e-6:
            return
        world = pybullet.invertTransform(position, orientation)
        for name, solid in sorted(self.loose.items(), key=lambda x: dist(x[1].centre, position)):
            offset, turn = pybullet.multiplyTransforms(*world, solid.centre, solid.orientation)
            if all(abs(x) <= limit for x, limit in zip(offset, self.WINDOW, strict=True)):
                robot[GRASP] = (*offset, *turn)
                robot[GRASP_ACTIVE] = self.rows[name][HELD] = 1
                self.refresh()
                return

    def _open(self) -> None:
        """Open the fingers, unless the block in them has nowhere to land."""
        robot = self.rows["robot"]
        if self.held:
            landed = self._landing(self.solid(self.held))
            pr2.pose(self.pr2, robot[CONFIG].tolist(), pr2.OPEN)
            on_robot = self.pr2.hits(pr2.Obstacles([landed]), self.pr2.links_but_hand)
            if on_robot or any(map(landed.overlaps, self.obstacles.solids)):
                return
            self.rows[self.held][POSE] = (*landed.centre, *landed.orientation)
            robot[GRASP] = NO_GRASP
            robot[GRASP_ACTIVE] = self.rows[self.held][HELD] = 0
            self.refresh()
        robot[OPENING] = pr2.OPEN

    def _landing(self, solid: Solid) -> Solid:
        """The block, level, on the highest surface that is under any part of it."""
        solid = solid.levelled()
        below = [each for each in (*self.tables, self.plate) if each.top < solid.centre[2]]
        tops = [each.top for each in below if solid.covers_part_of(each)]
        return solid.resting_at(max(tops, default=0.0))

    @cached_property
    def _studio(self) -> Studio:
        studio = self.resources.enter_context(closing(Studio(pr2.MODEL)))
        studio.set_joints(pr2.FIXED)
        return studio

    def render(self) -> Picture:
        """The robot at work, and to the right of that each table from above."""
        robot, studio = self.rows["robot"].tolist(), self._studio
        pr2.pose(studio, robot[CONFIG], DRAWN_GRIP if self.held else robot[OPENING])
        blocks = [replace(self.solid(n), colour=self.colour(n)) for n in self.names("block")]
        studio.show([*furniture.FLOOR, *self.fixed, *blocks])
        views = [self.view(), *map(furniture.from_above, self.tables)]
        return np.hstack([studio.photograph(view) for view in views])
