"""TOML files that users write."""

import contextlib
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tampkit.errors import UsageError

MAX_FILE_BYTES = 100_000


@contextlib.contextmanager
def opened(path: Path, kind: str) -> Iterator[dict[str, Any]]:
    """The file's table. A `UsageError` in the block gets the file's name."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"Cannot read the {kind} {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    try:
        if len(text) > MAX_FILE_BYTES:
            raise UsageError(f"It is over {MAX_FILE_BYTES:,} characters. Is it a {kind}?")
        yield _parse(text)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None


def _parse(text: str) -> dict[str, Any]:
    # Text copied from a web page has no-break spaces, which look like any other.
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        where = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(where[1]) - 1] if where else text.rstrip().split("\n")[-1]
        raise UsageError(f"Not valid TOML: {error}. Correct or remove {line[:80]!r}.") from None
