"""MuJoCo, imported so that it works where there is no OpenGL. Import it from here."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any


def _import_without_gl() -> Any:
    """MuJoCo's import loads a GL backend, and fails if it is missing. We load one when we draw."""
    backend = os.environ.get("MUJOCO_GL")
    os.environ["MUJOCO_GL"] = "disable"
    try:
        return import_module("mujoco")
    finally:
        if backend is None:
            del os.environ["MUJOCO_GL"]
        else:
            os.environ["MUJOCO_GL"] = backend


if TYPE_CHECKING:
    import mujoco
else:
    mujoco = _import_without_gl()

__all__ = ["mujoco"]
