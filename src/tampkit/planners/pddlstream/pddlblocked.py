"""PddlBlocked: fetch a spare from the far table, or move the blocker to free the penned block."""

from collections.abc import Iterator
from math import pi
from typing import Any

from tampkit.envs.pddlstream.pddl_scenes.blocked import Blocked
from tampkit.envs.pddlstream.pddl_scenes.solids import Solid, turned

from ...programs.pddlstream.handling import read_box
from ...programs.pddlstream.pddlblocked import BLOCKER, GAP, GREEN, GRIP, LANE, WALLS
from ...programs.pddlstream.room import table_parts
from ...programs.toolbox.program import Steps, names
from ...programs.toolbox.spatial.poses import upright, yaw_of
from ...programs.toolbox.spatial.solids import Obstacles
from ..operators import Fact, Operator, hand_fact, putting, taking
from .skills import Pr2Planner


class GeneratedApproach(Pr2Planner):
    """The pen's walls are not observed. They follow from where the penned block starts."""

    env = "PddlBlocked"

    def begin(self) -> None:
        pen = read_box(self.state, GREEN).pose
        self.pen, self.lane = [wall.placed(pen) for wall in WALLS], LANE.placed(pen)

    def simulator(self) -> Any:
        scene = Blocked()
        scene.reset(seed=0, options=dict(self.info))
        scene.walls = [
            Solid(tuple(pose[:3, 3].tolist()), tuple(half), turned(yaw_of(pose)))
            for pose, half in self.pen
        ]
        return scene

    def facts(self) -> Iterator[Fact]:
        yield hand_fact(self.held)
        yield "pen-shut" if Obstacles([self.lane]).hit_box(self.blocks[BLOCKER], 0) else "pen-open"

    def goal(self) -> list[Fact]:
        return ["delivered"]

    def operators(self) -> Iterator[Operator]:
        yield taking(self.take, BLOCKER, needs=["pen-shut"], deletes=["pen-shut"])
        yield putting(self.set_aside, BLOCKER, adds=["pen-open"])
        for name in names(self.state, "green"):
            yield taking(self.take, name, needs=["pen-open"] if name == GREEN else [])
            yield putting(self.deliver, name, adds=["delivered"])

    def work_at(self, near: bool) -> None:
        """Make one table that which the skills work at, and the other an obstacle."""
        tables = [read_box(self.state, name) for name in ("far_table", "near_table")]
        self.table, self.walls = tables[near], [*self.pen, *table_parts(tables[not near])]

    def take(self, name: str) -> Steps:
        """Take a block by any of its sides. The penned one has only one within reach."""
        self.work_at(near=name in (GREEN, BLOCKER))
        yaw = 0.0 if name == GREEN else self.rng.randrange(4) * pi / 2
        yield from self.lift(name, upright((0, 0, 0), yaw) @ GRIP)

    def set_aside(self, name: str) -> Steps:
        """Drop the blocker anywhere on the table that is out of the pen's way."""
        self.work_at(near=True)
        avoid = [*self.pen, self.lane]
        yield from self.drop_on(name, self.table, avoid, GAP, self.rng.uniform(-pi, pi))

    def deliver(self, name: str) -> Steps:
        """Drop a green block anywhere on the plate."""
        self.work_at(near=True)
        plate = read_box(self.state, "plate")
        yield from self.drop_on(name, plate, self.pen, GAP, self.rng.uniform(-pi, pi))
