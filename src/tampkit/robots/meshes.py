"""Small meshes from a maker's detailed ones."""

import re
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tampkit.robots.protocol import Array


def numbers(values: Any) -> str:
    """An MJCF attribute."""
    return " ".join(f"{value:.7g}" for value in np.ravel(values).tolist())


def hull(files: Iterable[Path]) -> Array:
    """The corners of one convex hull around OBJ files: their extremes in 98 directions, (n, 3)."""
    points = np.vstack([_vertices(file.read_text()) for file in files])
    lattice = np.array(list(product(range(-2, 3), repeat=3)), float)
    directions = lattice[np.abs(lattice).max(axis=1) == 2]
    return points[np.unique(np.argmax(directions @ points.T, axis=1))]


def coarsened(file: Path, cell: float) -> tuple[Array, NDArray[np.intp]]:
    """The vertices and triangles of an OBJ file, with the vertices in each grid cell merged."""
    text = file.read_text()
    points = _vertices(text)
    corners = re.findall(r"^f (\d+)\S* (\d+)\S* (\d+)", text, re.MULTILINE)
    _, merged, counts = np.unique(
        np.floor(points / cell) @ [1, 1e4, 1e8], return_inverse=True, return_counts=True
    )
    centres = np.column_stack([np.bincount(merged, axis) / counts for axis in points.T])
    faces = merged[np.array(corners, np.intp) - 1]
    return centres, faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]


def _vertices(text: str) -> Array:
    return np.array(re.findall(r"\nv (\S+) (\S+) (\S+)", "\n" + text), float)
