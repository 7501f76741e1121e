"""Common sense about homes. Nothing here is about any one task or floor plan."""

import re
from typing import Any

Seen = dict[str, Any]
"""What `status` says of one thing."""

WORKTOPS = ("counter", "dining table", "side table", "coffee table")
"""Where things are left, and may be put down."""
KEPT_COLD = ("apple", "orange", "lemon", "fruit", "milk", "milk carton")
DOORS = {"refrigerator door": "refrigerator", "cabinet door": "cabinet"}
"""Each kind of door, and what it closes."""
USUAL_NAMES = {"fridge": "refrigerator", "cupboard": "cabinet"}
HIDING_HEIGHT = 0.09
"""A thing this tall, in metres, can hide another from a robot that looks down on it."""
FURNITURE_HEIGHT = 0.5


def kind(name: str) -> str:
    """A name without its number: "drawer 2" is a "drawer"."""
    return re.sub(r" \d+$", "", name)


def opened_for(place: str) -> list[str]:
    """The kinds of door or drawer that have to be open to get at what is in a place."""
    place = USUAL_NAMES.get(place, place)
    return [store for store in (*DOORS, "drawer") if DOORS.get(store, store) == place]


def roles(name: str, seen: Seen | None) -> list[str]:
    """What the planner may do with a thing."""
    if kind(name) in DOORS:
        return ["door"]
    if kind(name) == "drawer":
        return ["drawer", "receptacle"]
    return ["surface"] if seen and not seen["movable"] else ["movable", "receptacle"]


def yields(seen: Seen) -> bool:
    """Whether a thing can be got out of the way."""
    return bool(seen["movable"] or seen.get("open"))


def can_be_held(seen: Seen) -> bool:
    """Whether a thing is narrow enough for the hand, or small and deep enough to have a rim."""
    *footprint, height = seen["size"]
    return bool(min(footprint) < 0.09 or (max(footprint) < 0.25 and height > 0.04))
