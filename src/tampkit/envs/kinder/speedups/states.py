"""Cheaper objects, types and object-centric states, for every family."""

from functools import cache, lru_cache
from operator import attrgetter
from typing import Any

from tampkit.envs.kinder.speedups.patching import assign, remember, without_drawing

with without_drawing():
    from prpl_utils.utils import consistent_hash
    from relational_structs import Object, ObjectCentricState, Type

_order = attrgetter("name", "type")


@lru_cache(maxsize=4096)
def _text_hash(text: str) -> int:
    """What `hash()` makes of the SHA-256 that KinDER returns, so sets keep their order."""
    digest = consistent_hash(text)
    return digest if digest < 2**63 else hash(digest)


def _lineage(kind: Any) -> dict[str, list[Any]]:
    """A type and its ancestors, by name. Unlike a set of types, it can be unpickled in a cycle."""
    lineage: dict[str, list[Any]] = {}
    for ancestor in kind.get_ancestors():
        lineage.setdefault(ancestor.name, []).append(ancestor)
    return lineage


def _is_instance(obj: Any, kind: Any) -> bool:
    """Types are frozen, so their ancestors never change."""
    return kind in obj.type._ancestors.get(kind.name, ())


def _iterate(state: Any) -> Any:
    """Objects are ordered by these two fields; a key spares the comparisons in Python."""
    return iter(sorted(state.data, key=_order))


def _copy(state: Any) -> Any:
    """Features are arrays, and a copy of a state whose lengths were checked needs no check."""
    copy = object.__new__(type(state))
    data = state.data
    copy.data = {obj: data[obj].copy() for obj in sorted(data, key=_order)}
    copy.type_features = state.type_features
    return copy


@cache
def install() -> None:
    """Patch `relational_structs`."""
    remember(Type, "_hash", lambda kind: _text_hash(kind.name))
    remember(Type, "_ancestors", _lineage)
    remember(Object, "_hash", lambda obj: _text_hash(str(obj)))
    assign(Type, __hash__=lambda kind: kind._hash)
    assign(Object, is_instance=_is_instance)
    assign(ObjectCentricState, __iter__=_iterate, copy=_copy)
