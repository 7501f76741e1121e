"""A `Segmenter` that detects boxes by name, masks them, and checks each name against the depth."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_erosion
from scipy.spatial.distance import cdist

from tampkit.robots.model import RobotModel
from tampkit.robots.protocol import Array, Frame, Mask
from tampkit.tools.body import body_of
from tampkit.tools.masks import Pixels, cleaned, overlap
from tampkit.tools.space import unproject
from tampkit.tools.things import LARGEST_OBJECT
from tampkit.tools.vocabulary import OBJECTS
from tampkit.vision.detector import Detector
from tampkit.vision.masker import Masker
from tampkit.vision.sizes import SIZES, Size, measure

LEAST_SCORE = dict.fromkeys(SIZES, 0.005) | dict.fromkeys(OBJECTS, 0.0125)
"""OWL-ViT scores renderings low. A wrong name costs more on what may be picked up."""
LEAST_SCORE_UNSIZED = 0.05
MOST_BOXES = 14
SAME_BOX, SAME_MASK = 0.6, 0.5
"""Intersections over unions."""
FEWEST_PIXELS = 12

_detector, _masker = cache(Detector), cache(Masker)


class Region(NamedTuple):
    pixels: Pixels
    measured: Array


class LearnedSegmenter:
    def __init__(self, robot: RobotModel, detector: str, masker: str) -> None:
        """The models are named as on the Hugging Face hub, or by their folders."""
        self._body = body_of(robot)
        self._detector, self._masker = _detector(detector), _masker(masker)
        self._latest: _View | None = None

    def segment(self, frame: Frame, names: Sequence[str]) -> list[Mask]:
        view = self._latest
        if view is None or not np.array_equal(view.picture, frame.colour()):
            own = self._body.centres(np.r_[frame.joints, frame.opening]), self._body.balls.padded
            view = self._latest = _View(frame, self._detector, self._masker, *own)
        sizes = [SIZES.get(name, Size()) for name in names]
        scores = self._detector.scores(view.proposals, names)
        scores *= scores > [LEAST_SCORE.get(name, LEAST_SCORE_UNSIZED) for name in names]
        widest = np.array([np.hypot(size.width[1], min(size.height[1], 1)) for size in sizes])
        narrowest = np.array([size.width[0] for size in sizes])
        scores *= (view.sides[:, None] < 1.3 * widest) & (view.sides[:, None] > 0.5 * narrowest)
        masks: list[Mask] = []
        for box, region in view.regions(frame, _distinct(view.proposals.boxes, scores.max(axis=1))):
            fits = scores[box] * [size.admits(region.measured) for size in sizes]
            if fits.any() and all(overlap(region.pixels, m.pixels) < SAME_MASK for m in masks):
                masks.append(Mask(names[fits.argmax()], region.pixels, float(fits.max())))
        return masks


class _View:
    """What the networks make of one picture, whichever names are asked for."""

    def __init__(
        self, frame: Frame, detector: Detector, masker: Masker, own: Array, radii: Array
    ) -> None:
        self.picture, self._masker, self._own, self._radii = frame.colour(), masker, own, radii
        self._regions: dict[int, Region | None] = {}
        self.proposals = detector.propose(self.picture)
        corners = self.proposals.boxes.reshape(-1, 2, 2) * (np.array(frame.depth.shape[::-1]) - 1)
        shares = np.array([[0.5, 0.5], [0.35, 0.5], [0.65, 0.5], [0.5, 0.35], [0.5, 0.65]])
        spans = corners[:, 1] - corners[:, 0]
        x, y = (corners[:, None, 0] + shares * spans[:, None]).round().astype(np.intp).T
        depths = np.median(frame.depth[y, x], axis=0)
        self.sides = spans.max(axis=1) * depths / frame.intrinsics[0, 0]
        """About how long each box's longer side is, in metres."""

    def regions(self, frame: Frame, boxes: list[int]) -> Iterator[tuple[int, Region]]:
        """What is in each of some proposals, if it is a thing and not the robot."""
        if new := [box for box in boxes if box not in self._regions]:
            found = self._masker.masks(self._embedded, self.proposals.boxes[new], frame.depth.shape)
            for box, mask in zip(new, found, strict=True):
                self._regions[box] = self._region(frame, mask, self.sides[box])
        return ((box, region) for box in boxes if (region := self._regions[box]))

    @cached_property
    def _embedded(self) -> list:
        return self._masker.embed(self.picture)

    def _region(self, frame: Frame, mask: NDArray[np.bool_], side: float) -> Region | None:
        if side < LARGEST_OBJECT:
            pixels = cleaned(frame, mask)
        else:
            pixels = np.flatnonzero(binary_erosion(mask) & (frame.depth > 0))
        if len(pixels) < FEWEST_PIXELS:
            return None
        points = unproject(frame, pixels[:: 1 + len(pixels) // 500])
        own = (cdist(points, self._own) < self._radii).any(axis=1).mean() > 0.4
        return None if own else Region(pixels, measure(points))


def _distinct(boxes: Array, scores: Array) -> list[int]:
    """The best of the boxes that have a score, without any that repeats a better one."""
    areas, scores, kept = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1), scores.copy(), list[int]()
    while scores.any() and len(kept) < MOST_BOXES:
        kept.append(best := int(scores.argmax()))
        sides = np.minimum(boxes[:, 2:], boxes[best, 2:]) - np.maximum(
            boxes[:, :2], boxes[best, :2]
        )
        shared = sides.clip(0).prod(axis=1)
        scores[shared >= SAME_BOX * (areas + areas[best] - shared)] = 0
    return kept
