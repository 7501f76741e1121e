"""An agent's notes, carried from one attempt to the next. It never sees their folder."""

from pathlib import Path

from tampkit.errors import UsageError
from tampkit.evaluation.program_files import read_folder
from tampkit.runs import journal, locks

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


def hand_over(folder: Path, workspace: Path) -> bytes:
    """Give the agent the notes, and return them."""
    require(folder)
    journal.write_tree(workspace, {NOTES: (notes := (folder / NOTES).read_bytes())})
    return notes


def take_back(workspace: Path, folder: Path, handed: bytes) -> bool:
    """Keep the agent's notes, unless they are gone, empty or too long.

    Lines that a person or another run has added since they were `handed` over follow them.
    """
    notes = read_folder(workspace).files.get(NOTES, b"")
    if not 0 < len(notes) <= MOST_BYTES:
        return False
    require(folder)
    with locks.locked(folder):
        known = {*handed.splitlines(), *notes.splitlines()}
        if added := [s for s in (folder / NOTES).read_bytes().splitlines() if s not in known]:
            notes = b"\n".join([*notes.splitlines(), *added, b""])
        journal.replace(folder / NOTES, notes)
    return True
