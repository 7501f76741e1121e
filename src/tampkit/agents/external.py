"""An agent that we do not run: it works through `tampkit exec` while the run waits.

A waiting run holds a lock on the file `.waiting`, which names its gateway. Removing that file
ends the wait; the lock shows that the run has not been killed.
"""

import contextlib
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from tampkit.errors import TampkitError, UsageError
from tampkit.runs import journal, locks
from tampkit.runs.folder import Run
from tampkit.sandbox.bubblewrap import Sandbox

POLL_SECONDS = 0.1
WAITING = ".waiting"
AT_WORK = ("synthesizing", "acting")


def wait(run: Run, gateway: Path, over: Callable[[], bool] = lambda: False) -> None:
    """Admit commands until `release` or `over`, and return when the last of them has ended."""
    draft, marker = run.path / f"{WAITING}.draft", run.path / WAITING
    draft.write_bytes(os.fsencode(gateway))
    with locks.locked(draft):
        draft.replace(marker)
        try:
            while marker.exists() and not over():
                time.sleep(POLL_SECONDS)
            if marker.exists():
                _await_commands(gateway)  # the one that ended the work is still printing
        finally:
            marker.unlink(missing_ok=True)
    _await_commands(gateway)


def find_gateway(run: Run) -> Path | None:
    """The gateway of a run that waits for commands, or is about to. None for any other run."""
    marker = run.path / WAITING
    while not locks.is_locked(marker):
        manifest = Run(run.path).manifest
        external = manifest.agent is not None and not manifest.agent["enforced"]
        if not (external and manifest.status in AT_WORK and run.busy()):
            return None
        time.sleep(POLL_SECONDS)
    with contextlib.suppress(FileNotFoundError):
        return Path(os.fsdecode(marker.read_bytes()))
    return None


def release(run: Run) -> None:
    """End the run's wait."""
    (run.path / WAITING).unlink(missing_ok=True)


def run_command(run: Run, sandbox: Sandbox, gateway: Path, command: Sequence[str]) -> int:
    """Run `command` on this process's own streams, for as long as the run waits."""
    if not command:
        raise UsageError(f"Give a command, as in: {run.command('exec', '--', 'ls')}")
    _record(run, type="exec", command=[os.fsencode(w).decode(errors="replace") for w in command])
    with locks.locked(gateway.parent, shared=True), sandbox.start(command) as process:
        try:
            while not _ends(process):
                if not locks.is_locked(run.path / WAITING):
                    raise TampkitError(
                        "The command was ended, because the run has stopped waiting."
                    )
        finally:
            process.kill()
    if process.breach:
        raise TampkitError(f"The command was ended. {process.breach.message}")
    _record(run, type="exit", code=process.returncode)
    return process.returncode


def _await_commands(gateway: Path) -> None:
    with locks.locked(gateway.parent, seconds=10):
        pass


def _ends(process: subprocess.Popen[bytes]) -> bool:
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(POLL_SECONDS)
    return process.returncode is not None


def _record(run: Run, **event: object) -> None:
    journal.append(run.path / "transcript.jsonl", {"time": datetime.now(UTC), **event})
