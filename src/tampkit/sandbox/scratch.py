"""Temporary folders that go away even if their owner is killed."""

import contextlib
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder with a short path. A shell removes it if its pipe from us breaks."""
    with tempfile.TemporaryDirectory(prefix="tampkit-", ignore_cleanup_errors=True) as folder:
        command = ["/bin/sh", "-c", 'read _ || rm -rf "$0"', folder]
        pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
        janitor = subprocess.Popen(
            command, stdin=pipe, stdout=nothing, stderr=nothing, start_new_session=True
        )
        try:
            yield Path(folder)
        finally:
            janitor.communicate(b"\n")
