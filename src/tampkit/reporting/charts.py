"""Line charts, laid out for templates/parts.html to draw as SVG.

A study has a thousand of them, which a plotting library would take a minute to draw.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tampkit.evaluation.statistics import Summary
from tampkit.reporting.tables import Cell, Table

LEFT, RIGHT, TOP, BOTTOM = 52, 308, 12, 152
MOST_TICKS = 8
Points = Sequence[tuple[float, float]]
Unit = Literal["success", "seconds", "dollars"]
LABELS = {"success": "Success", "seconds": "Policy time an episode", "dollars": "Spent"}
SHOWN: dict[Unit, Callable[[float], str]] = {
    "success": "{:.0%}".format,
    "seconds": lambda s: f"{s:.3g} s" if s >= 1 else f"{1000 * s:.3g} ms",
    "dollars": "${:.2f}".format,
}
MEASURES: dict[Unit, Callable[[Summary], float]] = {
    "success": lambda summary: summary.success,
    "seconds": lambda summary: summary.policy_seconds,
}
SHORTEST = 1e-4


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    lines: dict[str, list[tuple[float, float, str]]]
    """Each point's place in the picture, and its value in words."""
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def chart(
    lines: Mapping[str, Points], unit: Unit, x_label: str, x_ticks: Mapping[float, str]
) -> Chart:
    values = [y for points in lines.values() for _, y in points]
    scale: Callable[[float], float] = float
    if unit == "seconds":
        scale = _logarithm
        low, high = math.floor(scale(min(values))), math.floor(scale(max(values))) + 1
        y_ticks = [10.0**power for power in range(low, high + 1)]
    else:
        top = 1.0 if unit == "success" else max(values) or 1.0
        y_ticks = [top * quarter / 4 for quarter in range(5)]

    def across(x: float) -> float:
        return round(float(np.interp(x, [min(x_ticks), max(x_ticks)], [LEFT + 8, RIGHT - 8])), 1)

    def down(y: float) -> float:
        span = [scale(y_ticks[0]), scale(y_ticks[-1])]
        return round(float(np.interp(scale(y), span, [BOTTOM, TOP])), 1)

    named = list(x_ticks.items())[:: math.ceil(len(x_ticks) / MOST_TICKS)]
    return Chart(
        LABELS[unit],
        x_label,
        {name: [(across(x), down(y), SHOWN[unit](y)) for x, y in ps] for name, ps in lines.items()},
        [(across(x), text) for x, text in named],
        [(down(y), SHOWN[unit](y)) for y in y_ticks],
    )


def evenly(top: float, shown: Callable[[float], str]) -> dict[float, str]:
    """Ticks from 0 to `top`."""
    return {x: shown(x) for x in np.linspace(0, top or 1, 5).tolist()}


def against_count(cells: Mapping[str, Cell]) -> list[Chart]:
    """Success and compute in one environment. None where the count never varies."""
    counts = sorted({count for cell in cells.values() for count in cell.by_count})
    ticks = {float(place): str(count) for place, count in enumerate(counts)}
    return [
        chart(
            {
                method: [(counts.index(n), measure(each)) for n, each in cell.by_count.items()]
                for method, cell in cells.items()
            },
            unit,
            "Objects",
            ticks,
        )
        for unit, measure in MEASURES.items()
        if len(counts) > 1
    ]


def overview(table: Table) -> tuple[list[str], list[Chart]]:
    """The paper's first figure, and the environments in it: those where all ran the same counts.

    Each has counts of its own, so they are averaged by their rank from fewest to most.
    """
    envs = [
        env
        for env, cells in table.cells.items()
        if len(cells) == len(table.methods)
        and len(counts := {tuple(cell.by_count) for cell in cells.values()}) == 1
        and len(min(counts)) > 1
    ]
    ranks = np.linspace(0, 1, 5)

    def curve(method: str, measure: Callable[[Summary], float]) -> Points:
        each = ([*map(measure, table.cells[env][method].by_count.values())] for env in envs)
        ys = np.mean([np.interp(ranks, np.linspace(0, 1, len(y)), y) for y in each], axis=0)
        return list(zip(ranks, ys, strict=True))

    ticks = {0.0: "fewest", 0.5: "middle", 1.0: "most"}
    return envs, [
        chart({method: curve(method, measure) for method in table.methods}, unit, "Objects", ticks)
        for unit, measure in MEASURES.items()
        if len(envs) > 1
    ]


def _logarithm(seconds: float) -> float:
    return math.log10(max(seconds, SHORTEST))
