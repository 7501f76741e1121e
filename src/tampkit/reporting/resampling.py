"""Intervals for methods with several runs, whose episodes are not independent draws."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from tampkit.reporting.gathering import Replicates

DRAWS = 4000
Array = NDArray[np.float64]
Key = tuple[int, int]
"""An instance's seed and count."""


def instances(replicates: Replicates) -> dict[Key, None]:
    return {(each.seed, each.count): None for episodes in replicates for each in episodes}


def grid(replicates: Replicates, keys: Sequence[Key]) -> Array:
    """(runs, instances): the fraction of its plays that are solved, and NaN where it has none."""
    column = {key: place for place, key in enumerate(keys)}
    rows = []
    for run in replicates:
        places = [column.get((each.seed, each.count), len(keys)) for each in run]
        solved = np.bincount(places, [each.outcome == "solved" for each in run], len(keys) + 1)[:-1]
        if (plays := np.bincount(places, minlength=len(keys) + 1)[:-1]).any():
            rows.append(solved / np.where(plays, plays, np.nan))
    return np.array(rows)


def bootstrap(grids: Sequence[Array], rng: np.random.Generator) -> list[Array]:
    """Each grid's success, (DRAWS,), resampling its runs, and the instances for all alike."""
    columns, counts = np.unique(np.nan_to_num(np.vstack(grids), nan=-1), axis=1, return_counts=True)
    by_instance = rng.multinomial(counts.sum(), counts / counts.sum(), DRAWS)
    draws = []
    for own in np.split(columns, np.cumsum([len(each) for each in grids[:-1]], dtype=int)):
        # Drawing one run fewer than there are undoes the bootstrap's bias for small samples.
        by_run = rng.multinomial(max(len(own) - 1, 1), np.full(len(own), 1 / len(own)), DRAWS)
        solved, played = (
            (by_run @ cells * by_instance).sum(1) for cells in (own.clip(0), own >= 0)
        )
        draws.append(np.divide(solved, played, np.full(DRAWS, np.nan), where=played > 0))
    return draws


def widened(interval: Iterable[float], draws: Array) -> tuple[float, float]:
    """An interval that treats the runs as given, made to cover the middle 95% of `draws` too.

    The bootstrap alone would claim certainty wherever every episode agrees.
    """
    ends = [*interval, *np.nanquantile(draws, [0.025, 0.975])]
    return float(min(ends)), float(max(ends))
