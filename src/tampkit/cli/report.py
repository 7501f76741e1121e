"""`tampkit report`."""

from typing import Any

import click

import tampkit
from tampkit.cli.text import printable


@click.command()
@click.argument("runs", nargs=-1, required=True)
@click.option("--out", default="report", metavar="DIR", help="The report's folder.")
@click.option("--videos", default=10, help="Episodes to replay for a video or pictures.")
def report(runs: tuple[str, ...], **arguments: Any) -> None:
    """Write runs or a study as HTML, CSV and LaTeX."""
    from tampkit.cli.display import watching

    with watching() as progress:
        print(printable(str(tampkit.report(*runs, progress=progress, **arguments))))
