"""Common sense about how large things are. Depth can then rule out most wrong names."""

from typing import NamedTuple

import numpy as np

from tampkit.robots.protocol import Array

Span = tuple[float, float]
ANY = (0.0, np.inf)


class Size(NamedTuple):
    """Ranges for what shows of a thing, in metres. Some of it may be hidden."""

    width: Span = ANY
    """The longest level extent."""
    height: Span = ANY
    top: Span = ANY
    """Above the floor."""

    def admits(self, measured: Array) -> bool:
        return all(low <= value <= high for (low, high), value in zip(self, measured, strict=True))


_FRUIT = Size((0.03, 0.11), (0.03, 0.082))
_TIN = Size((0.04, 0.12), (0.07, 0.15))
_BOTTLE = Size((0.04, 0.13), (0.13, 0.33))
_PACKET = Size((0.12, 0.3), (0.18, 0.34))
_APPLIANCE = Size((0.2, 0.7), (0.25, 0.45), (1.0, 1.7))
_FRIDGE = Size((0.4, 1.4), (0.7, 2.2), (0.9, 2.2))
_CABINET = Size((0.3, 4.0), (0.3, 1.0), (1.7, 2.6))
SIZES = {
    **dict.fromkeys(("apple", "orange", "lemon"), _FRUIT),
    **dict.fromkeys(("cup", "soup can", "can", "jar", "tea box"), _TIN),
    **dict.fromkeys(("mustard bottle", "bottle", "milk carton"), _BOTTLE),
    **dict.fromkeys(("cracker box", "cereal box", "box"), _PACKET),
    **dict.fromkeys(("microwave", "coffee machine"), _APPLIANCE),
    **dict.fromkeys(("refrigerator", "refrigerator door"), _FRIDGE),
    **dict.fromkeys(("cabinet", "cabinet door"), _CABINET),
    "banana": Size((0.12, 0.25), (0.02, 0.05)),
    "plate": Size((0.12, 0.32), (0.0, 0.035)),
    "bowl": Size((0.1, 0.3), (0.035, 0.13)),
    "sponge": Size((0.07, 0.15), (0.015, 0.05)),
    "book": Size((0.12, 0.35), (0.01, 0.06)),
    "tray": Size((0.32, 0.6), (0.0, 0.06), (0.4, 1.2)),
    "chair": Size((0.25, 0.75), (0.1, 1.1), (0.8, 1.1)),
    "dining table": Size((0.6, 2.6), ANY, (0.68, 0.81)),
    "coffee table": Size((0.5, 1.4), ANY, (0.3, 0.6)),
    "side table": Size((0.35, 0.9), (0.3, 0.8), (0.5, 0.8)),
    "counter": Size((0.8, 6.0), ANY, (0.82, 0.98)),
    "sink": Size((0.35, 0.9), (0.0, 0.35), (0.82, 1.25)),
    "stove": Size((0.4, 0.9), ANY, (0.82, 0.98)),
    "drawer": Size((0.3, 1.3), (0.08, 0.25), (0.2, 0.9)),
    "shelf": Size((0.25, 1.2), (0.0, 0.05), (0.2, 2.0)),
    "rack": Size((0.25, 0.6), (0.15, 0.3), (0.9, 1.3)),
    "sofa": Size((1.2, 2.8), (0.4, 1.1), (0.6, 1.1)),
    "bookcase": Size((0.5, 2.0), (1.0, 2.4), (1.2, 2.4)),
    "trash bin": Size((0.2, 0.6), (0.25, 0.8), (0.25, 0.8)),
    "wall": Size((1.2, np.inf), (1.0, np.inf), (1.5, np.inf)),
    "doorway": Size((0.7, 2.0), (1.2, 2.4), (1.8, 2.4)),
}


def measure(points: Array) -> Array:
    """The width, height and top of a cloud of points, (n, 3), but for a few strays."""
    angles = np.arange(6) * np.pi / 6
    spread = np.column_stack([points[:, :2] @ [np.cos(angles), np.sin(angles)], points[:, 2]])
    low, high = np.quantile(spread, [0.02, 0.98], axis=0)
    return np.array([(high - low)[:-1].max(), high[-1] - low[-1], high[-1]])
