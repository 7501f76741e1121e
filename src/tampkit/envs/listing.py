"""An environment's source as text, for a model that cannot open files."""

import os
import tokenize
from pathlib import Path

from tampkit.envs.protocol import EnvSpec
from tampkit.errors import UsageError

MOST_BYTES = 400_000
"""About 100,000 tokens."""


def listing(spec: EnvSpec) -> dict[str, str]:
    """The files that define the environment, by names that do not show where they are kept."""
    files = spec.defining_files() if spec.defining_files else _python_in(spec.source_paths)
    if (size := sum(file.stat().st_size for file in files)) > MOST_BYTES:
        raise UsageError(
            f"The source of {spec.name} is {size:,} bytes, and a prompt takes {MOST_BYTES:,}. "
            "Use a coding agent with --source, which reads what it needs."
        )
    root = os.path.commonpath([file.parent for file in files])
    return {file.relative_to(root).as_posix(): _read(file) for file in files}


def _python_in(paths: tuple[str, ...]) -> list[Path]:
    return [file for path in map(Path, paths) for file in sorted(path.rglob("*.py")) or [path]]


def _read(file: Path) -> str:
    with tokenize.open(file) as opened:
        return opened.read()
