"""Call our own functions in a child process that ends when we do.

Simulators print, leak, keep global tables and sometimes crash, so none runs in the caller's
process. Unlike `multiprocessing`, this does not import the caller's script again.
"""

import contextlib
import errno
import os
import pkgutil
import resource
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, Self

from tampkit.errors import TampkitError, UsageError
from tampkit.guest.wire import Channel
from tampkit.sandbox.bubblewrap import ONE_THREAD

SIMULATOR_SECONDS = 120
LOG_TAIL_BYTES = 2000
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Child:
    """A process that runs one call at a time. Arguments and results travel as wire messages."""

    def __init__(self) -> None:
        self.peak_bytes = 0
        """The most memory that it had held when its last call ended."""
        ours, theirs = socket.socketpair()
        self._channel = Channel(ours)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        # Never the working directory as such: it may be an agent's workspace.
        path = os.pathsep.join(entry for entry in sys.path if Path(entry).is_absolute())
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-X", "faulthandler", "-m", __name__, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                env={**os.environ, **ONE_THREAD, "PYTHONPATH": path, "PYTHONHASHSEED": "0"},
                start_new_session=True,
            )

    def fileno(self) -> int:
        """Readable when the call has ended."""
        return self._channel.socket.fileno()

    def begin(self, function: Callable[..., Any], **arguments: Any) -> None:
        """Start a call of a module-level function."""
        name = f"{function.__module__}:{function.__name__}"
        with contextlib.suppress(EOFError):  # `result` reports it
            self._channel.send({"function": name, "arguments": arguments})

    def result(self) -> Any:
        """Wait for the call. An exception or a crash in the child is a `TampkitError` here."""
        try:
            reply = self._channel.receive()
        except EOFError:
            raise TampkitError(self._last_words()) from None
        self.peak_bytes = reply["peak"]
        if "error" in reply:
            raise (UsageError if reply.get("usage") else TampkitError)(reply["error"])
        return reply["result"]

    def close(self) -> None:
        """End the child and all that it started."""
        self._kill()
        assert self._process.stdin is not None
        for held in (self._process.stdin, self._channel.socket, self._log):
            held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _kill(self) -> int:
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        return self._process.wait()

    def _last_words(self) -> str:
        if (code := self._kill()) == -signal.SIGALRM:
            return f"The simulator did not answer within {SIMULATOR_SECONDS} s."
        return f"The simulator's process {describe_exit(code)}.\n{log_tail(self._log)}".strip()


def call(function: Callable[..., Any], **arguments: Any) -> Any:
    """Run one call in a child of its own."""
    with Child() as child:
        child.begin(function, **arguments)
        return child.result()


def in_child() -> bool:
    """Whether this process is a `Child`, and so may hold a simulator."""
    main = getattr(sys.modules["__main__"], "__spec__", None)
    return main is not None and main.name == __name__


def describe_exit(code: int) -> str:
    """How a process ended, from a return code that is negative for a signal."""
    if code >= 0:
        return f"exited with code {code}"
    return f"was ended by signal {-code} ({signal.strsignal(-code)})"


def log_tail(log: IO[bytes]) -> str:
    """The end of what a process printed."""
    log.seek(max(0, log.seek(0, os.SEEK_END) - LOG_TAIL_BYTES))
    return log.read().decode(errors="replace")


@contextlib.contextmanager
def simulator_deadline() -> Iterator[None]:
    """Have the kernel end this child if the block hangs. No handler could stop native code."""
    signal.alarm(SIMULATOR_SECONDS)
    try:
        yield
    finally:
        signal.alarm(0)


def renew_deadline() -> None:
    """Start the time of a `simulator_deadline` again, if one is running."""
    if signal.alarm(0):
        signal.alarm(SIMULATOR_SECONDS)


def _serve(channel: Channel) -> None:
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def end_with_parent() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=end_with_parent, daemon=True).start()
    while True:
        request = channel.receive()
        try:
            reply = {"result": pkgutil.resolve_name(request["function"])(**request["arguments"])}
        except TampkitError as error:
            reply = {"error": str(error), "usage": isinstance(error, UsageError)}
        except Exception as error:
            no_room = isinstance(error, OSError) and error.errno in NO_ROOM
            reply = {"error": f"{error}." if no_room else traceback.format_exc().strip()}
        channel.send(reply | {"peak": _peak_memory()})


def _peak_memory() -> int:
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # Not getrusage: on Linux it starts from the peak of the process that launched this one.
    return int(Path("/proc/self/status").read_bytes().partition(b"VmHWM:")[2].split()[0]) * 1024


if __name__ == "__main__":
    _serve(Channel(socket.socket(fileno=int(sys.argv[1]))))
