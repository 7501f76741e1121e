"""`tampkit replay`."""

from typing import Any

import click

import tampkit
from tampkit.cli.text import printable


@click.command()
@click.argument("run")
@click.option("--episode", type=int, help="The episode's index.  [default: all]")
@click.option("--env", help="Which environment, in a run of a suite.")
@click.option("--video", metavar="FILE", help="An .mp4 or .gif to write.")
@click.option(
    "--npz", metavar="PATH", help="Observations and actions: a .npz file, or a folder for several."
)
def replay(**arguments: Any) -> None:
    """Play recorded episodes again, as video or arrays."""
    for each in tampkit.replay(**arguments):
        record = each.episode
        line = f"{record.env} episode {record.index}: {record.outcome} after {record.steps} steps"
        print(printable(", ".join([line, "as recorded", *(f"wrote {f}" for f in each.files)])))
