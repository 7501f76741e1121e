"""Fingerprints that tell one version of a task, or of a user's environment, from another."""

import hashlib
import inspect
import json
import sys
import sysconfig
from collections.abc import Collection
from pathlib import Path
from typing import Any

from tampkit import toml

NOT_THE_USERS = ("tampkit", "__main__", "__mp_main__", "sitecustomize", "usercustomize")
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
INSTALLED = {"site-packages", "dist-packages"}


def of_task(file: Path) -> str:
    """Comments and layout do not count."""
    with toml.opened(file, "task file") as table:
        return _hash(table)


def of_loaded_code(packages: Collection[str]) -> str:
    """Of the modules that this process has imported from `packages`, or that are not installed."""
    sources = set()
    for name, module in list(sys.modules.items()):
        top, file = name.partition(".")[0], _file_of(module)
        installed = file.is_relative_to(STANDARD_LIBRARY) or INSTALLED & set(file.parts)
        wanted = top in packages or not (installed or top in NOT_THE_USERS)
        if wanted and file.suffix == ".py" and file.is_file():
            sources.add(file.read_text("latin-1"))  # As text, so that line endings do not count.
    return _hash(sorted(sources))


def _file_of(module: Any) -> Path:
    """Not by `getattr`, which would make a lazy module load."""
    return Path(inspect.getattr_static(module, "__file__", None) or "")


def _hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
