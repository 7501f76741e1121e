"""`tampkit check` and `doctor`."""

from __future__ import annotations

import textwrap

import typer

import tampkit
from tampkit.cli import options
from tampkit.cli.text import printable


def check(env: options.EnvOrSuite) -> None:
    """Test an environment against the rules that scores depend on."""
    _show(tampkit.check(env))


def doctor() -> None:
    """Test this machine, and name the fix for whatever is missing."""
    _show(tampkit.doctor())


def _show(findings: list[tampkit.Finding]) -> None:
    """Print the findings, and exit 1 if a required one failed."""
    for finding in findings:
        verdict = "ok" if finding.ok else "FAIL" if finding.required else "note"
        print(printable(f"{verdict:4}  {finding.subject}: {finding.name}"))
        if finding.detail:
            print(textwrap.indent(printable(finding.detail), " " * 6))
    raise typer.Exit(int(any(finding.required and not finding.ok for finding in findings)))
