"""An agent's output: read as it comes, and kept up to a limit."""

import os
import selectors
import subprocess
from collections.abc import Iterator
from pathlib import Path

import msgspec

from tampkit.agents.screening import Json
from tampkit.runs import journal
from tampkit.sandbox.limits import MIB

FILE = "transcript.jsonl"
TRANSCRIPT_BYTES = 256 * MIB
LINE_BYTES = 4 * MIB
TEXT_BYTES = 4096
"""What is kept of a line that is not a JSON object, or is too long."""
POLL_SECONDS = 0.1


class Transcript:
    """A run's `transcript.jsonl`. Records of ours have a `type` that starts with `tampkit.`."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE
        self._path.touch()

    def add(self, record: Json) -> None:
        if self._path.stat().st_size < TRANSCRIPT_BYTES:
            journal.append(self._path, record)
            if self._path.stat().st_size >= TRANSCRIPT_BYTES:
                journal.append(self._path, {"type": "tampkit.full", "bytes": TRANSCRIPT_BYTES})

    def records(self) -> list[Json]:
        return journal.read(self._path, dict)


def follow(process: subprocess.Popen[bytes]) -> Iterator[Json | None]:
    """A record for each line that `process` prints, and None for each pause, until it ends."""
    with selectors.DefaultSelector() as selector:
        for stream in (process.stdout, process.stderr):
            assert stream is not None
            selector.register(stream, selectors.EVENT_READ, bytearray())
        while selector.get_map():
            for key, _ in selector.select(POLL_SECONDS):
                if not (chunk := os.read(key.fd, 2**16)):
                    selector.unregister(key.fileobj)
                    chunk = b"\n"
                line = key.data
                for piece in chunk.splitlines(keepends=True):
                    line += piece[: LINE_BYTES - len(line)]
                    if piece.endswith(b"\n"):
                        if line.strip():
                            yield _record(bytes(line), key.fileobj is process.stdout)
                        line.clear()
            yield None


def plain(text: str, width: int) -> str:
    """Untrusted text as one short line that cannot steer a terminal."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[: 20 * width]).split())
    return line if len(line) <= width else line[: width - 3] + "..."


def _record(line: bytes, from_stdout: bool) -> Json:
    try:
        if from_stdout:
            return msgspec.json.decode(line, type=dict)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        pass
    return {"type": "tampkit.output", "text": line[:TEXT_BYTES].decode(errors="replace").rstrip()}
