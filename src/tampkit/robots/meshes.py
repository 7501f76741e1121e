"""Small meshes from a maker's detailed ones."""

import re
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tampkit.robots.protocol import Array

_STL_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])
_STL_HEADER = 84


def numbers(values: Any) -> str:
    """An MJCF attribute."""
    return " ".join(f"{value:.7g}" for value in np.ravel(values).tolist())


def hull(files: Iterable[Path]) -> Array:
    """The corners of one convex hull around mesh files: their extremes in 98 directions, (n, 3)."""
    points = np.vstack([_vertices(file) for file in files])
    lattice = np.array(list(product(range(-2, 3), repeat=3)), float)
    directions = lattice[np.abs(lattice).max(axis=1) == 2]
    return points[np.unique(np.argmax(directions @ points.T, axis=1))]


def coarsened(file: Path, cell: float) -> tuple[Array, NDArray[np.intp]]:
    """The vertices and triangles of a mesh file, with the vertices in each grid cell merged."""
    points = _vertices(file)
    _, merged, counts = np.unique(
        np.floor(points / cell) @ [1, 1e4, 1e8], return_inverse=True, return_counts=True
    )
    centres = np.column_stack([np.bincount(merged, axis) / counts for axis in points.T])
    if file.suffix == ".obj":
        corners = re.findall(r"^f (\d+)\S* (\d+)\S* (\d+)", file.read_text(), re.MULTILINE)
        merged = merged[np.array(corners, np.intp) - 1]
    faces = merged.reshape(-1, 3)
    return centres, faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]


def _vertices(file: Path) -> Array:
    """Of an OBJ file, or else of a binary STL file, which has three for each triangle."""
    if file.suffix == ".obj":
        return np.array(re.findall(r"\nv (\S+) (\S+) (\S+)", "\n" + file.read_text()), float)
    triangles = np.fromfile(file, _STL_TRIANGLE, offset=_STL_HEADER)
    return triangles["corners"].reshape(-1, 3).astype(float)
