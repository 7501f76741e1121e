"""`tampkit synthesize`."""

from typing import Annotated

from typer import Option

import tampkit
from tampkit.cli import options
from tampkit.cli.running import run_and_show


def synthesize(
    env: options.Env,
    agent: Annotated[str, Option(help="claude, codex or external.")] = "claude",
    model: Annotated[str | None, Option(help="Default: the agent's usual model.")] = None,
    effort: Annotated[str | None, Option(help="Reasoning effort. Default: high.")] = None,
    budget: Annotated[float, Option(metavar="DOLLARS", help="The most to spend.")] = 20,
    price: Annotated[
        str | None,
        Option(metavar="IN,OUT", help="Dollars a million tokens, for a model of unknown price."),
    ] = None,
    source: Annotated[bool, Option("--source", help="Show the simulator's code.")] = False,
    episodes: options.Episodes = 100,
    seed: options.Seed = None,
    counts: options.Counts = None,
    time_limit: options.TimeLimit = 60,
    workers: options.Workers = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Have a coding agent write a program, then freeze and score it."""
    run_and_show(
        tampkit.synthesize,
        env,
        as_json,
        agent=agent,
        model=model,
        effort=effort,
        budget=budget,
        price=price,
        source=source,
        episodes=episodes,
        seed=seed,
        counts=options.parse_counts(counts),
        time_limit=time_limit,
        workers=workers,
        out=out,
    )
