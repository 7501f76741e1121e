"""`tampkit list`, `describe` and `export`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument

import tampkit
from tampkit.cli import options
from tampkit.cli.text import printable, table


def list_environments(
    suite: Annotated[str, Argument(help="Only this suite.")] = "benchmark",
    as_json: options.Json = False,
) -> None:
    """List the environments, with their counts and horizons."""
    specs = tampkit.environments(suite)
    if as_json:
        keys = ("name", "family", "counts", "design_counts", "base_steps", "steps_per_object")
        print(json.dumps({"environments": [{k: getattr(s, k) for k in keys} for s in specs]}))
        return
    rows = [["Environment", "Suite", "Counts (n)", "Horizon", "Program"]]
    for spec in specs:
        counts = "fixed" if spec.fixed else ",".join(map(str, spec.counts))
        growth = f"+{spec.steps_per_object}n" if spec.steps_per_object else ""
        program = "bundled" if spec.bundled_module() else ""
        rows.append([spec.name, spec.family, counts, f"{spec.base_steps}{growth}", program])
    print(table(rows))


def describe(env: options.Env) -> None:
    """Print an environment's task text, as an agent is told it."""
    print(printable(tampkit.describe(env)), end="")


def export(
    env: options.Env,
    directory: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write a bundled program as a folder that needs no tampkit."""
    print(printable(f"Wrote {tampkit.export(env, directory) / 'approach.py'}"))
