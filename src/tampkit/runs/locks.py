"""Locks on files and folders. The kernel releases them when their holder dies."""

import contextlib
import fcntl
import math
import os
import time
from collections.abc import Iterator
from pathlib import Path

POLL_SECONDS = 0.05


@contextlib.contextmanager
def locked(path: Path, shared: bool = False, seconds: float = math.inf) -> Iterator[bool]:
    """Hold a lock on `path`. Yields False if it could not be had within `seconds`."""
    descriptor = os.open(path, os.O_RDONLY)
    deadline = time.monotonic() + seconds
    try:
        while not (held := _try_lock(descriptor, shared)) and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
        yield held
    finally:
        os.close(descriptor)


def is_locked(path: Path) -> bool:
    """Whether `path` exists and someone holds an exclusive lock on it."""
    with contextlib.suppress(FileNotFoundError), locked(path, shared=True, seconds=0) as held:
        return not held
    return False


def _try_lock(descriptor: int, shared: bool) -> bool:
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
