"""Comparing masks, and cleaning those whose edges are rough."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy.ndimage import label

from tampkit.robots.protocol import Frame
from tampkit.tools.space import unproject

Pixels = NDArray[np.intp]

_EDGE = 0.02
"""Depths that differ by this share, from one pixel to the next, are of two surfaces."""
_LAYER, _FLAT = 0.006, 0.03


def overlap(first: Pixels, second: Pixels) -> float:
    """The intersection of two sets of pixels, over their union."""
    shared = int(np.isin(first, second).sum())
    return shared / (len(first) + len(second) - shared)


def cleaned(frame: Frame, mask: NDArray[np.bool_]) -> Pixels:
    """A rough mask of a small thing, less what spills onto its support or the background."""
    depth = np.where(frame.depth > 0, frame.depth, np.nan)
    jumps = np.fmax(*(np.abs(np.diff(depth, axis=n, append=np.nan)) for n in (0, 1)))
    patches = label(mask & (frame.depth > 0) & ~(jumps > _EDGE * depth))[0].ravel()
    pixels = np.flatnonzero(patches == max(np.bincount(patches, weights=patches > 0).argmax(), 1))
    heights = unproject(frame, pixels)[:, 2]
    if not len(pixels) or np.ptp(heights) < _FLAT:
        return pixels
    return pixels[heights > np.quantile(heights, 0.02) + _LAYER]


def drawn(frame: Frame, corners: Sequence[tuple[float, float]]) -> Pixels:
    """The pixels of what a polygon was drawn around."""
    height, width = frame.depth.shape
    canvas = Image.new("1", (width, height))
    ImageDraw.Draw(canvas).polygon(corners, fill=1)
    return cleaned(frame, np.asarray(canvas))
