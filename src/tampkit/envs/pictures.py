"""Frames as files: one picture, a labelled sheet, or a video."""

import io
import math
from collections.abc import Iterable
from pathlib import Path

import imageio.v2 as imageio
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Frame = NDArray[np.uint8]
PICTURE_SIDE = 900
SHEET_WIDTH = 1600
LABEL_HEIGHT = 22
GIF_SIDE = 720
FPS = 20
MOST_FRAMES = 300
"""In a video. A longer episode is shown faster."""
VIDEO_SUFFIXES = (".mp4", ".gif")


def png(frame: Frame) -> bytes:
    return _encode(_fitted(frame, PICTURE_SIDE), "PNG")


def sheet(frames: dict[int, Frame]) -> bytes:
    """A PNG of `frames` in a grid, each labelled with its step."""
    columns = math.ceil(math.sqrt(len(frames)))
    tiles = {step: _fitted(frame, SHEET_WIDTH // columns) for step, frame in frames.items()}
    width, height = next(iter(tiles.values())).size
    height += LABEL_HEIGHT
    page = Image.new("RGB", (columns * width, math.ceil(len(tiles) / columns) * height), "white")
    for index, (step, tile) in enumerate(tiles.items()):
        x, y = index % columns * width, index // columns * height
        page.paste(tile, (x, y + LABEL_HEIGHT))
        ImageDraw.Draw(page).text((x + 4, y + 2), f"step {step}", fill="black", font_size=16)
    return _encode(page, "PNG")


def gif(frames: Iterable[Frame], fps: float) -> bytes:
    first, *rest = (_fitted(frame, GIF_SIDE) for frame in frames)
    return _encode(first, "GIF", save_all=True, append_images=rest, duration=1000 / fps, loop=0)


def write_video(path: Path, frames: Iterable[Frame]) -> None:
    """Write an MP4 or a GIF, by the suffix of `path`."""
    if path.suffix.lower() == ".gif":
        path.write_bytes(gif(frames, FPS))
        return
    with imageio.get_writer(path, fps=FPS, macro_block_size=2) as writer:
        for frame in frames:
            writer.append_data(frame)


def _fitted(frame: Frame, side: int) -> Image.Image:
    image = Image.fromarray(frame)
    image.thumbnail((side, side))
    return image


def _encode(image: Image.Image, kind: str, **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()
