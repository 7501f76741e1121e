"""Options that several verbs share."""

import re
from collections.abc import Callable
from functools import reduce

import click

from tampkit.errors import UsageError

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def _all_of(*options: Decorator) -> Decorator:
    return lambda verb: reduce(lambda verb, option: option(verb), reversed(options), verb)


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
run = _all_of(
    click.option("--seed", type=int, help="Decides the instances.  [default: a fresh one]"),
    click.option("--out", metavar="DIR", help="A new run folder.  [default: under runs/]"),
    as_json,
)
scoring = _all_of(
    click.option("--episodes", default=100, help="Held-out instances of each environment."),
    click.option(
        "--counts",
        metavar="1,5",
        callback=lambda _context, _option, text: parse_counts(text),
        help="Object counts to cycle through.  [default: the paper's]",
    ),
    click.option(
        "--time-limit", default=60.0, metavar="SECONDS", help="Of the program's own time."
    ),
    click.option("--workers", type=int, help="Episodes side by side.  [default: one a core]"),
    run,
)
home = _all_of(
    click.option("--robot", metavar="rby1|g1", help="For tasks in the home.  [default: rby1]"),
    click.option(
        "--segmenter",
        metavar="simulator|vision",
        help="What finds things in the camera's picture.  [default: simulator]",
    ),
    click.option(
        "--clock", metavar="all|motion", help="Whether waiting uses a task's time.  [default: all]"
    ),
    click.option("--instruction", help="What to tell the robot, in place of the task's words."),
    click.option("--goal", metavar='"X in Y"', help="What the referee then checks."),
)


def agent(choices: str) -> Decorator:
    return _all_of(
        click.option("--agent", default="claude", help=choices),
        click.option("--model", help="[default: the agent's usual model]"),
        click.option("--effort", help="The model's reasoning effort."),
        click.option("--budget", default=20.0, metavar="DOLLARS", help="For the whole run."),
        click.option("--price", metavar="IN,OUT", help="Dollars a million tokens, if not listed."),
    )


def parse_counts(text: str | None) -> list[int] | None:
    """Counts from a list such as "1,5", "1, 5" or "1-3,10"."""
    if text is None:
        return None
    counts: list[int] = []
    for part in re.findall(r"[^,\s]+", text):
        match = re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part)
        if not match or not (span := range(int(match[1]), int(match[2] or match[1]) + 1)):
            raise UsageError(f"--counts has {part!r}. Give object counts such as 1,5 or 1-3,10.")
        counts += span
    return counts
