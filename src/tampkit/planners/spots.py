"""The sampler for where to put something down on a surface."""

from collections.abc import Sequence
from random import Random

from ..programs.toolbox.packing import Bounds, Footprint, Spot, free_spots

OVERSHOOT = 0.5
"""Draws reach past each edge by this much of the surface's size. They end up along the edges and
in the corners, which leaves room for what comes later."""


def sample_spot(
    rng: Random,
    outline: Footprint,
    bounds: Bounds,
    taken: Sequence[Footprint],
    gap: float,
    angle: float,
) -> Spot | None:
    """The free spot that is nearest to a random point, or None if there is no room at `angle`."""
    left, bottom, right, top = bounds
    across, up = (rng.uniform(-OVERSHOOT, 1 + OVERSHOOT) for _ in range(2))
    point = left + across * (right - left), bottom + up * (top - bottom)
    return next(iter(free_spots(outline, bounds, taken, gap, angle, point)), None)
