"""`tampkit check` and `doctor`."""

from __future__ import annotations

import sys
import textwrap

import click

import tampkit
from tampkit.cli.text import printable


@click.command()
@click.argument("env")
def check(env: str) -> None:
    """Test an environment against the benchmark's rules."""
    _show(tampkit.check(env))


@click.command()
def doctor() -> None:
    """Test this machine, and name the fix for what is missing."""
    _show(tampkit.doctor())


def _show(findings: list[tampkit.Finding]) -> None:
    """Print the findings, and exit 1 if a required one failed."""
    for finding in findings:
        verdict = "ok" if finding.ok else "FAIL" if finding.required else "note"
        print(printable(f"{verdict:4}  {finding.subject}: {finding.name}"))
        if finding.detail:
            print(textwrap.indent(printable(finding.detail), " " * 6))
    sys.exit(int(any(finding.required and not finding.ok for finding in findings)))
