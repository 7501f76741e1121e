"""`tampkit exec`, `finish` and `resume`."""

import sys
from typing import Any

import click

import tampkit
from tampkit.cli import options
from tampkit.cli.running import run_and_show


@click.command("exec", context_settings={"ignore_unknown_options": True})
@click.argument("run")
@click.argument("command", nargs=-1, metavar="-- COMMAND...")
def execute(run: str, command: tuple[str, ...]) -> None:
    """Run one command in a waiting run's sandbox.

    It reads and writes this terminal, and its exit code is passed on.
    """
    sys.exit(tampkit.execute(run, command))


@click.command()
@click.argument("run")
@options.as_json
def finish(**arguments: Any) -> None:
    """End an external agent's work, and show the result."""
    run_and_show(tampkit.finish, **arguments)


@click.command()
@click.argument("run")
@options.as_json
def resume(**arguments: Any) -> None:
    """Continue a run, or show a completed one's result."""
    run_and_show(tampkit.resume, **arguments)
