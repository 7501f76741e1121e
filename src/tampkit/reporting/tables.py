"""The paper's table: success by environment and method, with intervals."""

from dataclasses import dataclass, field
from itertools import chain
from statistics import fmean

import numpy as np

from tampkit.evaluation.statistics import Summary, summarize, summarize_by, wilson
from tampkit.reporting import resampling
from tampkit.reporting.gathering import Replicates
from tampkit.reporting.published import published


@dataclass(frozen=True)
class Score:
    success: float
    interval: tuple[float, float]
    runs: int
    instances: int
    """Distinct ones."""
    draws: resampling.Array = field(repr=False)


@dataclass(frozen=True)
class Cell(Score):
    """One method in one environment."""

    pooled: Summary
    by_count: dict[int, Summary]


@dataclass(frozen=True)
class Row:
    name: str
    ours: dict[str, Score]
    theirs: dict[str, float]
    """The published means."""
    is_mean: bool = False


@dataclass(frozen=True)
class Table:
    methods: list[str]
    cells: dict[str, dict[str, Cell]]
    """By environment, then by method."""
    rows: list[Row]

    @property
    def published_methods(self) -> list[str]:
        return list(dict.fromkeys(method for row in self.rows for method in row.theirs))


def tabulate(grouped: dict[str, dict[str, Replicates]]) -> Table:
    rng = np.random.default_rng(0)
    cells = {
        env: {method: _cell(runs, rng) for method, runs in methods.items()}
        for env, methods in grouped.items()
    }
    methods = list(dict.fromkeys(chain(*cells.values())))
    rows = [Row(env, dict(cells[env]), _theirs([env])) for env in cells]
    # A mean for each set of environments that some method covers, as means over two sets differ.
    covered = {tuple(env for env in cells if method in cells[env]): method for method in methods}
    for envs in sorted((envs for envs in covered if len(envs) > 1), key=len, reverse=True):
        whole = (method for method in methods if all(method in cells[env] for env in envs))
        ours = {method: _mean([cells[env][method] for env in envs]) for method in whole}
        name = "all" if len(envs) == len(cells) else f"{covered[envs]}'s"
        rows.append(Row(f"Mean of {name} {len(envs)}", ours, _theirs(list(envs)), is_mean=True))
    return Table(methods, cells, rows)


def _cell(replicates: Replicates, rng: np.random.Generator) -> Cell:
    episodes, keys = list(chain(*replicates)), list(resampling.instances(replicates))
    grid = resampling.grid(replicates, keys)
    success = fmean(np.nanmean(grid, axis=0))
    score = _score(success, len(replicates), len(keys), *resampling.bootstrap([grid], rng))
    by_count = dict(sorted(summarize_by("count", episodes).items()))
    return Cell(**vars(score), pooled=summarize(episodes), by_count=by_count)


def _mean(cells: list[Cell]) -> Score:
    draws = np.mean([cell.draws for cell in cells], axis=0)
    success, instances = fmean(c.success for c in cells), sum(c.instances for c in cells)
    return _score(success, sum(cell.runs for cell in cells), instances, draws)


def _score(success: float, runs: int, instances: int, draws: resampling.Array) -> Score:
    interval = wilson(success * instances, instances)
    interval = resampling.widened(interval, draws) if runs > 1 else interval
    return Score(success, interval, runs, instances, draws)


def _theirs(envs: list[str]) -> dict[str, float]:
    figures = [published().get(env, {}) for env in envs]
    whole = (method for method in figures[0] if all(method in each for each in figures))
    return {method: fmean(each[method].mean for each in figures) for method in whole}
