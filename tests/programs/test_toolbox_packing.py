"""Packing footprints in a rectangle."""

from itertools import combinations
from math import pi
from random import Random

import numpy as np
import pytest

from tampkit.programs.toolbox.packing import Spot, free_spots, pack, put, rectangle, scatter
from tampkit.programs.toolbox.planar.shapes import Rect

SQUARE = rectangle(0.5, 0.5)


@pytest.mark.parametrize("seed", range(5))
def test_packed_rectangles_are_inside_and_keep_their_gap(seed):
    halves = np.random.default_rng(seed).uniform(0.05, 0.15, (6, 2))
    spots = pack([rectangle(*half) for half in halves], (0, 0, 1, 1.2), gap=0.02, angles=(0.3, 0))
    rects = [Rect(*spot, *half) for spot, half in zip(spots, halves, strict=True)]
    assert all(Rect(0.5, 0.6, 0, 0.5001, 0.6001).contains(rect) for rect in rects)
    assert not any(a.overlaps(b, margin=0.0199) for a, b in combinations(rects, 2))


def test_an_exact_fit_is_found_and_one_more_is_refused():
    assert len(pack([SQUARE] * 6, (0, 0, 3, 2))) == 6
    assert pack([SQUARE] * 7, (0, 0, 3, 2), tries=30) is None


@pytest.mark.parametrize("order", [1, -1])
def test_two_triangles_fill_a_square_only_if_one_may_turn(order):
    triangle = np.array([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)])[::order]
    assert pack([triangle] * 2, (0, 0, 1, 1)) is None
    assert pack([triangle] * 2, (0, 0, 1, 1), angles=(0, pi)) == [(0, 0, 0), (1, 1, pi)]


def test_the_nearest_free_spot_comes_first():
    taken = [put(SQUARE, Spot(0, 0))]
    assert free_spots(SQUARE, (-5, -5, 5, 5), taken, 0.1, near=(0.3, 0.1))[0] == (1.1, 0.1, 0)
    assert free_spots(SQUARE, (-5, -5, 5, 5), taken, 0.1, near=(3, 2))[0] == (3, 2, 0)


def test_scattering_finds_the_one_angle_that_fits():
    plank, turns = rectangle(0.6, 0.05), [[0, pi / 4, pi / 2]]
    assert scatter([plank], (0, 0, 1, 1), turns, Random(0))[0].angle == pi / 4
    assert scatter([plank], (0, 0, 0.8, 0.8), turns, Random(0), tries=3) is None
