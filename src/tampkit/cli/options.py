"""Arguments that several verbs share."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tampkit.errors import UsageError

Env = Annotated[str, Argument(metavar="ENV", help="A catalog name, or module:factory.")]
EnvOrSuite = Annotated[
    str, Argument(metavar="ENV", help="A catalog name, a suite, or module:factory.")
]
RunFolder = Annotated[Path, Argument(metavar="RUN", help="A run folder.")]
Episodes = Annotated[int, Option(help="Held-out instances of each environment.")]
Seed = Annotated[int | None, Option(help="Decides the instances. Default: a fresh one, recorded.")]
Counts = Annotated[
    str | None, Option(metavar="1,5", help="Object counts to cycle through. Default: the paper's.")
]
TimeLimit = Annotated[
    float, Option(metavar="SECONDS", help="The program's own time in an episode.")
]
Workers = Annotated[int | None, Option(help="Episodes side by side. Default: one a core.")]
Out = Annotated[Path | None, Option(help="A new or empty run folder. Default: one under runs/.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]


def parse_counts(text: str | None) -> list[int] | None:
    """Counts from a list such as "1,5", "1, 5" or "1-3,10"."""
    if text is None:
        return None
    counts: list[int] = []
    for part in re.findall(r"[^,\s]+", text):
        match = re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part)
        if not match or not (span := range(int(match[1]), int(match[2] or match[1]) + 1)):
            raise UsageError(f"--counts has {part!r}. Give object counts such as 1,5 or 1-3,10.")
        counts += span
    return counts
