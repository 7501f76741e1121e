"""Memory and process limits for a whole sandbox, enforced from outside it.

Resource limits cannot do this job: they hold for one process, root is exempt from the one on
processes, and the one on address space breaks the coding agents.
"""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path

from tampkit.sandbox.limits import MIB, Limits

POLL_SECONDS = 0.05
PAGE = os.sysconf("SC_PAGE_SIZE")


@dataclass(frozen=True)
class Breach:
    """Why a sandbox was killed."""

    out_of_memory: bool
    message: str


def inspect(init: int, limits: Limits) -> Breach | None:
    """The limit that the sandbox whose first process is `init` has passed, if any."""
    proc = Path(f"/proc/{init}/root/proc")
    # Until bubblewrap has changed its root, this path shows the host's processes.
    if proc.stat().st_dev == Path("/proc").stat().st_dev:
        return None
    tasks = memory = 0
    for entry in proc.iterdir():
        if not entry.name.isdigit():
            continue
        with contextlib.suppress(OSError):  # it has just exited
            fields = (entry / "stat").read_bytes().rpartition(b")")[2].split()
            tasks += int(fields[17])  # num_threads and rss: see proc_pid_stat(5)
            memory += int(fields[21]) * PAGE
        if tasks > limits.processes:
            return Breach(False, f"It ran more than {limits.processes} processes and threads.")
    if memory > limits.memory:
        return Breach(True, f"It used more than {limits.memory // MIB} MiB of memory.")
    return None
