"""The report's tables as CSV and LaTeX. Names stay text in both."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from tampkit.reporting.tables import Table

LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " "}
LATEX |= {"[": "{[}", "]": "{]}", "*": "{*}"} | {sign: f"\\{sign}" for sign in "&%$#_{}"}


def exports(table: Table) -> dict[str, bytes]:
    return {"table.csv": _scores(table), "counts.csv": _counts(table), "table.tex": _latex(table)}


def _scores(table: Table) -> bytes:
    head = ["env", "method", "runs", "episodes", "success", "low", "high", "policy_seconds"]
    rows = (
        [env, method, c.runs, c.pooled.episodes, c.success, *c.interval, c.pooled.policy_seconds]
        for env, cells in table.cells.items()
        for method, c in cells.items()
    )
    return _csv([head, *rows])


def _counts(table: Table) -> bytes:
    head = ["env", "method", "count", "episodes", "success", "steps", "policy_seconds"]
    rows = (
        [env, method, count, each.episodes, each.success, each.steps, each.policy_seconds]
        for env, cells in table.cells.items()
        for method, cell in cells.items()
        for count, each in cell.by_count.items()
    )
    return _csv([head, *rows])


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    def inert(value: object) -> object:
        """A spreadsheet would run these as formulas."""
        return f"'{value}" if isinstance(value, str) and re.match(r"\s*[=+@-]", value) else value

    csv.writer(text := io.StringIO()).writerows(map(inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _latex(table: Table) -> bytes:
    def line(name: str, cells: Iterable[str]) -> str:
        return " & ".join([_escaped(name), *cells]) + r" \\"

    lines = [rf"\begin{{tabular}}{{l{'r' * len(table.methods)}}}", r"\hline"]
    lines += [line("Environment", map(_escaped, table.methods)), r"\hline"]
    for row in table.rows:
        shown = {
            method: r"{:.1f} {{\scriptsize [{:.1f}, {:.1f}]}}".format(
                *(100 * value for value in (score.success, *score.interval))
            )
            for method, score in row.ours.items()
        }
        lines += [r"\hline"] * row.is_mean
        lines.append(line(row.name, (shown.get(method, "--") for method in table.methods)))
    return "\n".join([*lines, r"\hline", r"\end{tabular}", ""]).encode(errors="replace")


def _escaped(text: str) -> str:
    return text.translate(str.maketrans(LATEX))
