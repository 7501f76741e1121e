"""`tampkit replay`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import tampkit
from tampkit.cli import options
from tampkit.cli.text import printable


def replay(
    run: options.RunFolder,
    episode: Annotated[int | None, Option(help="The episode's index. Default: all.")] = None,
    env: Annotated[str | None, Option(help="Which environment, in a run of a suite.")] = None,
    video: Annotated[Path | None, Option(help="An .mp4 or .gif to write.")] = None,
    npz: Annotated[
        Path | None,
        Option(help="Observations and actions: a .npz for one episode, or a folder for several."),
    ] = None,
) -> None:
    """Play recorded episodes again, as a video or as arrays."""
    for each in tampkit.replay(run, episode=episode, env=env, video=video, npz=npz):
        record = each.episode
        line = f"{record.env} episode {record.index}: {record.outcome} after {record.steps} steps"
        print(printable(", ".join([line, "as recorded", *(f"wrote {f}" for f in each.files)])))
