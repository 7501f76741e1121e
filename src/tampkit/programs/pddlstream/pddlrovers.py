"""PddlRovers: share out the jobs as two round trips, and work the instruments while driving."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from math import dist

from ..toolbox.joints import Point
from ..toolbox.program import Attempt, Program, State, Steps, features, names
from .arena import Arena
from .sweeps import search, through
from .tours import Job, Stop, cheapest, share

SAMPLE, CALIBRATE, IMAGE, NOTHING, SEND, DROP = ((band - 2.5) / 3 for band in range(6))
WAIT = (0.0, 0.0, 0.0, NOTHING)
HOMES = ((1.0, -1.75), (-1.0, -1.75))
REPORT = Job(("lander",))
PATIENCE = 12  # Steps at a stop: enough to empty the store, and to calibrate for every image.
SAMPLES = 600  # For a search around the pillars.
ARRIVED = 1e-3


class GeneratedApproach(Program[State]):
    """Analyse a stone and some soil, image every objective, tell the lander and go home."""

    def begin(self) -> None:
        self.arenas = [Arena(self.state, name) for name in names(self.state, "rover")]
        self.objectives = names(self.state, "objective")
        self.samples = names(self.state, "sample")

    def plan(self) -> Steps:
        """Both rovers make their trips at once. The outer objectives decide the most."""
        places = self.arenas[0].places
        outer_first = sorted(self.objectives, key=lambda name: -abs(places[name][0]))
        soil = tuple(name for name in self.samples if features(self.state, name)["is_soil"])
        stones = tuple(name for name in self.samples if name not in soil)
        jobs = [*(Job((name,)) for name in outer_first), Job(stones), Job(soil)]
        ends = [(self.position(rover), home) for rover, home in enumerate(HOMES)]
        tours = share(self.arenas, ends, [job for job in jobs if not self.is_done(job)])
        for first, second in zip_longest(*map(self.trip, range(2), tours), fillvalue=WAIT):
            yield [*first, *second]

    def trip(self, rover: int, stops: list[Stop]) -> Steps:
        """Do the jobs, pass a place that the lander is visible from, and go home."""
        jobs, home = [stop.job for stop in stops], HOMES[rover]
        for job, point in stops:
            if not (yield from self.drive(rover, point, jobs, partial(self.is_done, job))):
                return
        if self.has_news(rover) and not self.arenas[rover].sees(home, "lander"):
            offer = cheapest(self.arenas[rover], [self.position(rover), home], REPORT)
            if offer:
                yield from self.drive(rover, offer.stop.point, [], lambda: not self.has_news(rover))
        yield from self.drive(rover, home, [], partial(self.has_finished, rover))

    def drive(self, rover: int, goal: Point, jobs: list[Job], done: Callable[[], bool]) -> Attempt:
        """Head for `goal` and stay there, doing whatever can be done, until `done`."""
        if done():
            return True
        arena, start = self.arenas[rover], self.position(rover)
        path = through(arena, [start, goal])
        if path is None and (path := search(arena, start, goal, self.rng, SAMPLES)) is None:
            return False
        for point in [*path, *[goal] * PATIENCE]:
            dx, dy = arena.space.difference(self.position(rover), point)
            yield dx, dy, 0.0, self.operator(rover, point, jobs)
            if done() or dist(self.position(rover), point) > ARRIVED:
                break
        return done()

    def operator(self, rover: int, point: Point, jobs: list[Job]) -> float:
        """The most useful thing to do on arriving at `point`."""
        arena, status = self.arenas[rover], features(self.state, f"rover{rover}")
        waiting = [job for job in jobs if not self.is_done(job)]
        possible = [job for job in waiting if job.possible_at(arena, point)]
        if not status["store_full"] and any(job.is_sampling for job in possible):
            return SAMPLE
        if status["calibrated"]:
            if any(not job.is_sampling for job in possible):
                return IMAGE
        elif any(not job.is_sampling for job in waiting) and any(
            arena.sees(point, name) for name in self.objectives
        ):
            return CALIBRATE
        return DROP if status["store_full"] else SEND

    def position(self, rover: int) -> Point:
        """A rover's x and y."""
        return tuple(features(self.state, f"rover{rover}").values())[:2]

    def results(self, name: str) -> list[float]:
        """Whether rover0, rover1 and the lander each have an object's analysis or image."""
        return list(features(self.state, name).values())[-3:]

    def is_done(self, job: Job) -> bool:
        """Whether anyone has the job's result."""
        return any(any(self.results(name)) for name in job.targets)

    def has_news(self, rover: int) -> bool:
        """Whether a rover holds a result that the lander lacks."""
        results = map(self.results, [*self.objectives, *self.samples])
        return any(held[rover] and not received for *held, received in results)

    def has_finished(self, rover: int) -> bool:
        """Whether a rover is home, with nothing left to send or to drop."""
        status = features(self.state, f"rover{rover}")
        return bool(status["at_home"]) and not status["store_full"] and not self.has_news(rover)
