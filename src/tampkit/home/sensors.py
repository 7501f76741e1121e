"""The head camera and the default segmenter: the simulator's truth, with seeded faults."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tampkit.home.drawing import Canvas
from tampkit.home.instance import Instance
from tampkit.home.names import plain, words_for
from tampkit.robots.model import SOLID_GROUP
from tampkit.robots.protocol import Array, Frame, Mask

NEAREST, FARTHEST = 0.12, 8.0
NOISE_FLOOR, NOISE_GROWTH = 0.0005, 0.001
"""The standard deviation of a depth z is NOISE_FLOOR + NOISE_GROWTH * z**2, as in stereo."""
DROPOUT = 0.01
MIN_PIXELS = 12
MISS_RATE, SMALL_MISS_RATE, SMALL_PIXELS = 0.02, 0.5, 30
"""A thing of n pixels is missed with chance MISS_RATE + SMALL_MISS_RATE * exp(-n/SMALL_PIXELS)."""


class Sensors:
    """Takes frames, and segments the frames that it took."""

    def __init__(self, instance: Instance, seed: np.random.SeedSequence) -> None:
        self._instance, self._rng = instance, np.random.default_rng(seed)
        self._canvas: Canvas | None = None
        self._things = [(thing.name, thing.ids(instance.model)) for thing in instance.scene.things]
        self._truth: WeakKeyDictionary[Frame, tuple[NDArray[np.int16], Array]] = WeakKeyDictionary()
        """Each frame's geoms by pixel, and each thing's luck in it."""

    def capture(self, qpos: Array) -> Frame:
        robot, canvas = self._instance.robot, self._posed(qpos)
        depth, geoms = canvas.depth_and_geoms(canvas.fixed_camera(robot.camera))
        lost = self._rng.random(depth.shape, np.float32) < DROPOUT
        lost |= (depth < NEAREST) | (depth > FARTHEST)
        noise = self._rng.standard_normal(depth.shape, np.float32)
        depth += noise * (NOISE_FLOOR + NOISE_GROWTH * depth * depth)
        depth[lost] = 0
        camera, pose = canvas.data.camera(robot.camera), np.eye(4)
        pose[:3, :3], pose[:3, 3] = camera.xmat.reshape(3, 3) * [1, -1, -1], camera.xpos
        joints, opening = qpos[robot.qpos_index], robot.opening(qpos)
        colour = cache(partial(self._colour, qpos.copy()))
        frame = Frame(depth, robot.intrinsics, pose, joints, opening, colour)
        self._truth[frame] = geoms.ravel(), self._rng.random(len(self._things))
        return frame

    def segment(self, frame: Frame, names: Sequence[str]) -> list[Mask]:
        """A mask for each visible thing that goes by one of `names`. A whole includes its parts."""
        asked, masks = [(plain(name), name) for name in names], []
        pixels_of = self._by_geom(frame)
        for (thing, ids), chance in zip(self._things, self._truth[frame][1], strict=True):
            words = words_for(thing)
            if (name := next((name for word, name in asked if word in words), None)) is None:
                continue
            pixels = pixels_of(ids)
            miss = MISS_RATE + SMALL_MISS_RATE * math.exp(-len(pixels) / SMALL_PIXELS)
            if len(pixels) >= MIN_PIXELS and chance >= miss:
                masks.append(Mask(name, np.sort(pixels, kind="stable")))
        # The order in which things were built would tell which is which.
        return sorted(masks, key=lambda mask: (names.index(mask.name), -len(mask.pixels)))

    def truth(self, frame: Frame) -> list[tuple[str, NDArray[np.intp]]]:
        """Each thing's name and pixels, with no faults."""
        pixels_of = self._by_geom(frame)
        return [(name, pixels_of(ids)) for name, ids in self._things]

    def close(self) -> None:
        if self._canvas:
            self._canvas.close()

    def _by_geom(self, frame: Frame) -> Callable[[Iterable[int]], NDArray[np.intp]]:
        """A function from some geoms to their pixels in a frame."""
        geoms = self._truth[frame][0]
        order = np.argsort(geoms, kind="stable")
        starts = np.searchsorted(geoms[order], np.arange(self._instance.model.ngeom + 1)).tolist()
        return lambda ids: np.concatenate([order[starts[geom] : starts[geom + 1]] for geom in ids])

    def _colour(self, qpos: Array) -> NDArray[np.uint8]:
        canvas = self._posed(qpos)
        return canvas.colour(canvas.fixed_camera(self._instance.robot.camera))

    def _posed(self, qpos: Array) -> Canvas:
        if self._canvas is None:
            size = self._instance.robot.image_size
            self._canvas = Canvas(self._instance.model, size, SOLID_GROUP)
        self._canvas.pose(qpos)
        return self._canvas
