"""What `ik` and `arm_path` work on. A new kind of action only has to describe itself like this."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from tampkit.robots.protocol import Array
from tampkit.tools.courses import Effect, Rules
from tampkit.tools.scene import Scene


@dataclass(frozen=True, eq=False)
class Stroke:
    """One move of the hand from rest to rest."""

    poses: Sequence[Array]
    """Poses of the tool to pass through, joined by straight lines. With none, only fingers move."""
    rules: Rules
    """What may be touched, and what moves along with the hand."""
    opening: float
    """The gap between the fingers at its end."""
    squeeze: bool = False
    speed: float = 0.15
    """Of the tool, in metres a second."""
    follow: float | None = None
    """If given, the base moves along with the hand, and turns by this share of the hand's turn."""
    capture: bool = False


@dataclass(frozen=True, eq=False)
class Maneuver:
    """One way to carry out an action, from where the hand starts its work to where it is clear."""

    start: Array
    """The tool's pose, (4, 4)."""
    opening: float
    strokes: Sequence[Stroke]
    after: Rules
    """For drawing the arm back. The hand is still holding something if the last stroke squeezes."""
    look_at: Array
    """The point where the effect will show."""
    effect: Effect
    facts: dict[str, Any]
    may_end: Callable[[Array], bool] = lambda place: True
    """Whether the robot may be left standing at a place, (2,)."""


class Target(Protocol):
    """A tool's result that `ik` accepts."""

    @property
    def names(self) -> tuple[str, ...]:
        """The things being handled, which are not to be blamed. The one to look at comes first."""

    @property
    def purpose(self) -> str:
        """Such as "pick up the apple"."""

    @property
    def crowding(self) -> tuple[str, ...]:
        """Movable things that have already ruled some maneuvers out."""

    def maneuvers(self, scene: Scene) -> Iterator[Maneuver]:
        """The best first. Raises `Unsatisfied` if the robot is in no state to begin."""
