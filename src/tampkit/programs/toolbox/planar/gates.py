"""The shortest way from left to right through a row of vertical openings."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple, TypeAlias

Position: TypeAlias = tuple[float, float]


class Gate(NamedTuple):
    """At `x`, the path must lie between `low` and `high`."""

    x: float
    low: float
    high: float


def taut_string(start: Position, gates: Sequence[Gate]) -> list[Position]:
    """The corners of a string pulled tight from `start` through the gates, which are sorted by x.

    It ends at the last gate. No other path through the gates is shorter, in any norm that treats
    up and down alike.
    """
    corners = [start]
    while ahead := [gate for gate in gates if gate.x > corners[-1][0]]:
        corners.append(_next_corner(corners[-1], ahead))
    return corners


def _next_corner(apex: Position, gates: Sequence[Gate]) -> Position:
    """Narrow the fan of straight lines from `apex`, gate by gate, until none is left."""
    x, y = apex
    least, most = -inf, inf
    floor = ceiling = apex
    for gate in gates:
        low, high = (gate.low - y) / (gate.x - x), (gate.high - y) / (gate.x - x)
        if low > most:
            return ceiling
        if high < least:
            return floor
        if low >= least:
            least, floor = low, (gate.x, gate.low)
        if high <= most:
            most, ceiling = high, (gate.x, gate.high)
    if least > 0:
        return floor
    return ceiling if most < 0 else (gates[-1].x, y)


def pace(corners: Sequence[Position], speed: float) -> list[Position]:
    """The position after each step along a polyline, when each axis may move `speed` a step."""
    positions = []
    due = speed
    for (x0, y0), (x1, y1) in pairwise(corners):
        length = max(abs(x1 - x0), abs(y1 - y0))
        while due < length:
            positions.append((x0 + (x1 - x0) * due / length, y0 + (y1 - y0) * due / length))
            due += speed
        due -= length
    return [*positions, corners[-1]]
