"""Read a program's files without running any of it or following any link."""

import hashlib
import os
import stat
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from tampkit.errors import UsageError
from tampkit.runs.folder import MANIFEST
from tampkit.sandbox.limits import MIB, PROGRAM_BYTES, PROGRAM_FILES

ENTRY = "approach.py"
LIMITS = f"{PROGRAM_BYTES // MIB} MiB in {PROGRAM_FILES} files"
DEEPEST = 16
ENTRIES_TO_LIST = 50 * PROGRAM_FILES


@dataclass
class ProgramFiles:
    """A program in memory."""

    files: dict[str, bytes] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    """What the folder held that cannot be in a program, and why."""

    def sha256(self) -> str:
        """The hash of what `sha256sum` prints for the files, in the order of their names."""
        lines = (
            f"{hashlib.sha256(content).hexdigest()}  {name}\n"
            for name, content in sorted(self.files.items())
        )
        return hashlib.sha256(os.fsencode("".join(lines))).hexdigest()

    def under(self, folder: str) -> dict[str, bytes]:
        return {f"{folder}/{name}": content for name, content in self.files.items()}


def read_folder(folder: Path, ignore: Collection[str] = ()) -> ProgramFiles:
    """The regular files under `folder` that fit the limits: Python first, then the smallest.

    Hidden files, caches, virtual environments and run folders are never part of a program, nor
    are the top-level names in `ignore`. An agent may be changing the folder meanwhile.
    """
    program, room = ProgramFiles(), PROGRAM_BYTES
    sizes = _list(folder, ignore, program.left_out)
    for name in sorted(sizes, key=lambda n: (n != ENTRY, not n.endswith(".py"), sizes[n], n)):
        if sizes[name] > room or len(program.files) == PROGRAM_FILES:
            program.left_out[name] = f"does not fit in a program's {LIMITS}"
            continue
        try:
            program.files[name] = _read(folder, name, sizes[name])
            room -= sizes[name]
        except OSError as error:
            program.left_out[name] = f"cannot be read: {error.strerror}"
    return program


def read_whole(path: Path) -> ProgramFiles:
    """A user's program, from its folder or its one file. Refuses to leave anything out."""
    if path.is_file():
        if path.stat().st_size > PROGRAM_BYTES:
            raise UsageError(f"{path} does not fit in a program's {LIMITS}.")
        if path.suffix.lower() != ".py":
            raise UsageError(f"{path} is not a Python file.")
        return ProgramFiles({ENTRY: path.read_bytes()})
    if not path.is_dir():
        raise UsageError(f"There is no program at {path}: give a folder, a .py file or a run.")
    if not os.path.lexists(path / ENTRY):
        raise UsageError(f"{path} has no {ENTRY}, which is a program's main file.")
    program = read_folder(path.resolve())
    for name, reason in program.left_out.items():
        raise UsageError(f"{path / name} {reason}. Keep only the program's own files in {path}.")
    return program


def _list(folder: Path, ignore: Collection[str], left_out: dict[str, str]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    seen = 0
    for root, folders, files, descriptor in os.fwalk(folder):
        prefix = Path(root).relative_to(folder)
        if prefix.parts and (MANIFEST in files or "pyvenv.cfg" in files):
            folders.clear()
            continue
        seen += len(folders) + len(files)
        if len(prefix.parts) > DEEPEST or seen > ENTRIES_TO_LIST:
            left_out[str(prefix)] = f"does not fit in a program's {LIMITS}, {DEEPEST} deep"
            folders.clear()
            if prefix.parts:
                continue
        entries, folders[:] = sorted(folders + files), []
        for entry in entries:
            name = str(prefix / entry)
            if entry.startswith(".") or entry == "__pycache__" or name in ignore:
                continue
            try:
                status = os.stat(entry, dir_fd=descriptor, follow_symlinks=False)
            except OSError:
                continue
            if stat.S_ISDIR(status.st_mode):
                folders.append(entry)
            elif stat.S_ISREG(status.st_mode):
                sizes[name] = status.st_size
            else:
                left_out[name] = "is a link or a special file, and these are never followed"
    return sizes


def _read(folder: Path, name: str, size: int) -> bytes:
    """Open one part of the path at a time, so that no part can be swapped for a link."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        for part in Path(name).parts:
            inner = os.open(part, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=descriptor)
            os.close(descriptor)
            descriptor = inner
        return os.pread(descriptor, size, 0)
    finally:
        os.close(descriptor)
