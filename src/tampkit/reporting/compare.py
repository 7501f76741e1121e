"""`compare`: two runs or two methods, on the instances that both have played."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from scipy.special import bdtr

from tampkit.errors import UsageError
from tampkit.evaluation.statistics import Z_95
from tampkit.reporting import resampling
from tampkit.reporting.gathering import Entry, Replicates, by_env, gather_apart, without_program
from tampkit.reporting.resampling import Array
from tampkit.runs.records import Instance


@dataclass(frozen=True)
class Difference:
    """How much more often A succeeds than B."""

    env: str
    instances: int
    runs: tuple[int, int]
    success: tuple[float, float]
    difference: float
    interval: tuple[float, float]
    """95%, of `difference`."""
    p_value: float
    """Two-sided. For one run a side, McNemar's exact test."""
    only_a: list[Instance]
    """Solved by a run of A and by no run of B, with the index that they have in A."""
    only_b: list[Instance]


@dataclass(frozen=True)
class Comparison:
    a: str
    b: str
    results: list[Difference]
    """One for each environment that they share."""
    overall: Difference
    """Over all shared instances."""
    no_program: tuple[int, int]
    """Each side's runs that are left out, because their agent left no program."""

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return msgspec.to_builtins(self)


@dataclass(frozen=True)
class _Paired:
    env: str
    runs: tuple[int, int]
    success: Array
    """(2, instances): the fraction of each side's runs that solve it."""
    draws: Array
    only: list[list[Instance]]


def compare(a: str | Path, b: str | Path) -> Comparison:
    """Test whether two runs differ, or two folders of replicates such as a study's methods."""
    sides = gather_apart([a, b])
    (name_a, first), (name_b, second) = map(_side, (a, b), sides)
    if not (shared := [env for env in first if env in second]):
        raise UsageError(
            f"{a} has {', '.join(first)}, and {b} has {', '.join(second)}. Evaluate both on one "
            "environment, with no edit to it in between."
        )
    rng = np.random.default_rng(0)
    pairs = [pair for env in shared if (pair := _pair(env, first[env], second[env], rng))]
    if not pairs:
        raise UsageError(
            f"{a} and {b} share no instance. Evaluate one again with the other's --seed and "
            "--counts, which are in its run.json."
        )
    results = [_difference(pair.env, [pair]) for pair in pairs]
    lost_a, lost_b = (without_program(side).total() for side in sides)
    return Comparison(name_a, name_b, results, _difference("all", pairs), (lost_a, lost_b))


def _side(path: str | Path, runs: list[Entry]) -> tuple[str, dict[str, Replicates]]:
    entries = [entry for entry in runs if entry.status != "no program"]
    for entry in (entry for entry in entries if not entry.episodes):
        raise UsageError(f"{entry.run.path} is not complete. See: {entry.run.command('resume')}")
    if len(methods := list(dict.fromkeys(entry.method for entry in entries))) != 1:
        found = ", ".join(methods) or "no program"
        raise UsageError(f"{path} holds {found}. Give a run, or the folder of one method.")
    return methods[0], {env: each[methods[0]] for env, each in by_env(entries).items()}


def _pair(env: str, a: Replicates, b: Replicates, rng: np.random.Generator) -> _Paired | None:
    theirs = resampling.instances(b)
    if not (keys := [key for key in resampling.instances(a) if key in theirs]):
        return None
    grids = [resampling.grid(side, keys) for side in (a, b)]
    success = np.array([np.nanmean(each, axis=0) for each in grids])
    only = []
    for side, (own, other) in zip((a, b), (success, success[::-1]), strict=True):
        index = {(each.seed, each.count): each.index for run in side for each in run}
        places = np.flatnonzero((own > 0) & (other == 0))
        only.append([Instance(env, index[keys[place]], *keys[place]) for place in places])
    draws = np.subtract(*resampling.bootstrap(grids, rng))
    return _Paired(env, (len(grids[0]), len(grids[1])), success, draws, only)


def _difference(name: str, pairs: Sequence[_Paired]) -> Difference:
    success = np.hstack([pair.success for pair in pairs])
    gaps = success[0] - success[1]
    ahead, behind = int((gaps > 0).sum()), int((gaps < 0).sum())
    p_value = min(2 * float(bdtr(min(ahead, behind), ahead + behind, 0.5)), 1.0)
    interval = _adjusted_wald(gaps)
    runs_a, runs_b = map(max, zip(*(pair.runs for pair in pairs), strict=True))
    if max(runs_a, runs_b) > 1:
        draws = sum(pair.draws * pair.success.shape[1] for pair in pairs) / np.float64(len(gaps))
        interval = resampling.widened(interval, np.asarray(draws))
        tail = min(np.sum(draws <= 0), np.sum(draws >= 0))
        p_value = max(p_value, min(2 * float(tail + 1) / (resampling.DRAWS + 1), 1.0))
    return Difference(
        name,
        len(gaps),
        (runs_a, runs_b),
        (float(success[0].mean()), float(success[1].mean())),
        float(gaps.mean()),
        interval,
        p_value,
        *([each for pair in pairs for each in pair.only[side]] for side in (0, 1)),
    )


def _adjusted_wald(gaps: Array) -> tuple[float, float]:
    """Agresti and Min's interval for paired proportions: half an instance is added to each cell."""
    total = len(gaps) + 2
    mean, square = float(gaps.sum()) / total, (float(gaps @ gaps) + 1) / total
    half = Z_95 * math.sqrt((square - mean**2) / total)
    return max(mean - half, -1.0), min(mean + half, 1.0)
