"""Picking and placing, for the programs to build on.

Paths are checked all along, and the base keeps off the furniture and whatever lies on the floor,
even where the simulator tests neither.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import ClassVar, TypeVar

import numpy as np

from ..toolbox.program import Attempt, Program, State, Steps
from ..toolbox.spatial.poses import Array, Pose, inverse
from ..toolbox.spatial.solids import Obstacles
from .body import ARM, BASE, Clearance, hand_fits
from .driving import Roadmap, whole_steps
from .grasps import grasps
from .motion import GENTLE, changes, climbs, ladder, paths, stances
from .things import Thing, obstacles, read

OPEN, KEEP, CLOSE = 1.0, 0.0, -1.0
AXES = FINGER = 10  # The robot's features are its configuration, and then the fingers' state.
HOVER = 0.002  # Metres left under a thing that is put down, as contact cancels a step.
SHORTLIST = 120  # Stances that are looked at closely.
TRIES = 3  # Of stances for one pose of the hand, and of grasps for one thing.

Option = TypeVar("Option")


class Handler(Program[State]):
    """A program that moves things, and knows where they are."""

    floor = 0.0
    """The height of the floor in observations."""
    fixtures: ClassVar[Mapping[str, Thing]] = {}
    """What is there but not observed."""
    lifts: Sequence[float] = (0.04, 0.08, 0.14)
    """Heights to rise by on the way from one place to another."""
    samples = 40
    """Collision checks a step. The simulator makes as many where it checks along the way."""

    def begin(self) -> None:
        self.speed = float(self.action_space.high[0])
        self.robot = self.state.get_object_from_name("robot")
        self.observed = sorted(self.state.get_object_names() - {"robot"})
        self.setbacks = 0
        self.look()

    def look(self) -> None:
        """Read `things` and `held` from the observation."""
        seen = {name: read(self.state, name, self.floor) for name in self.observed}
        self.things = {**self.fixtures, **seen}
        get, find = self.state.get, self.state.get_object_from_name
        self.held = next((name for name in seen if get(find(name), "grasp_active")), None)

    @property
    def config(self) -> Array:
        """The base's pose and the arm's joints."""
        return self.state[self.robot][:AXES].astype(float)

    def others(self, name: str | None) -> Obstacles:
        """Everything but one thing."""
        return obstacles(thing for other, thing in self.things.items() if other != name)

    def clearance(self) -> Clearance:
        """The collision check for the hand as it is now."""
        load = []
        if self.held:
            to_tool = inverse(ARM.pose(self.config))
            load = [box.placed(to_tool) for box in self.things[self.held].solids()]
        return Clearance(self.others(self.held), self.state[self.robot][FINGER], load)

    def transfer(self, name: str, places: Sequence[Pose]) -> Attempt:
        """Move a thing to the first of `places` that works, picking it up unless it is held."""
        if not self.held:
            yield from self.pick(name, places)
        if self.held != name:
            return False
        grip, others = inverse(self.things[name].pose) @ ARM.pose(self.config), self.others(name)
        fingers = [0.0, self.state[self.robot][FINGER]]
        tools = (place @ grip for place in places if hand_fits(place @ grip, fingers, others))
        for tool in islice(tools, TRIES):
            if (path := self.route(tool)) is not None:
                yield from self.follow(path, OPEN)
                break
        if not self.held:
            self.setbacks = 0
        return not self.held

    def pick(self, name: str, places: Sequence[Pose] = ()) -> Steps:
        """Take hold of a thing, in a way that leaves room for the hand at one of any `places`."""
        thing, others = self.things[name], self.others(name)

        def options() -> Iterator[tuple[Pose, Pose | None]]:
            for tool, finger in grasps(thing, others, ARM.pose(self.config)):
                ends = (place @ inverse(thing.pose) @ tool for place in places)
                end = next((end for end in ends if hand_fits(end, [0.0, finger], others)), None)
                if end is not None or not places:
                    yield tool, end

        for tool, end in self.varied(options()):
            if (path := self.route(tool, then=end)) is not None:
                yield from self.follow(path, CLOSE)
                return

    def route(self, tool: Pose, then: Pose | None = None) -> Array | None:
        """A quick, clear path that brings the hand to `tool`, well placed to go on to `then`."""
        start, clearance = self.config, self.clearance()
        low = [thing for name, thing in self.things.items() if name != self.held]
        blocks = [t.bounds() for t in low if 0 < t.top < 2 * (t.half_height + BASE.half[2])]
        roadmap = Roadmap(start[:2], blocks, self.speed)
        ups = climbs(start, self.lifts, self.speed)
        # If the most careful climb is blocked, trying every path would be slow and in vain.
        if not clearance.allows(ups[-1].rungs[:2], self.samples):
            return None
        for goal in self.varied(self.goals(tool, then, roadmap, clearance)):
            downs = climbs(goal, self.lifts, self.speed)
            if not clearance.allows(downs[-1].rungs[:2], self.samples):
                continue
            for path in paths(ups, roadmap.way(goal[:2]), downs, self.speed):
                if clearance.allows(path, self.samples):
                    return path
        return None

    def goals(
        self, tool: Pose, then: Pose | None, roadmap: Roadmap, clearance: Clearance
    ) -> Iterator[Array]:
        """Clear stances for `tool`, by the steps to get there and on to `then`."""
        start = self.config
        configs = stances(tool, start)
        configs = configs[roadmap.free(configs[:, :2])]
        effort = np.abs(configs - start) / self.speed
        order = np.argsort(effort.max(axis=1) + effort.mean(axis=1), kind="stable")
        for first in range(0, len(order), SHORTLIST):
            batch = order[first : first + SHORTLIST]
            goals = configs[batch]
            cost = np.maximum(roadmap.steps(goals[:, :2]), whole_steps(goals - start, self.speed))
            if then is not None and len(ends := stances(then, start)[::5]):
                ends = ends[roadmap.free(ends[:, :2])]
                cost += whole_steps(changes(goals[:, None], ends), self.speed).min(1, initial=99)
            cost += effort[batch].mean(axis=1) / 10
            for index in np.argsort(cost, kind="stable"):
                if np.isfinite(cost[index]) and not clearance.blocked(goals[index, None])[0]:
                    yield goals[index]

    def varied(self, options: Iterable[Option]) -> Iterator[Option]:
        """The first few options; after setbacks, a few drawn from further down the list."""
        if not self.setbacks:
            return islice(options, TRIES)
        pool = list(islice(options, TRIES + 4 * self.setbacks))
        return iter(self.rng.sample(pool, min(TRIES, len(pool))))

    def rise(self, height: float) -> Attempt:
        """Lift the hand straight up, slowly if there is little room beside it."""
        clearance = self.clearance()
        for least in (1, round(GENTLE[1] * height / GENTLE[0])):
            path = ladder(self.config, height, self.speed, least)
            if path is not None and clearance.allows(path, self.samples):
                return (yield from self.follow(path))
        return False

    def follow(self, path: Array, grip: float = KEEP) -> Attempt:
        """Step along a path, and work the gripper with its last step. Stop if a step is refused."""
        arrived = True
        for left, config in zip(range(len(path) - 1, 0, -1), path[1:], strict=True):
            yield [*(config - self.config), grip if left == 1 else KEEP]
            if np.abs(config - self.config).max() > 1e-4:
                arrived = False
                break
        was_held = self.held
        self.look()
        if not arrived or (grip and self.held == was_held):
            self.setbacks += 1
        return arrived

    def wriggle(self) -> Steps:
        """Edge up and a little aside, so that the next plan starts from somewhere new."""
        self.setbacks += 1
        rungs = ladder(self.config, self.rng.uniform(0.002, 0.03), self.speed)
        move = np.zeros(AXES) if rungs is None else rungs[1] - rungs[0]
        move[:2] = self.rng.uniform(-0.001, 0.001), self.rng.uniform(-0.001, 0.001)
        yield [*move, KEEP]
        self.look()
