"""The `tampkit` command. Each verb parses, calls one public function, and prints."""

import sys

import click

from tampkit.cli import (
    act,
    catalog,
    checks,
    compare,
    evaluate,
    replay,
    report,
    revisions,
    runs,
    study,
    synthesize,
)
from tampkit.cli.text import printable
from tampkit.errors import TampkitError


@click.group(
    commands=[
        evaluate.evaluate,
        synthesize.synthesize,
        act.act,
        runs.execute,
        runs.finish,
        runs.resume,
        study.study,
        revisions.revisions,
        compare.compare,
        report.report,
        replay.replay,
        catalog.list_environments,
        catalog.describe,
        catalog.export,
        checks.check,
        checks.doctor,
    ],
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 100,
        "show_default": True,
    },
)
@click.version_option(package_name="tampkit", message="%(prog)s %(version)s")
def verbs() -> None:
    """Robot task and motion planning with coding agents."""


def main() -> None:
    try:
        verbs(prog_name="tampkit")
    except (TampkitError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(error.exit_code if isinstance(error, TampkitError) else 1)
