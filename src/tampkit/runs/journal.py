"""Writes that survive a kill at any moment."""

import fcntl
import os
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from tampkit.errors import UsageError

T = TypeVar("T")


def append(path: Path, record: Any) -> None:
    """Add `record` to a JSON Lines file and wait until it is on disk. Safe across processes."""
    with path.open("a+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        size = file.seek(0, os.SEEK_END)
        if size and os.pread(file.fileno(), 1, size - 1) != b"\n":
            file.truncate(path.read_bytes().rfind(b"\n") + 1)  # a line torn by a kill
        file.write(msgspec.json.encode(record) + b"\n")
        file.flush()
        os.fsync(file)


def read(path: Path, kind: type[T]) -> list[T]:
    """The whole lines of a JSON Lines file; none if it does not exist yet."""
    if not path.exists():
        return []
    decoder = msgspec.json.Decoder(kind)
    records = []
    for number, line in enumerate(path.read_bytes().split(b"\n")[:-1], start=1):
        try:
            records.append(decoder.decode(line))
        except msgspec.DecodeError as error:
            raise UsageError(f"{path}, line {number}, is damaged: {error}.") from error
    return records


def readable(record: Any) -> bytes:
    """A JSON file's content, indented for people."""
    return msgspec.json.format(msgspec.json.encode(record)) + b"\n"


def replace(path: Path, content: bytes) -> None:
    """Put `content` at `path`: a reader sees all of the old file or all of the new."""
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file)
    draft.replace(path)


def write_tree(folder: Path, files: dict[str, bytes]) -> None:
    """Write `files`, named by relative paths, under `folder`."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
