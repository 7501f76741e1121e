"""Run a command with no network, no host files and no way to outlive us."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from tampkit.errors import TampkitError
from tampkit.sandbox import watchdog
from tampkit.sandbox.limits import PROGRAM, Limits
from tampkit.sandbox.mounts import PYTHON, VENV, Mount, base_arguments

ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent"),
    *("--new-session", "--cap-drop", "ALL", "--hostname", "sandbox"),
)
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
# Some processors need these for NumPy to compute correctly.
INHERITED = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


def python_variables() -> dict[str, str]:
    """The variables under which untrusted Python runs: repeatable, and one core a process."""
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    fixed = {"LANG": "C.UTF-8", "PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1"}
    return inherited | fixed | ONE_THREAD


class SandboxProcess(subprocess.Popen[bytes]):
    """A running sandbox. Killing it ends everything inside, and so does passing a limit.

    It also ends with the thread that started it, so start it from one that lives long enough.
    """

    breach: watchdog.Breach | None = None

    def guard(self, init: int, limits: Limits) -> None:
        """Hold the sandbox to its limits for as long as it lives."""
        while self.returncode is None:
            time.sleep(watchdog.POLL_SECONDS)
            try:
                self.breach = watchdog.inspect(init, limits)
            except OSError:  # still being built, or gone
                self.poll()
            if self.breach:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(init, signal.SIGKILL)
                return


@dataclass(frozen=True)
class Sandbox:
    """What a command can see and use, besides system programs, Python, NumPy and SciPy."""

    mounts: tuple[Mount, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    cwd: str = "/tmp"
    limits: Limits = PROGRAM
    as_init: bool = False
    """Whether the command is process 1, which nothing else in the sandbox can signal."""

    def extend(
        self, mounts: Iterable[Mount] = (), env: Mapping[str, str] | None = None
    ) -> "Sandbox":
        """This sandbox with more files and variables."""
        return replace(self, mounts=(*self.mounts, *mounts), env={**self.env, **(env or {})})

    def start(
        self, command: Sequence[str], *, pass_fds: Sequence[int] = (), **streams: Any
    ) -> SandboxProcess:
        """Start `command`. `streams` are `Popen`'s `stdin`, `stdout` and `stderr`."""
        # Options travel in a file, because the sandbox can read bubblewrap's command line.
        info, info_end = os.pipe()
        with tempfile.TemporaryFile() as file, open(info, "rb") as reply:  # noqa: PTH123
            options = file.fileno()
            file.write(b"".join(os.fsencode(option) + b"\0" for option in self._options()))
            file.seek(0)
            try:
                process = SandboxProcess(
                    ["bwrap", "--args", str(options), "--info-fd", str(info_end), "--", *command],
                    executable=shutil.which("bwrap"),
                    pass_fds=(options, info_end, *pass_fds),
                    env={},
                    **streams,
                )
            finally:
                os.close(info_end)
            started = reply.read()
        if started:
            init = json.loads(started)["child-pid"]
            threading.Thread(target=process.guard, args=(init, self.limits), daemon=True).start()
        return process

    def run(self, command: Sequence[str], *, timeout: float = 60) -> tuple[int, str]:
        """Run a short command of ours. Returns its exit code and what it printed."""
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        with self.start(command, stderr=subprocess.STDOUT, **streams) as process:
            timer = threading.Timer(timeout, process.kill)
            timer.start()
            assert process.stdout is not None
            output = process.stdout.read(2**16)
            process.stdout.close()
            code = process.wait()
            timer.cancel()
        return code, output.decode(errors="replace").strip()

    def _options(self) -> list[str]:
        options = [*ISOLATION, "--proc", "/proc", "--dev", "/dev"]
        for scratch in ("/tmp", "/dev/shm"):
            options += ["--size", str(self.limits.scratch), "--tmpfs", scratch]
        options += base_arguments()
        for mount in self.mounts:
            options += mount.arguments()
        variables = {"PATH": f"{VENV}/bin:/usr/bin:/bin", "HOME": "/tmp", **python_variables()}
        for name, value in {**variables, **self.env}.items():
            options += ["--setenv", name, value]
        if self.as_init:
            options += ["--as-pid-1", "--mqueue", "/dev/mqueue"]
        for path in ("/proc", "/dev", "/"):
            options += ["--remount-ro", path]
        return [*options, "--chdir", self.cwd]


@cache
def sandbox_problem() -> str | None:
    """Why no sandbox can start here, with the fix; None if one can."""
    if sys.platform != "linux":
        return "The sandbox needs Linux. Use a Linux machine or virtual machine."
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed. Fix: sudo apt-get install bubblewrap"
    code, output = Sandbox().run([PYTHON, "-S", "-c", ""])
    if code == 0:
        return None
    if "--disable-userns" in output or "--size" in output:
        return (
            "bubblewrap is older than 0.8. Fix: install a newer one, for example with "
            "conda install -c conda-forge bubblewrap"
        )
    return (
        f"bubblewrap cannot start ({output}). It needs unprivileged user namespaces. On Ubuntu "
        "24.04: sudo apt-get install apparmor-profiles && sudo apparmor_parser -r "
        "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict"
    )


def require_sandbox(otherwise: str = "") -> None:
    """Refuse to go on without a working sandbox."""
    if problem := sandbox_problem():
        raise TampkitError(f"Untrusted code needs a sandbox. {problem}{otherwise}")
