"""Fork a fresh process for each episode, and clear up after it.

Starting Python and NumPy takes longer than most episodes, so one launcher serves many. It never
runs the program or sees an observation. In a sandbox it is process 1 and cannot be traced, so the
program cannot signal or alter it. After each episode it kills every other process and checks that
the sandbox is as it was; if not, the host discards the sandbox.

Usage: python -m tampkit.guest.launcher CONTROL_FD MEMORY_BYTES SOURCE NATIVE
"""

import contextlib
import ctypes
import gc
import os
import resource
import signal
import socket
import struct
import sys
from pathlib import Path
from typing import NoReturn

from tampkit.guest.player import play
from tampkit.guest.preload import preload
from tampkit.guest.schema import classes
from tampkit.guest.wire import Channel

REPORT = struct.Struct("<i?")
"""After an episode: the program's exit code, and whether the sandbox can be used again."""

PR_SET_DUMPABLE = 4
WRITABLE = ("/tmp", "/dev/shm", "/dev/mqueue")
KERNEL_TABLES = ("sysvipc/shm", "sysvipc/sem", "sysvipc/msg", "keys", "net/dev", "self/limits")


def main(control: socket.socket, memory: int, source: bool, native: bool) -> None:
    sandboxed = os.getpid() == 1
    if sandboxed:
        ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # process 1 only gets signals that it handles
    classes(native)
    preload(Path.cwd(), any_library=source)
    gc.freeze()  # or a child's first collection would copy every page
    pristine = _traces() if sandboxed else _own_files()
    while descriptors := socket.recv_fds(control, 1, 2)[1]:
        if (child := os.fork()) == 0:
            control.close()
            _episode(*descriptors, memory=memory, native=native)
        for descriptor in descriptors:
            os.close(descriptor)
        with contextlib.suppress(ConnectionError):
            control.recv(1)  # the episode is over, or the host has gone
        code = _end(child, sandboxed)
        if sandboxed:
            clean = _last_pid() == child and _traces() == pristine
        else:
            clean = _own_files() == pristine
        control.sendall(REPORT.pack(code, clean))


def _episode(connection: int, output: int, *, memory: int, native: bool) -> NoReturn:
    try:
        os.setsid()
        os.dup2(output, 1)
        os.dup2(output, 2)
        with contextlib.suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        play(Channel(socket.socket(fileno=connection), native=native))
    finally:
        os._exit(1)


def _end(child: int, sandboxed: bool) -> int:
    """Kill the episode's processes and return the first one's exit code."""
    os.kill(child, signal.SIGKILL)
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(-1 if sandboxed else -child, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    return code


def _last_pid() -> int:
    return int(Path("/proc/loadavg").read_text().split()[-1])


def _own_files() -> list[object]:
    """Without a sandbox, a program can write to its copy of its folder."""
    return [(path, path.lstat().st_mtime_ns) for path in sorted(Path().rglob("*"))]


def _traces() -> list[object]:
    """All that a process in this sandbox can change and that outlives it."""
    folders = [Path(folder).stat() for folder in WRITABLE]
    tables = [Path("/proc", name) for name in KERNEL_TABLES]
    return [
        [(folder.st_ctime_ns, folder.st_atime_ns) for folder in folders],
        [table.read_bytes() for table in tables if table.exists()],
        os.getpriority(os.PRIO_PROCESS, 0),
        os.sched_getaffinity(0),
        os.sched_getscheduler(0),
    ]


if __name__ == "__main__":
    descriptor, memory_bytes, with_source, with_native = map(int, sys.argv[1:])
    del sys.argv[1:]  # or a program that parses its arguments would find ours
    main(socket.socket(fileno=descriptor), memory_bytes, bool(with_source), bool(with_native))
