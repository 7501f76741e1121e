"""What the planner asks of the tools.

Things are named in plain words, such as "apple" or "dining table". Further things of one kind
are "drawer 2", "drawer 3", and a thing keeps its name for the whole episode.

Each tool's result is the set of candidates that pass its constraint, and the next tool narrows
that set. So a chain of tools needs no backtracking. Results never change once returned, and no
tool depends on the clock.
"""

from collections.abc import Sequence
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from tampkit.robots.protocol import Frame, Motion

ROOM = "room"
"""The name for looking at whatever is still unseen."""


class Unsatisfied(Exception):
    """No value passes a tool's constraint. The message says why, and what might help."""

    def __init__(self, message: str, blockers: Sequence[str] = (), unseen: bool = False) -> None:
        super().__init__(message)
        self.blockers = tuple(blockers)
        """The things in the way that can be moved or shut, the one most worth it first."""
        self.unseen = unseen
        """Whether what is missing is an observation: of a thing, or of the space to move in."""


class Value(Protocol):
    """A tool's result."""

    def summary(self) -> dict[str, Any]:
        """A few short, rounded, JSON-ready facts about it, for an agent to read."""


class Course(Value, Protocol):
    """A motion whose whole swept volume is known to be free, apart from its intended contacts."""

    @property
    def motion(self) -> Motion: ...


class Tools(Protocol):
    """The tools of one episode. The planner passes each only the kinds of value it names."""

    def segment(self, name: str) -> Value:
        """A sighting of a thing that is in view now, with at least 40 depth pixels."""

    def outline(self, name: str, polygon: Sequence[tuple[float, float]]) -> str:
        """Take a polygon on the camera's `picture` for a mask. Returns the name of its thing."""

    def recall(self, name: str) -> Value:
        """A sighting of a thing that has been seen that well at some time, or is in the hand."""

    def next_view(self, name: str) -> Value:
        """A goal: new views of the unseen space in and around a thing, or of the `ROOM`."""

    def stance(self, sighting: Any) -> Value:
        """A goal: places to stand close to a thing, with a good view for handling it."""

    def base_path(self, goal: Any) -> Course:
        """The drive to a goal, ending with the camera on its target."""

    def grasps(self, sighting: Any) -> Value:
        """Grasps with room for the hand. For the thing in the hand, the grasp that holds it."""

    def placements(self, grasps: Any, support: Any) -> Value:
        """Stable spots on or in the sighted `support`, each with the grasps that allow it."""

    def handle(self, sighting: Any, to: Literal["open", "closed"]) -> Value:
        """The handle and axis of a door or drawer, and the hand's ways of moving it."""

    def pushes(self, sighting: Any) -> Value:
        """Ways to push a thing aside, which leave it standing in free space."""

    def ik(self, target: Any) -> Value:
        """Collision-free stances and arm poses for grasps, placements, a handle or pushes.

        For the placements of a thing that is not yet held, these are for picking it up, with
        the grasps that allow one of those placements.
        """

    def arm_path(self, reach: Any) -> Course:
        """The whole action for a result of `ik`: step up, reach, act, and draw the arm back."""

    def absorb(self, course: Any, frames: Sequence[Frame]) -> None:
        """Take in that `course` was carried out, and the frames that it brought."""

    def holds(self, predicate: str, *names: str) -> bool | None:
        """What the sensors say of Holding(x), On(x, s), In(x, r), Open(f), Closed(f), Moved(x) or
        Facing(x). None if they cannot tell."""

    def seen(self) -> list[str]:
        """The names of the things that `recall` knows."""

    def glimpsed(self) -> dict[str, list[float]]:
        """Where the movable things are that have shown, but too little for `recall`."""

    def picture(self, kind: Literal["camera", "map"]) -> NDArray[np.uint8]:
        """The present view, or the map from above, with things labelled by name."""
