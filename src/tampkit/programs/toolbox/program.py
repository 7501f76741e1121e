"""The base of every bundled program: write the plan as a generator, and get a policy."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from random import Random
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Action: TypeAlias = Sequence[float] | NDArray[Any]
Steps: TypeAlias = Iterator[Action]
Attempt: TypeAlias = Generator[Action, None, bool]
"""Steps that may fail: `if not (yield from attempt): ...`."""

Observation = TypeVar("Observation")


class ObjectType(Protocol):
    """The kind of an object, which fixes its features."""

    @property
    def name(self) -> str: ...


class Object(Protocol):
    """A key into a state."""

    @property
    def name(self) -> str: ...

    @property
    def type(self) -> ObjectType: ...


class State(Protocol):
    """An object-centric observation: one array of features for each object."""

    @property
    def type_features(self) -> Mapping[ObjectType, Sequence[str]]: ...

    def get(self, obj: Object, feature: str, /) -> Any: ...

    def get_objects(self, object_type: ObjectType, /) -> list[Object]: ...

    def get_object_from_name(self, name: str, /) -> Object: ...

    def get_object_names(self) -> set[str]: ...

    def __iter__(self) -> Iterator[Object]: ...

    def __getitem__(self, obj: Object, /) -> NDArray[Any]: ...


class ActionSpace(Protocol):
    """The box that actions must lie in."""

    low: NDArray[Any]
    high: NDArray[Any]
    shape: tuple[int, ...]
    dtype: np.dtype[Any]


def features(state: State, obj: Object | str) -> dict[str, float]:
    """All features of an object, or of the object with that name."""
    if isinstance(obj, str):
        obj = state.get_object_from_name(obj)
    return dict(zip(state.type_features[obj.type], state[obj].tolist(), strict=True))


def names(state: State, prefix: str) -> list[str]:
    """The names that start with `prefix`, with `block2` before `block10`."""
    found = (name for name in state.get_object_names() if name.startswith(prefix))
    return sorted(found, key=lambda name: (len(name), name))


class Program(Generic[Observation]):
    """A policy that plays out `plan`, and plans afresh whenever that ends short of the goal.

    After each `yield`, `self.state` is the observation that the yielded action led to. The
    observation is a `State`, or a flat array in an environment with a fixed set of objects.
    """

    state: Observation
    info: Mapping[str, Any]
    rng: Random
    attempt: int
    """How many plans have ended in this episode without solving it."""

    def __init__(
        self, action_space: ActionSpace, observation_space: object, primitives: object
    ) -> None:
        self.action_space = action_space

    def plan(self) -> Steps:
        """Yield actions that lead from `self.state` to the goal. They are clipped and cast."""
        raise NotImplementedError

    def begin(self) -> None:
        """Set up what lasts for a whole episode, from its first observation."""

    def idle(self) -> Action:
        """The action taken when a fresh plan has none to offer."""
        return np.zeros(self.action_space.shape)

    def reset(self, state: Observation, info: Mapping[str, Any]) -> None:
        """Start an episode."""
        self.state, self.info = state, info
        self.rng = Random(0)
        self.attempt = 0
        self.begin()
        self._steps = self.plan()

    def get_action(self, state: Observation) -> NDArray[Any]:
        """The plan's next action, within the space's bounds and in its dtype."""
        self.state = state
        action = next(self._steps, None)
        if action is None:
            self.attempt += 1
            self._steps = self.plan()
            action = next(self._steps, None)
        space = self.action_space
        cast = np.asarray(self.idle() if action is None else action, dtype=space.dtype)
        return np.minimum(np.maximum(cast, space.low), space.high)
