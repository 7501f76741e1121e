"""An agent's notes, carried from one attempt to the next. It never sees their folder."""

from pathlib import Path

from tampkit.errors import UsageError
from tampkit.evaluation.program_files import read_folder
from tampkit.runs import journal

NOTES = "NOTES.md"
MOST_BYTES = 2**17


def require(folder: Path) -> None:
    """Make the folder, and refuse one that could not keep notes."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / NOTES).open("ab") as file:
            size = file.tell()
    except OSError as error:
        raise UsageError(f"Cannot keep notes in {folder}: {error.strerror}.") from None
    if size > MOST_BYTES:
        raise UsageError(f"{folder / NOTES} is over {MOST_BYTES // 1024} KiB. Shorten it.")


def hand_over(folder: Path, workspace: Path) -> None:
    require(folder)
    journal.write_tree(workspace, {NOTES: (folder / NOTES).read_bytes()})


def take_back(workspace: Path, folder: Path) -> bool:
    """Keep the agent's notes, unless they are gone, empty or too long."""
    notes = read_folder(workspace).files.get(NOTES, b"")
    if fit := 0 < len(notes) <= MOST_BYTES:
        journal.replace(folder / NOTES, notes)
    return fit
