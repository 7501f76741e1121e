"""A report's folder, which holds one whole report or the one before it."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from tampkit.errors import UsageError
from tampkit.runs import locks

MARK = b'<meta name="generator" content="tampkit">'
DRAFT = ".draft"
PAGES = ("runs/[0-9]*.html", "media/[0-9]*/[0-9]*.png", "media/[0-9]*/video.mp4")
"""What an earlier report may have left. Any other file there is the user's."""


@contextlib.contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """A folder to write a report in. If the block ends well, that replaces the one in `folder`."""
    index, draft = folder / "index.html", folder / DRAFT
    ours = index.is_file() and MARK in index.read_bytes()
    if folder.exists() and not ours and (folder.is_file() or set(folder.iterdir()) - {draft}):
        raise UsageError(f"{folder} is neither empty nor a report. Choose another --out.")
    folder.mkdir(parents=True, exist_ok=True)
    with locks.locked(folder, seconds=0) as held:
        if not held:
            raise UsageError(f"Another tampkit command is working on {folder}.")
        shutil.rmtree(draft, ignore_errors=True)  # left by a kill
        try:
            yield draft
            index.write_bytes(MARK)  # so that it never leads to another report's pages
            _clear(folder)
            files = (path for path in draft.rglob("*") if path.is_file())
            for file in sorted(files, key=lambda file: file.name == index.name):
                place = folder / file.relative_to(draft)
                place.parent.mkdir(parents=True, exist_ok=True)
                file.replace(place)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _clear(folder: Path) -> None:
    for file in [file for pattern in PAGES for file in folder.glob(pattern)]:
        file.unlink()
        if not any(file.parent.iterdir()):
            file.parent.rmdir()
