"""The ways a command fails, and their exit codes."""

import difflib
from collections.abc import Iterable


class TampkitError(Exception):
    """The work could not be completed."""

    exit_code = 1


class UsageError(TampkitError):
    """A bad call or input. The message names the bad value and what to do instead."""

    exit_code = 2


class NotSetUp(UsageError):
    """The call is good, but this machine lacks a key or a program that it needs."""


class NoProgram(TampkitError):
    """A synthesis ended without a program to score."""


def needs_extra(what: str, extra: str) -> NotSetUp:
    return NotSetUp(
        f"{what} is not installed. Fix: pip install 'tampkit[{extra}]', "
        f"or in a checkout: pip install -e '.[{extra}]'"
    )


def unknown(kind: str, value: str, valid: Iterable[str]) -> UsageError:
    """The error for a name that is not among `valid`, with the nearest one suggested."""
    names = {name.lower(): name for name in valid}
    nearest = difflib.get_close_matches(value.lower(), names, n=1)
    hint = f" Did you mean {names[nearest[0]]}?" if nearest else ""
    return UsageError(f"Unknown {kind} {value!r}.{hint} Choose from: {', '.join(names.values())}.")
