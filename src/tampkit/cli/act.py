"""`tampkit act`."""

from typing import Any

import click

import tampkit
from tampkit.cli import options
from tampkit.cli.running import run_and_show


@click.command()
@click.argument("env", metavar="TASK")
@options.agent("claude, codex or external.")
@click.option("--method", default="tampagent", help="tampagent, or a baseline: cap or gap.")
@click.option("--memory", metavar="DIR", help="Keep the agent's notes here between attempts.")
@click.option("--until-solved", default=1, metavar="N", help="Tries at each instance, at most.")
@options.home
@click.option("--episodes", default=1, help="Instances of each task. They share the budget.")
@options.run
def act(**arguments: Any) -> None:
    """Have a coding agent run the robot in a home.

    TASK is T1 to T13, the suite kitchen or house, or a task file.
    """
    run_and_show(tampkit.act, **arguments)
