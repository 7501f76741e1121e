"""The report's tables as CSV and LaTeX. Names stay text in both."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from tampkit.reporting.tables import Table

LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " "}
LATEX |= {"[": "{[}", "]": "{]}", "*": "{*}"} | {sign: f"\\{sign}" for sign in "&%$#_{}"}


Missing = Counter[tuple[str, str]]
"""By environment and method, the runs whose agent left no program."""


def exports(table: Table, missing: Missing) -> dict[str, bytes]:
    files = {"table.csv": _scores(table, missing), "counts.csv": _counts(table)}
    return files | {"table.tex": _latex(table, missing)}


def _scores(table: Table, missing: Missing) -> bytes:
    head = ["env", "method", "runs", "episodes", "success", "low", "high", "policy_seconds"]
    rows: dict[tuple[str, str], list[object]] = {
        (env, method): [c.runs, c.pooled.episodes, c.success, *c.interval, c.pooled.policy_seconds]
        for env, cells in table.cells.items()
        for method, c in cells.items()
    }
    rows |= {key: [0, 0, "", "", "", ""] for key in missing if key not in rows}
    return _csv([[*head, "no_program"], *([*key, *row, missing[key]] for key, row in rows.items())])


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


def _latex(table: Table, missing: Missing) -> bytes:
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
    lines.append(r"\hline")
    for (env, method), runs in missing.items():
        note = _escaped(
            f"Runs of {method} on {env} that left no program, and are not counted: {runs}"
        )
        lines.append(rf"\multicolumn{{{len(table.methods) + 1}}}{{l}}{{\scriptsize {note}}} \\")
    return "\n".join([*lines, r"\end{tabular}", ""]).encode(errors="replace")


def _escaped(text: str) -> str:
    return text.translate(str.maketrans(LATEX))
