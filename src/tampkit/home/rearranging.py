"""States that the robot could bring about, as qpos: things moved, and furniture opened or shut."""

import math
from collections.abc import Iterator

import numpy as np

from tampkit.home.instance import Instance
from tampkit.home.objects import VESSEL_FLOOR, radius
from tampkit.robots.protocol import Array

WIDE_OPEN = 0.85
"""The share of its travel by which a door or a drawer is opened."""
RING_SPOTS, RING_SHARE = 6, 0.9
"""Spots around the middle of a plate or bowl, and how far out they are towards its rim."""


def position(instance: Instance, state: Array, name: str) -> Array:
    """The middle of an object's underside, as a view into `state`."""
    address = instance.model.jnt_qposadr[instance.model.body_jntadr[instance.body(name)]]
    return state[address : address + 3]


def moved(instance: Instance, state: Array, name: str, to: Array) -> Array:
    """An object keeps its heading, and whatever is on it or in it goes along."""
    state, shift = state.copy(), to - position(instance, state, name)
    for other in instance.items:
        if name in (other, *instance.task.supports(other)):
            position(instance, state, other)[:] += shift
    return state


def opened(instance: Instance, state: Array, furniture: str) -> Array:
    """With the way into the refrigerator or the drawer open. Other furniture has none."""
    fixture = instance.plan.furnishings[furniture].fixture
    if not fixture or furniture == "counter":
        return state
    state, joint = state.copy(), instance.model.joint(fixture.joint).qposadr[0]
    if state[joint]:
        return state
    state[joint] = WIDE_OPEN * fixture.travel
    for name in instance.items:
        if instance.task.furniture(name) == furniture:
            position(instance, state, name)[:] += _slide(instance, furniture)
    return state


def drawer_shut(instance: Instance, state: Array) -> Array:
    """With the drawer below the counter's niche closed."""
    drawer, state = instance.plan.furnishings["counter"].fixture, state.copy()
    assert drawer
    state[instance.model.joint(drawer.joint).qposadr] = 0
    return state


def resting_places(instance: Instance, state: Array, name: str, support: str) -> Iterator[Array]:
    """Where an object could be set down on a support, once that is open."""
    if support not in instance.items:
        yield instance.spots[name] + _slide(instance, support)
        return
    middle = position(instance, state, support) + np.array([0, 0, VESSEL_FLOOR])
    yield middle
    play = instance.items[support].size[0] / 2 - radius(name, instance.items[name].size)
    play *= RING_SHARE
    for angle in np.arange(RING_SPOTS if play > 0 else 0) * math.tau / RING_SPOTS:
        yield middle + play * np.array([math.cos(angle), math.sin(angle), 0])


def _slide(instance: Instance, furniture: str) -> Array:
    """How far the contents of a piece of furniture move when it is opened."""
    fixture = instance.plan.furnishings[furniture].fixture
    if not fixture or furniture != "drawer":
        return np.zeros(3)
    return WIDE_OPEN * fixture.travel * instance.model.joint(fixture.joint).axis
