"""The judge of an episode, which alone sees the truth."""

from collections import defaultdict
from typing import Literal

import numpy as np

from tampkit.home.furniture import Surface
from tampkit.home.instance import Instance
from tampkit.home.physics import Physics
from tampkit.home.probe import cast
from tampkit.robots.engine import mujoco

Outcome = Literal["solved", "dropped", "damaged"]

HARD_FORCE = 150.0
"""Newtons between two things. The servos reach it about 2 mm into something rigid."""
FALL = 0.05
TIPPED = np.cos(np.radians(45))
RESTING_GAP, FOOT = 0.02, 0.005
WATCH_STEPS = 5
NOTABLE_FORCE = HARD_FORCE / 3
"""Above this at any one point, the referee looks at once."""


class Referee:
    def __init__(self, instance: Instance, physics: Physics) -> None:
        self.outcome: Outcome | None = None
        self.detail = ""
        self._instance, self._physics, self._data = instance, physics, physics.data
        model = instance.model
        self._names = list(instance.items)
        self._pads = [model.body(name).id for name in instance.robot.gripper.bodies]
        self._geom_body = model.geom_bodyid.tolist()
        self._upright = np.array([item.kind.form != "ball" for item in instance.items.values()])
        self._safe_heights = self._data.xipos[physics.bodies, 2]
        """Each object's height when it was last held or still."""

    @property
    def failed(self) -> bool:
        return self.outcome in ("dropped", "damaged")

    def watch(self) -> bool:
        """Look for a failure after a step, and say whether there is one."""
        data = self._data
        if not data.ncon and self._physics.steps % (2 * WATCH_STEPS):
            return False
        if self._physics.steps % WATCH_STEPS == 0 or data.efc_force.max(initial=0) > NOTABLE_FORCE:
            held = self._judge_contacts()
            if not self.failed:
                self._judge_objects(held)
        return self.failed

    def conclude(self) -> None:
        """Decide, when a motion has ended, whether the goal holds."""
        if self.failed:
            return
        touched = {second for first, second in self._forces() if first == "robot"}
        moving = dict(zip(self._names, self._physics.moving(), strict=True))
        solved = all(
            name not in touched
            and not moving[name]
            and rests_on(self._instance, self._data, name, goal.other)
            for name, goal in self._instance.task.goal.items()
        )
        self.outcome = "solved" if solved else None

    def _forces(self) -> dict[tuple[str, str], float]:
        """The normal force between things, with the robot named first."""
        forces: dict[tuple[str, str], float] = defaultdict(float)
        names = self._instance.geom_names
        for (first, second), force in self._contacts():
            pair = sorted((names[first], names[second]), key=lambda name: (name != "robot", name))
            forces[pair[0], pair[1]] += force
        return forces

    def _contacts(self) -> list[tuple[list[int], float]]:
        contact = self._data.contact
        active = contact.efc_address >= 0
        forces = self._data.efc_force[contact.efc_address[active]]
        return list(zip(contact.geom[active].tolist(), forces.tolist(), strict=True))

    def _judge_contacts(self) -> set[str]:
        """Returns what both fingers touch."""
        if not self._data.ncon:
            return set()
        names = self._instance.geom_names
        pinched: dict[int, set[str]] = {pad: set() for pad in self._pads}
        pads_alone: dict[str, bool] = defaultdict(lambda: True)
        for geoms, _ in self._contacts():
            for geom, other in (geoms, geoms[::-1]):
                if self._geom_body[geom] in pinched:
                    pinched[self._geom_body[geom]].add(names[other])
                elif names[geom] == "robot":
                    pads_alone[names[other]] = False
        held = set.intersection(*pinched.values())
        for (first, second), force in self._forces().items():
            gripped = first == "robot" and second in held
            if gripped and second in self._names and pads_alone[second]:
                continue  # A real load on a loose object shows where it meets something else.
            squeeze = 2 * self._instance.robot.gripper.force * gripped
            if force - squeeze > HARD_FORCE and {first, second} & {"robot", *held}:
                if second in held and first != "robot":
                    first, second = second, first
                target = "itself" if first == second else f"the {second}"
                self._fail("damaged", f"The {first} hit {target} with {force:.0f} N.")
        return held

    def _judge_objects(self, held: set[str]) -> None:
        bodies = self._physics.bodies
        heights = self._data.xipos[bodies, 2]
        loose = np.array([name not in held for name in self._names])
        safe = ~loose | ~self._physics.moving()
        self._safe_heights[safe] = heights[safe]
        for index, name in enumerate(self._names):
            if (mouth := _bin_for(self._instance, name)) and mouth.spans(
                self._data.xipos[bodies[index]]
            ):
                loose[index], self._safe_heights[index] = False, heights[index]
        for index in np.flatnonzero(loose & self._upright & (self._data.xmat[bodies, 8] < TIPPED)):
            self._fail("damaged", f"The {self._names[index]} was knocked over.")
        for index in np.flatnonzero(self._safe_heights - heights > FALL):
            self._fail("dropped", f"The {self._names[index]} fell.")

    def _fail(self, outcome: Outcome, detail: str) -> None:
        if not self.failed:
            self.outcome, self.detail = outcome, detail


def _bin_for(instance: Instance, name: str) -> Surface | None:
    """The mouth of the bin that the goal has an object thrown into. There it may fall and tip."""
    goal = instance.task.goal.get(name)
    furnishing = instance.plan.furnishings.get(goal.other) if goal else None
    return furnishing.hollow if furnishing else None


def rests_on(instance: Instance, data: mujoco.MjData, name: str, support: str) -> bool:
    """Whether `support`, or a part of it, is right below the middle of an object, or around it."""
    if (furnishing := instance.plan.furnishings.get(support)) and (mouth := furnishing.hollow):
        return mouth.spans(centre := instance.centre(data, name)) and centre[2] < mouth.z
    model, down = instance.model, np.array([0, 0, -1.0])
    # From its middle, the ray would start inside whatever lies in a plate.
    foot = instance.centre(data, name) + down * (instance.items[name].size[2] / 2 - FOOT)
    drop, geom = cast(model, data, foot, down, skip=instance.body(name))
    return drop <= FOOT + RESTING_GAP and any(
        model.geom(geom).name in thing.geoms
        for thing in instance.scene.things
        if thing.name == support
    )
