"""Types, objects and spaces as plain data, and back."""

import importlib
from collections.abc import Iterable, Mapping
from types import SimpleNamespace
from typing import Any

from tampkit.guest import state

OURS = SimpleNamespace(Type=state.Type, Object=state.Object, ObjectCentricState=state.State)


def classes(native: bool) -> Any:
    """The classes to build states from: ours, or KinDER's own for code that can import it."""
    return importlib.import_module("relational_structs") if native else OURS


def describe_types(type_features: Mapping[Any, Iterable[str]]) -> dict[str, Any]:
    """For each type's name, its ancestors' names (nearest first) and its features."""
    described = {}
    for kind, features in sorted(type_features.items(), key=lambda item: item[0].name):
        ancestors, parent = [], kind.parent
        while parent is not None:
            ancestors.append(parent.name)
            parent = parent.parent
        described[kind.name] = [ancestors, list(features)]
    return described


def build_types(described: dict[str, Any], native: bool) -> dict[Any, list[str]]:
    """The inverse of `describe_types`."""
    type_features = {}
    for name, (ancestors, features) in described.items():
        kind = None
        for level in (*reversed(ancestors), name):
            kind = classes(native).Type(level, kind)
        type_features[kind] = features
    return type_features


def build_objects(names: Iterable[Any], types: Iterable[Any], native: bool) -> list[Any]:
    """Objects from rows that begin with a name and a type's name."""
    by_name = {kind.name: kind for kind in types}
    return [classes(native).Object(name, by_name[kind]) for name, kind, *_ in names]


def describe_space(space: Any) -> dict[str, Any]:
    """A `Box`, an object-centric space, or a `Box` laid out by objects."""
    described: dict[str, Any] = {}
    if hasattr(space, "low"):
        described |= {"low": space.low, "high": space.high}
    if hasattr(space, "type_features"):
        described["types"] = describe_types(space.type_features)
    if hasattr(space, "constant_objects"):
        described["objects"] = [[obj.name, obj.type.name] for obj in space.constant_objects]
    return described


def build_space(described: dict[str, Any], native: bool = False) -> Any:
    """The inverse of `describe_space`."""
    if "types" not in described:
        return state.Box(described["low"], described["high"])
    types = build_types(described["types"], native)
    if "objects" not in described:
        return state.StateSpace(types)
    objects = build_objects(described["objects"], types, native)
    if native:
        return importlib.import_module("relational_structs.spaces").ObjectCentricBoxSpace(
            objects, types
        )
    return state.FlatSpace(
        type_features=types, low=described["low"], high=described["high"], constant_objects=objects
    )
