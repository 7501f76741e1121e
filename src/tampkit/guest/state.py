"""Object-centric states and spaces, with the interface that KinDER's have."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, order=True)
class Type:
    """A kind of object. Its objects are also instances of its parent."""

    name: str
    parent: Type | None = field(default=None, repr=False, compare=False)

    def __hash__(self) -> int:
        return hash(self.name)


@dataclass(frozen=True, order=True, repr=False)
class Object:
    """A named thing in a state."""

    name: str
    type: Type

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"{self.name}:{self.type.name}"

    def is_instance(self, kind: Type) -> bool:
        """Whether this object is of type `kind` or of one of its subtypes."""
        own: Type | None = self.type
        while own is not None and own.name != kind.name:
            own = own.parent
        return own is not None


@dataclass(eq=False, repr=False)
class State:
    """The features of every object. Iterating gives the objects, sorted by name."""

    data: dict[Object, NDArray[Any]]
    type_features: dict[Type, list[str]]

    def __iter__(self) -> Iterator[Object]:
        return iter(sorted(self.data, key=lambda obj: obj.name))

    def __getitem__(self, obj: Object) -> NDArray[Any]:
        """All the features of `obj`, in the order of `type_features[obj.type]`."""
        return self.data[obj]

    def __repr__(self) -> str:
        return self.pretty_str()

    def get(self, obj: Object, feature: str) -> Any:
        """One feature of `obj`."""
        return self.data[obj][self._index(obj, feature)]

    def set(self, obj: Object, feature: str, value: float) -> None:
        """Change this copy of the state. The simulator is not affected."""
        self.data[obj][self._index(obj, feature)] = value

    def get_objects(self, kind: Type) -> list[Object]:
        """The objects of a type, subtypes included, sorted by name."""
        return [obj for obj in self if obj.is_instance(kind)]

    def get_object_names(self) -> Set[str]:
        """The set of the objects' names."""
        return {obj.name for obj in self.data}

    def get_object_from_name(self, name: str) -> Object:
        for obj in self.data:
            if obj.name == name:
                return obj
        raise ValueError(f"No object {name!r}. There are: {', '.join(o.name for o in self)}.")

    def vec(self, objects: Sequence[Object], dtype: Any = np.float32) -> NDArray[Any]:
        """The features of `objects`, end to end."""
        return np.concatenate([np.zeros(0), *(self.data[obj] for obj in objects)]).astype(dtype)

    def copy(self) -> State:
        return State({obj: row.copy() for obj, row in self.data.items()}, self.type_features)

    def pretty_str(self) -> str:
        """One line for each object, with its features by name."""
        lines = []
        for obj in self:
            features = zip(self.type_features[obj.type], self.data[obj], strict=True)
            lines.append(f"{obj} " + " ".join(f"{name}={value:.5g}" for name, value in features))
        return "\n".join(lines)

    def _index(self, obj: Object, feature: str) -> int:
        if not hasattr(obj, "type"):
            raise TypeError(f"{obj!r} is not an object. Use state.get_object_from_name(name).")
        features = self.type_features[obj.type]
        try:
            return features.index(feature)
        except ValueError:
            raise ValueError(f"{obj} has no {feature!r}. It has: {', '.join(features)}.") from None


@dataclass(eq=False)
class StateSpace:
    """The types that object-centric states may hold."""

    type_features: dict[Type, list[str]]

    @property
    def types(self) -> set[Type]:
        return set(self.type_features)

    def get_type(self, name: str) -> Type:
        for kind in self.type_features:
            if kind.name == name:
                return kind
        names = ", ".join(kind.name for kind in self.type_features)
        raise KeyError(f"No type {name!r}. There are: {names}.")


@dataclass(eq=False)
class Box:
    """Arrays between two bounds."""

    low: NDArray[Any]
    high: NDArray[Any]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.low.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.low.dtype

    def contains(self, value: Any) -> bool:
        array = np.asarray(value)
        return array.shape == self.shape and bool(
            np.all((self.low <= array) & (array <= self.high))
        )

    def sample(self) -> NDArray[Any]:
        """A uniform draw, from NumPy's global generator."""
        return np.random.uniform(self.low, self.high).astype(self.dtype)


@dataclass(eq=False)
class FlatSpace(Box, StateSpace):
    """Arrays that hold the features of a fixed list of objects, end to end."""

    constant_objects: list[Object]

    def devectorize(self, array: NDArray[Any]) -> State:
        """The object-centric view of a flat observation."""
        ends = np.cumsum([len(self.type_features[obj.type]) for obj in self.constant_objects])
        rows = np.split(array, ends[:-1])
        return State(dict(zip(self.constant_objects, rows, strict=True)), self.type_features)
