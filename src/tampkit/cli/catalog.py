"""`tampkit list`, `describe` and `export`."""

import json

import click

import tampkit
from tampkit.cli import options
from tampkit.cli.text import printable, table


@click.command("list")
@click.argument("suite", default="benchmark")
@options.as_json
def list_environments(suite: str, as_json: bool) -> None:
    """List environments, with their counts and horizons."""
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


@click.command()
@click.argument("env")
def describe(env: str) -> None:
    """Print an environment's task text."""
    print(printable(tampkit.describe(env)), end="")


@click.command()
@click.argument("env")
@click.argument("directory", metavar="DIR")
def export(env: str, directory: str) -> None:
    """Write a bundled program as a stand-alone folder."""
    print(printable(f"Wrote {tampkit.export(env, directory) / 'approach.py'}"))
