"""What the scenes share: the observation is the state that the rules act on."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from math import pi, tau
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tampkit.guest.state import Box, Object, State, StateSpace, Type

Row: TypeAlias = NDArray[np.float32]
Picture: TypeAlias = NDArray[np.uint8]
Layout: TypeAlias = dict[str, tuple[str, Sequence[float]]]
"""For each object's name, its type's name and its features."""

HALF_TURN = float(np.float32(pi))
"""A little more than pi, so that a stored pi stays as it is."""


def wrap(angle: float) -> float:
    """The same angle in [-pi, pi]."""
    return angle if abs(angle) <= HALF_TURN else (angle + pi) % tau - pi


class ObjectSpace(StateSpace):
    """Object-centric states. As in Gymnasium, a space that is not of arrays has no shape."""

    shape = None


class Scene(ABC):
    """An environment with Gymnasium's interface.

    `rows` has each object's features by its name. They are single precision, like observations, so
    that `set_state` continues an episode bit for bit.
    """

    FEATURES: ClassVar[Mapping[str, Sequence[str]]]
    """For each type's name, its features in order."""
    ACTION_LIMITS: ClassVar[Sequence[float]]

    def __init__(self) -> None:
        high = np.array(self.ACTION_LIMITS, np.float32)
        self.action_space = Box(-high, high)
        self.observation_space = ObjectSpace(
            {Type(name): list(features) for name, features in self.FEATURES.items()}
        )
        self.rows: dict[str, Row] = {}
        self._objects: list[Object] = []
        self.resources = ExitStack()

    @abstractmethod
    def lay_out(self, rng: np.random.Generator, count: int) -> Layout:
        """Draw an instance."""

    @abstractmethod
    def refresh(self) -> None:
        """Bring all that is derived from `rows` up to date."""

    @abstractmethod
    def apply(self, action: list[float]) -> None:
        """Change `rows` by one step."""

    @abstractmethod
    def solved(self) -> bool:
        """Whether the goal holds."""

    @abstractmethod
    def render(self) -> Picture:
        """The current state, (height, width, 3)."""

    def reset(self, *, seed: int, options: dict[str, Any]) -> tuple[State, dict[str, Any]]:
        """Start the instance of `seed` and `options["object_count"]`."""
        layout = self.lay_out(np.random.default_rng(seed), options["object_count"])
        self._objects = [Object(name, Type(kind)) for name, (kind, _) in layout.items()]
        self.rows = {name: np.array(row, np.float32) for name, (_, row) in layout.items()}
        self.refresh()
        return self.observe(), {}

    def step(self, action: NDArray[Any]) -> tuple[State, float, bool, bool, dict[str, Any]]:
        """Apply an action, clipped to its bounds."""
        space = self.action_space
        self.apply(np.asarray(action, np.float32).clip(space.low, space.high).tolist())
        return self.observe(), -1.0, self.solved(), False, {}

    def observe(self) -> State:
        """A copy of the state."""
        data = {obj: self.rows[obj.name].copy() for obj in self._objects}
        return State(data, self.observation_space.type_features)

    def set_state(self, state: Any) -> None:
        """Go to a state that has this instance's objects. A refused one changes nothing."""
        objects = state if hasattr(state, "type_features") else ()
        rows = {obj.name: np.array(state[obj], np.float32) for obj in objects}
        if _shapes(rows) != _shapes(self.rows):
            raise ValueError(
                f"The state must have this instance's objects: {', '.join(self.rows)}. "
                "Reset with the state's object count first."
            )
        for name, row in rows.items():
            if not np.isfinite(row).all():
                raise ValueError(f"The features of {name} must be finite, and are {row.tolist()}.")
        self.require_consistent(rows)
        self.rows = {name: rows[name] for name in self.rows}
        self.refresh()

    def require_consistent(self, rows: dict[str, Row]) -> None:  # noqa: B027
        """Raise a `ValueError` if the rules could not go on from `rows`."""

    def close(self) -> None:
        """Release the simulator."""
        self.resources.close()

    def names(self, kind: str) -> list[str]:
        """The objects of a type, in the order of their numbers."""
        return [obj.name for obj in self._objects if obj.type.name == kind]


def _shapes(rows: dict[str, Row]) -> dict[str, tuple[int, ...]]:
    return {name: row.shape for name, row in rows.items()}
