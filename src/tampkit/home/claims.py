"""Drawing instances until one is what its task says, and can be solved."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from tampkit.errors import UsageError
from tampkit.home.instance import Instance
from tampkit.home.probe import Probe
from tampkit.home.reach import find_grasp
from tampkit.home.rearranging import drawer_shut, moved, opened, resting_places
from tampkit.home.rooms import Unfit
from tampkit.home.sight import ENOUGH_PIXELS, is_hidden, is_visible
from tampkit.home.task import Task
from tampkit.robots.model import RobotModel
from tampkit.robots.protocol import Array

DRAWS = 30
WAY_IN = 0.08
"""The straight approach that a grasp needs to be part of a solution, but not to refute a claim."""


def checked_instance(task: Task, robot: RobotModel, rng: np.random.Generator) -> Instance:
    """The first instance that `rng` draws of which `check` has no complaint."""
    faults: Counter[str] = Counter()
    for _ in range(DRAWS):
        try:
            instance = Instance.draw(task, robot, rng)
            check(instance)
        except Unfit as error:
            faults[str(error)] += 1
        else:
            return instance
    [(fault, _)] = faults.most_common(1)
    raise UsageError(f"{task.name}: none of {DRAWS} kitchens fitted the task. {fault}")


def check(instance: Instance) -> None:
    """Raise `Unfit` unless every claim holds and the goal is within the robot's reach."""
    checker = _Checker(instance)
    checker.roomy()
    for claim, name in instance.task.claims:
        getattr(checker, claim)(name)
    checker.solvable()


class _Checker:
    """Has a method for each of the claims that a task file can make."""

    def __init__(self, instance: Instance) -> None:
        self._instance, self._task, self._probe = instance, instance.task, Probe(instance)

    def visible(self, name: str) -> None:
        if not is_visible(self._showing(self._instance.start), name):
            raise Unfit(
                f"claims.visible: No view shows {ENOUGH_PIXELS} pixels of the {name}. "
                "Put it in the open, or remove the claim."
            )

    def hidden(self, name: str) -> None:
        if not is_hidden(self._showing(self._instance.start), name):
            raise Unfit(
                f"claims.hidden: The robot can see the {name}. Put it in the refrigerator or the "
                "drawer, or behind a cracker box on the counter, or remove the claim."
            )

    def blocked(self, name: str) -> None:
        for blocker, state in self._behind_each_blocker(name):
            if find_grasp(self._showing(state), name) is not None:
                raise Unfit(
                    f"claims.blocked: The robot can grasp the {name} in spite of the {blocker}. "
                    "Put something larger in front of it, or remove the claim."
                )
        self._pick(self._instance.start, name, "claims.blocked")

    def obstructed(self, name: str) -> None:
        loads = [load for load, goal in self._task.unmet().items() if goal.other == name]
        for blocker, state in self._behind_each_blocker(name):
            for load in loads:
                if self._can_put(state, load, name, way_in=0):
                    raise Unfit(
                        f"claims.obstructed: The robot can put the {load} on the {name} in spite "
                        f"of the {blocker}. Put something larger in front, or remove the claim."
                    )

    def roomy(self) -> None:
        probe = self._showing(self._instance.start)
        for name in reversed(list(self._task.objects)):
            for other in probe.overlaps(name):
                raise Unfit(
                    f"objects.{name}: It does not fit there, and would be sunk into the {other}. "
                    "Put it elsewhere."
                )

    def solvable(self) -> None:
        """Each goal that does not hold yet needs a grasp where its object is and where it goes."""
        for name, goal in self._task.unmet().items():
            key = f"goal.{name}"
            state = self._pick(self._instance.start, name, key)
            if not self._can_put(self._cleared(state, goal.other, key), name, goal.other, WAY_IN):
                raise Unfit(
                    f"{key}: The robot cannot put the {name} {goal.relation} the {goal.other}. "
                    f"Give it another goal, or put fewer things near the {goal.other}."
                )

    def _behind_each_blocker(self, name: str) -> Iterator[tuple[str, Array]]:
        """States with only the open drawer, and only the nearest object, in an object's way."""
        instance, row = self._instance, self._task.blockers(name)
        state = opened(instance, instance.start, self._task.furniture(name))
        for blocker in row[1:]:
            state = moved(instance, state, blocker, instance.spots[blocker])
        if row:
            yield row[0], drawer_shut(instance, state)
            state = moved(instance, state, row[0], instance.spots[row[0]])
        if self._task.behind_open_drawer(name):
            yield "open drawer", state

    def _cleared(self, state: Array, name: str, key: str) -> Array:
        """Open the way to an object or furniture, taking away what is in front of it in turn."""
        instance = self._instance
        state = opened(instance, drawer_shut(instance, state), self._task.furniture(name))
        for blocker in reversed(self._task.blockers(name)):
            self._require_grasp(state, blocker, key)
            state = moved(instance, state, blocker, instance.spots[blocker])
        return state

    def _pick(self, state: Array, name: str, key: str) -> Array:
        state = self._cleared(state, name, key)
        self._require_grasp(state, name, key)
        return state

    def _require_grasp(self, state: Array, name: str, key: str) -> None:
        if find_grasp(self._showing(state), name, WAY_IN) is None:
            raise Unfit(
                f"{key}: The robot cannot grasp the {name} even with nothing in front of it. "
                "Put it elsewhere, or use another object."
            )

    def _can_put(self, state: Array, name: str, support: str, way_in: float) -> bool:
        """Whether the robot can hold an object at rest on a support."""
        for place in resting_places(self._instance, state, name, support):
            probe = self._showing(moved(self._instance, state, name, place))
            if not probe.overlaps(name) and find_grasp(probe, name, way_in) is not None:
                return True
        return False

    def _showing(self, state: Array) -> Probe:
        self._probe.show(state)
        return self._probe
