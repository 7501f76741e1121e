"""`tampkit exec`, `finish` and `resume`."""

from typing import Annotated

import typer

import tampkit
from tampkit.cli import options
from tampkit.cli.running import run_and_show


def execute(
    run: options.RunFolder,
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="What to run.")],
) -> None:
    """Run one command in the sandbox of a waiting run, and exit with its code."""
    raise typer.Exit(tampkit.execute(run, command))


def finish(run: options.RunFolder, as_json: options.Json = False) -> None:
    """End an external agent's work; freeze and score its program."""
    run_and_show(tampkit.finish, run, as_json)


def resume(run: options.RunFolder, as_json: options.Json = False) -> None:
    """Continue an interrupted run, or show a completed one's result."""
    run_and_show(tampkit.resume, run, as_json)
