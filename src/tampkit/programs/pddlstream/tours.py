"""Share jobs between the rovers by cheapest insertion, to keep the longer round trip short."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..toolbox.joints import Point
from .arena import LANDER_RANGE, OBJECTIVE_RANGE, SAMPLE_RANGE, SPEED, Arena

CAMERA_OFFSET = 0.09  # How much nearer to something the camera can be than the rover's centre.
STRAIGHTNESS = 0.1  # Of routes that take equally many steps, this prefers the shorter.


class Job(NamedTuple):
    """Something to do at any one of `targets`: samples of one kind, an objective or the lander."""

    targets: tuple[str, ...]

    @property
    def is_sampling(self) -> bool:
        """Whether it is to take a sample; if not, it is to see the target."""
        return self.targets[0].startswith("sample")

    def possible_at(self, arena: Arena, point: Point) -> bool:
        """Whether a rover at `point` can do it."""
        if self.is_sampling:
            return arena.sample_at(point) in self.targets
        return arena.sees(point, self.targets[0])

    def vicinity(self, arena: Arena) -> NDArray[np.float64]:
        """The positions on the grid that may be in range, (n, 2)."""
        sight = LANDER_RANGE if self.targets[0] == "lander" else OBJECTIVE_RANGE
        reach = SAMPLE_RANGE if self.is_sampling else sight + CAMERA_OFFSET
        gaps = [np.hypot(*(arena.grid - arena.places[name][:2]).T) for name in self.targets]
        return arena.grid[np.min(gaps, axis=0) <= reach]


class Stop(NamedTuple):
    """A job, and where to do it at the latest."""

    job: Job
    point: Point


class Insertion(NamedTuple):
    """A stop, its place among a route's stops, and the steps that the route then takes."""

    steps: float
    position: int
    stop: Stop


def cheapest(arena: Arena, route: Sequence[Point], job: Job) -> Insertion | None:
    """Where on the way along `route` to do a job. The steps leave out the ways around obstacles."""
    points = job.vicinity(arena)
    legs = [_steps(np.array([a]), b)[0] for a, b in pairwise(route)]
    to = [_steps(points, corner) for corner in route]
    totals = np.array([sum(legs) - leg + to[i] + to[i + 1] for i, leg in enumerate(legs)])
    best = totals.min(axis=0)
    for i in np.argsort(best, kind="stable").tolist():
        point = tuple(points[i].tolist())
        if job.possible_at(arena, point) and arena.can_get_to(point):
            return Insertion(best[i] + len(route), int(totals[:, i].argmin()), Stop(job, point))
    return None


def share(
    arenas: Sequence[Arena], ends: Sequence[tuple[Point, Point]], jobs: Sequence[Job]
) -> list[list[Stop]]:
    """Each rover's stops between its two `ends`. Put the jobs that leave the least choice first."""
    tours: list[list[Stop]] = [[] for _ in arenas]
    for job in jobs:
        offers = []
        for rover, (arena, (start, home)) in enumerate(zip(arenas, ends, strict=True)):
            if offer := cheapest(arena, [start, *(stop.point for stop in tours[rover]), home], job):
                offers.append((offer, rover))
        if offers:
            offer, rover = min(offers)
            tours[rover].insert(offer.position, offer.stop)
    return tours


def _steps(points: NDArray[np.float64], end: Point) -> NDArray[np.float64]:
    dx, dy = np.abs(points - end).T
    return (np.maximum(dx, dy) + STRAIGHTNESS * np.hypot(dx, dy)) / SPEED
