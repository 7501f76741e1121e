"""`tampkit synthesize`."""

from typing import Any

import click

import tampkit
from tampkit.cli import options
from tampkit.cli.running import run_and_show


@click.command()
@click.argument("env")
@options.agent("claude, codex, genplan, one-shot or external.")
@click.option("--source", is_flag=True, help="Show the agent the simulator's code.")
@click.option("--provider", metavar="anthropic|openai", help="The API for genplan and one-shot.")
@click.option("--attempts", default=1, help="Share the budget among so many, and freeze the best.")
@options.home
@options.scoring
def synthesize(**arguments: Any) -> None:
    """Have a coding agent write a program, and score it.

    ENV is a name from `tampkit list`, module:factory for your own, or a suite in the home.
    """
    run_and_show(tampkit.synthesize, **arguments)
