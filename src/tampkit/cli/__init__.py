"""The `tampkit` command. Each verb parses, calls one public function, and prints."""

import sys
from typing import Annotated

import typer

from tampkit.cli import catalog, checks, evaluate, replay, runs, synthesize
from tampkit.cli.text import printable
from tampkit.errors import TampkitError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(evaluate.evaluate)
app.command()(synthesize.synthesize)
app.command("exec", context_settings={"ignore_unknown_options": True})(runs.execute)
app.command()(runs.finish)
app.command()(runs.resume)
app.command()(replay.replay)
app.command("list")(catalog.list_environments)
app.command()(catalog.describe)
app.command()(catalog.export)
app.command()(checks.check)
app.command()(checks.doctor)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        print("tampkit", metadata.version("tampkit"))
        raise typer.Exit


@app.callback()
def tampkit(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Robot task and motion planning with coding agents."""


def main() -> None:
    try:
        app(prog_name="tampkit")
    except (TampkitError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(error.exit_code if isinstance(error, TampkitError) else 1)
