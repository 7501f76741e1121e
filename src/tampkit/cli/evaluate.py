"""`tampkit evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import tampkit
from tampkit.cli import options
from tampkit.cli.running import run_and_show


def evaluate(
    env: options.EnvOrSuite,
    program: Annotated[
        Path | None,
        Option(help="A folder with approach.py, one file, or a run. Default: the bundled one."),
    ] = None,
    episodes: options.Episodes = 100,
    seed: options.Seed = None,
    counts: options.Counts = None,
    time_limit: options.TimeLimit = 60,
    workers: options.Workers = None,
    out: options.Out = None,
    source: Annotated[bool, Option("--source", help="The program imports the simulator.")] = False,
    trust: Annotated[bool, Option("--trust", help="Run the program with no sandbox.")] = False,
    as_json: options.Json = False,
) -> None:
    """Score a frozen program on held-out instances."""
    run_and_show(
        tampkit.evaluate,
        env,
        as_json,
        program=program,
        episodes=episodes,
        seed=seed,
        counts=options.parse_counts(counts),
        time_limit=time_limit,
        workers=workers,
        out=out,
        source=source,
        trust=trust,
    )
