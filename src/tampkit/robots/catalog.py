"""The robots, by name."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from tampkit.errors import unknown

if TYPE_CHECKING:
    from tampkit.robots.model import RobotModel

ROBOTS = ("rby1", "g1")


@cache
def robot_model(name: str = "rby1") -> RobotModel:
    """The model of a robot, built once in a process."""
    if name not in ROBOTS:
        raise unknown("robot", name, ROBOTS)
    return import_module(f"tampkit.robots.{name}").build()
