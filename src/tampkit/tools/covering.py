"""Balls that cover a convex solid."""

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.distance import cdist

from tampkit.robots.protocol import Array

_SAMPLES = 900
_CENTRES = 350


def cover(corners: Array, bulge: float, on_floor: bool = False) -> Array:
    """Balls that cover the surface of the hull of `corners`, as rows of x, y, z and radius.

    None stands more than `bulge` proud of a face, unless that is the underside of a solid that is
    `on_floor`. The cover is of points sampled on the surface: the gaps that this can leave between
    balls are a few millimetres deep, and far less than the margin that checks add.
    """
    hull = ConvexHull(corners)
    rng = np.random.default_rng(0)
    faces = corners[hull.simplices]
    areas = np.linalg.norm(np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]), axis=1)
    chosen = rng.choice(len(faces), _SAMPLES, p=areas / areas.sum())
    # Weights under 1 crowd the samples towards edges, which are the hardest to cover.
    weights = rng.dirichlet([0.5] * 3, _SAMPLES)
    surface = np.vstack([corners[hull.vertices], np.einsum("nk,nkd->nd", weights, faces[chosen])])
    planes = hull.equations[hull.equations[:, 2] > -0.9] if on_floor else hull.equations

    def depth(points: Array) -> Array:
        return -(points @ planes[:, :3].T + planes[:, 3]).max(axis=1)

    first, second = surface[rng.integers(len(surface), size=(2, 4 * _CENTRES))]
    centres = first + rng.random((len(first), 1)) * (second - first)
    centres = centres[np.argsort(-depth(centres))[np.arange(_CENTRES) ** 2 * 3 // _CENTRES]]
    inward = surface.mean(axis=0) - surface
    inward /= np.linalg.norm(inward, axis=1, keepdims=True)
    centres = np.vstack([centres, (surface + 2 * bulge * inward)[::6]])
    radii = depth(centres) + bulge
    covers = (cdist(centres, surface) <= radii[:, None]).astype(np.float32)
    bare, balls = np.ones(len(surface), np.float32), []
    while (gains := covers @ bare).max() > 0:
        best = int(np.argmax(gains))
        balls.append([*centres[best], radii[best]])
        bare *= 1 - covers[best]
    for index in np.flatnonzero(bare):
        if bare[index]:
            centre = surface[index] + 0.9 * bulge * inward[index]
            radius = max(depth(centre[None])[0], 0) + bulge
            balls.append([*centre, radius])
            bare[np.linalg.norm(surface - centre, axis=1) <= radius] = 0
    return np.array(balls)
