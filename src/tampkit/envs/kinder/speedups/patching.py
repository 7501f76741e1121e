"""How a patch is put in place."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

_PACKAGES = ("kinder", "relational_structs", "tomsgeoms2d", "prpl_utils", "pybullet_helpers")


def replace(stock: Any, faster: Any) -> None:
    """Rebind a function in its own module and wherever KinDER has imported it by name."""
    name = stock.__name__
    for path, module in list(sys.modules.items()):
        if path.partition(".")[0] in _PACKAGES and vars(module).get(name) is stock:
            setattr(module, name, faster)


def assign(owner: Any, **faster: Any) -> None:
    """Overwrite names of a class or a module. A name that it lacks raises `AttributeError`."""
    for name, value in faster.items():
        getattr(owner, name)
        setattr(owner, name, value)


def remember(owner: type, name: str, compute: Callable[[Any], Any]) -> None:
    """Give `owner` a property that is computed once, without `cached_property`'s lock."""

    class Remembered:
        def __get__(self, instance: Any, _owner: type | None = None) -> Any:
            if instance is None:
                return self
            value = instance.__dict__[name] = compute(instance)
            return value

    setattr(owner, name, Remembered())


def overlay(module: ModuleType, **changes: Any) -> ModuleType:
    """A copy of `module` with some names changed, so that its other users see no change."""
    copy = ModuleType(module.__name__)
    vars(copy).update(vars(module), **changes)
    return copy


class _Deferred(ModuleType):
    """Stands for a module, and imports it when one of its names is first used."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            raise ImportError(f"{self.__name__}.{name} is needed while its import is deferred")
        return getattr(import_module(self.__name__), name)


@contextmanager
def deferred(*names: str) -> Iterator[dict[str, ModuleType]]:
    """Inside the block, importing these modules yields stand-ins. List parents first."""
    absent = [name for name in names if name.partition(".")[0] not in sys.modules]
    stand_ins: dict[str, ModuleType] = {name: _Deferred(name) for name in absent}
    for name, module in stand_ins.items():
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(stand_ins[parent], child, module)
    sys.modules.update(stand_ins)
    try:
        yield stand_ins
    finally:
        for name in stand_ins:
            del sys.modules[name]


@contextmanager
def without_drawing() -> Iterator[None]:
    """Import KinDER's modules inside this block to put off Matplotlib until they draw."""
    with deferred("matplotlib", "matplotlib.pyplot", "matplotlib.patches", "graphviz") as modules:
        if pyplot := modules.get("matplotlib.pyplot"):
            vars(pyplot).update(Axes=Any, Figure=Any)  # Named only in annotations.
        yield
