"""PddlRovers: every operator drives one rover to a sampled place, and works an instrument there."""

from collections.abc import Iterator
from itertools import islice
from math import dist

# Named here for the launcher to import it, as it does other libraries, before the clock starts.
import tampkit.envs.pddlstream.adapter  # noqa: F401

from ...programs.pddlstream.arena import Arena
from ...programs.pddlstream.pddlrovers import CALIBRATE, DROP, HOMES, IMAGE, SAMPLE, SEND, WAIT
from ...programs.pddlstream.sweeps import search, through
from ...programs.pddlstream.tours import Job
from ...programs.toolbox.joints import Point
from ...programs.toolbox.program import State, Steps, features, names
from ..operators import Fact, Operator
from ..planner import Planner

ROVERS = (0, 1)
CANDIDATES = 4  # Places drawn for one sample. The nearest is taken, to stay within the horizon.
PATH_SAMPLES = 300


class GeneratedApproach(Planner[State]):
    """One rover moves at a time. A result is known by its objective's or its sample's name."""

    env = "PddlRovers"

    def begin(self) -> None:
        self.arenas = [Arena(self.state, f"rover{rover}") for rover in ROVERS]
        self.objectives, self.samples = names(self.state, "objective"), names(self.state, "sample")

    def facts(self) -> Iterator[Fact]:
        for rover in ROVERS:
            status = features(self.state, f"rover{rover}")
            yield f"{'full' if status['store_full'] else 'empty'} {rover}"
            yield from (f"{key} {rover}" for key in ("calibrated", "at_home") if status[key])
        for name in (*self.objectives, *self.samples):
            *held, received = list(features(self.state, name).values())[-3:]
            yield from (f"has {rover} {name}" for rover in ROVERS if held[rover])
            if received:
                yield self.report(name)

    def goal(self) -> list[Fact]:
        return [*self.reports(), *(f"{key} {r}" for key in ("at_home", "empty") for r in ROVERS)]

    def operators(self) -> Iterator[Operator]:
        for rover in ROVERS:
            home, ready = f"at_home {rover}", f"calibrated {rover}"
            empty, full = f"empty {rover}", f"full {rover}"
            yield Operator(self.go_home, (rover,), self.reports(), [home])
            yield Operator(self.drop, (rover,), [full], [empty], [full])
            if not any(self.places(rover, "lander")):
                continue
            for name in (*self.objectives, *self.samples):
                if not any(self.places(rover, name)):
                    continue
                pair, has = (rover, name), f"has {rover} {name}"
                yield Operator(self.send, pair, [has], [self.report(name)], [home])
                if name in self.samples:
                    yield Operator(self.sample, pair, [empty], [has, full], [empty, home])
                else:
                    yield Operator(self.calibrate, pair, [], [ready], [home])
                    yield Operator(self.image, pair, [ready], [has], [ready, home])

    def report(self, name: str) -> Fact:
        """That the lander has this result, or one that is as good."""
        if name in self.samples:
            return f"received {'soil' if features(self.state, name)['is_soil'] else 'stone'}"
        return f"received {name}"

    def reports(self) -> list[Fact]:
        """All that the lander must have."""
        return sorted(set(map(self.report, (*self.objectives, *self.samples))))

    def sample(self, rover: int, name: str) -> Steps:
        """Analyse a stone or some soil."""
        yield from self.visit(rover, name, SAMPLE)

    def calibrate(self, rover: int, name: str) -> Steps:
        """Calibrate the camera on an objective."""
        yield from self.visit(rover, name, CALIBRATE)

    def image(self, rover: int, name: str) -> Steps:
        """Take an image of an objective."""
        yield from self.visit(rover, name, IMAGE)

    def send(self, rover: int, name: str) -> Steps:
        """Send a result to the lander, unless it went along with another."""
        if self.report(name) not in self.facts():
            yield from self.visit(rover, "lander", SEND)

    def drop(self, rover: int) -> Steps:
        """Empty the store."""
        yield joint_action(rover, (0.0, 0.0, 0.0, DROP))

    def go_home(self, rover: int) -> Steps:
        """Drive back to the start."""
        yield from self.drive(rover, HOMES[rover])

    def places(self, rover: int, name: str) -> Iterator[Point]:
        """In random order, where a rover can take a sample, or see an objective or the lander."""
        arena, job = self.arenas[rover], Job((name,))
        points = [(x, y) for x, y in job.vicinity(arena).tolist()]
        self.rng.shuffle(points)
        return (p for p in points if arena.can_get_to(p) and job.possible_at(arena, p))

    def visit(self, rover: int, name: str, instrument: float) -> Steps:
        """Drive to one of the places for `name`, and work an instrument."""
        here, places = self.position(rover), islice(self.places(rover, name), CANDIDATES)
        yield from self.drive(rover, min(places, key=lambda place: dist(here, place)))
        yield joint_action(rover, (0.0, 0.0, 0.0, instrument))

    def drive(self, rover: int, goal: Point) -> Steps:
        """Go straight, or else by a path from RRT-Connect."""
        arena, start = self.arenas[rover], self.position(rover)
        if (path := through(arena, [start, goal])) is None:
            path = search(arena, start, goal, self.rng, PATH_SAMPLES)
        for point in path or []:
            dx, dy = arena.space.difference(self.position(rover), point)
            yield joint_action(rover, (dx, dy, *WAIT[2:]))

    def position(self, rover: int) -> Point:
        """A rover's x and y."""
        status = features(self.state, f"rover{rover}")
        return status["x"], status["y"]


def joint_action(rover: int, own: tuple[float, ...]) -> tuple[float, ...]:
    """The action in which one rover does `own`, and the other waits."""
    return WAIT + own if rover else own + WAIT
