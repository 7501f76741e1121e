"""Options that several verbs share."""

import re
from collections.abc import Callable

import click

from tampkit.errors import UsageError

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def scoring(verb: Callable[..., None]) -> Callable[..., None]:
    """Give a verb the options of an evaluation."""
    options = (
        click.option("--episodes", default=100, help="Held-out instances of each environment."),
        click.option("--seed", type=int, help="Decides the instances.  [default: a fresh one]"),
        click.option(
            "--counts",
            metavar="1,5",
            callback=lambda _context, _option, text: parse_counts(text),
            help="Object counts to cycle through.  [default: the paper's]",
        ),
        click.option(
            "--time-limit", default=60.0, metavar="SECONDS", help="The program's time an episode."
        ),
        click.option("--workers", type=int, help="Episodes side by side.  [default: one a core]"),
        click.option("--out", metavar="DIR", help="A new run folder.  [default: under runs/]"),
        as_json,
    )
    for option in reversed(options):
        verb = option(verb)
    return verb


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
