"""`tampkit evaluate`."""

from typing import Any

import click

import tampkit
from tampkit.cli import options
from tampkit.cli.running import run_and_show


@click.command()
@click.argument("env")
@click.option(
    "--program",
    metavar="PATH",
    help="A folder with approach.py, one file, or a run.  [default: the bundled program]",
)
@click.option("--planner", is_flag=True, help="Score the search-then-sample planner instead.")
@click.option("--source", is_flag=True, help="Let the program import the simulator.")
@click.option("--trust", is_flag=True, help="Run the program without a sandbox.")
@options.home
@options.scoring
def evaluate(**arguments: Any) -> None:
    """Score a frozen program on held-out instances.

    ENV is a name or a suite from `tampkit list`, or your own module:factory or task file.
    """
    run_and_show(tampkit.evaluate, **arguments)
