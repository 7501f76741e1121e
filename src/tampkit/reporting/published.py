"""The success rates published with arXiv 2609.30233, by its authors."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

CAVEAT = (
    "The paper seems to have used a slightly later KinDER than our 0.2.5, and tasks change between "
    "versions, so its figures and ours are close kin and not the same measurement."
)


class Published(NamedTuple):
    """Success over five runs of a method, as fractions. With no published range, all the mean."""

    mean: float
    lowest: float
    highest: float


@cache
def published() -> dict[str, dict[str, Published]]:
    """By environment, then by method. "+src" had the simulator's source in view."""
    figures: dict[str, dict[str, Published]] = {}
    with Path(__file__).with_suffix(".csv").open(newline="") as file:
        for env, method, *percents in list(csv.reader(file))[1:]:
            fractions = (int(percent or percents[0]) / 100 for percent in percents)
            figures.setdefault(env, {})[method] = Published(*fractions)
    return figures
