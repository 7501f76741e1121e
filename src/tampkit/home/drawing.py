"""Drawing a MuJoCo model without a display."""

import os
import sys
import weakref
from ctypes.util import find_library
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tampkit.errors import TampkitError
from tampkit.home.scene import DRAWN_GROUP
from tampkit.robots.engine import mujoco
from tampkit.robots.protocol import Array


@cache
def _gl() -> Any:
    """The process's one OpenGL context."""
    backend = os.environ.get("MUJOCO_GL", "").lower()
    if backend not in ("osmesa", "egl", "glfw", "cgl"):
        backend = (
            "cgl" if sys.platform == "darwin" else "osmesa" if find_library("OSMesa") else "egl"
        )
    # At exit it is then freed after the canvases, and before the modules that freeing it needs.
    weakref.finalize(_gl, _gl.cache_clear)
    try:
        return import_module(f"mujoco.{backend}").GLContext(16, 16)
    except Exception as error:  # PyOpenGL reports a missing library in many ways.
        raise TampkitError(
            f"The robot's camera needs OpenGL ({type(error).__name__}: {error}). "
            "Install it with `sudo apt-get install libosmesa6`, and leave MUJOCO_GL unset."
        ) from error


def _free(context: mujoco.MjrContext) -> None:
    _gl().make_current()
    context.free()


class Canvas:
    """Draws states of a model, on data of its own, so that it cannot disturb the physics."""

    def __init__(self, model: mujoco.MjModel, size: tuple[int, int], robot_group: int) -> None:
        self.model, self.data, self._size = model, mujoco.MjData(model), size
        model.vis.global_.offheight, model.vis.global_.offwidth = size
        self._viewport = mujoco.MjrRect(0, 0, size[1], size[0])
        self._options = mujoco.MjvOption()
        self._options.geomgroup[:] = np.isin(np.arange(6), (DRAWN_GROUP, robot_group))
        self._options.sitegroup[:] = self._options.tendongroup[:] = 0
        self._scene = mujoco.MjvScene(model, model.ngeom + 10)
        for effect in ("SHADOW", "REFLECTION", "SKYBOX", "HAZE"):
            self._scene.flags[getattr(mujoco.mjtRndFlag, f"mjRND_{effect}")] = False
        _gl().make_current()
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        self._context.readDepthMap = mujoco.mjtDepthMap.mjDEPTH_ZEROFAR
        self.close = weakref.finalize(self, _free, self._context)
        self._geoms: NDArray[np.int16] | None = None

    def pose(self, qpos: Array) -> None:
        self.data.qpos[:] = qpos
        mujoco.mj_kinematics(self.model, self.data)
        mujoco.mj_comPos(self.model, self.data)
        mujoco.mj_camlight(self.model, self.data)

    def fixed_camera(self, name: str) -> mujoco.MjvCamera:
        camera = mujoco.MjvCamera()
        camera.type, camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, self.model.camera(name).id
        return camera

    def colour(self, camera: mujoco.MjvCamera) -> NDArray[np.uint8]:
        return self._draw(camera, None)[::-1].copy()

    def depth_and_geoms(
        self, camera: mujoco.MjvCamera
    ) -> tuple[NDArray[np.float32], NDArray[np.int16]]:
        """Each pixel's distance along the optical axis and its geom, or -1, from one pass."""
        depth = np.empty(self._size, np.float32)
        codes = self._draw(camera, depth)[::-1]
        if self._geoms is None:
            drawn = self._scene.geoms[: self._scene.ngeom]
            self._geoms = np.array([-1, *(geom.objid for geom in drawn)], np.int16)
        near, far = self.model.vis.map.znear, self.model.vis.map.zfar
        metres = np.float32(near * far) / (np.float32(near) + depth[::-1] * np.float32(far - near))
        return metres, self._geoms.take(codes[..., 0] + (codes[..., 1].astype(np.intp) << 8))

    def _draw(
        self, camera: mujoco.MjvCamera, depth: NDArray[np.float32] | None
    ) -> NDArray[np.uint8]:
        if not self.close.alive:
            raise RuntimeError("The home is closed, so it can no longer be drawn.")
        scene, everything = self._scene, mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(
            self.model, self.data, self._options, None, camera, everything, scene
        )
        scene.flags[mujoco.mjtRndFlag.mjRND_SEGMENT] = depth is not None
        scene.flags[mujoco.mjtRndFlag.mjRND_IDCOLOR] = depth is not None
        pixels = np.empty((*self._size, 3), np.uint8)
        _gl().make_current()
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        mujoco.mjr_render(self._viewport, scene, self._context)
        mujoco.mjr_readPixels(pixels, depth, self._viewport, self._context)
        return pixels
