"""`tampkit list`, `describe` and `export`."""

import json

import click

import tampkit
from tampkit.cli import options
from tampkit.cli.text import printable, table
from tampkit.envs.protocol import EnvSpec


@click.command("list")
@click.argument("suite", required=False)
@options.as_json
def list_environments(suite: str | None, as_json: bool) -> None:
    """List environments, with their counts and horizons."""
    specs = tampkit.environments(suite)
    if as_json:
        keys = ("name", "family", "counts", "design_counts", "base_steps", "steps_per_object")
        listed = [{key: getattr(spec, key, None) for key in keys} for spec in specs]
        print(json.dumps({"environments": listed}))
        return
    rows = [["Environment", "Suite", "Counts (n)", "Horizon", "Program"]]
    for spec in specs:
        counts = horizon = ""
        if isinstance(spec, EnvSpec):
            counts = "fixed" if spec.fixed else ",".join(map(str, spec.counts))
            horizon = f"{spec.base_steps}+{spec.steps_per_object}n".removesuffix("+0n")
        program = "bundled" if spec.bundled_module() else ""
        rows.append([spec.name, spec.family, counts, horizon, program])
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
