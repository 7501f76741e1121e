"""Start a program afresh for each episode, in a sandbox unless it is trusted."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tampkit.envs.protocol import EnvSpec
from tampkit.envs.source import with_planning, with_source
from tampkit.errors import TampkitError
from tampkit.evaluation.player import START_SECONDS, Player, ProgramFault, ProgramGone
from tampkit.guest import launcher
from tampkit.processes import describe_exit, log_tail
from tampkit.sandbox import limits
from tampkit.sandbox.bubblewrap import Sandbox, python_variables
from tampkit.sandbox.mounts import PYTHON, Mount
from tampkit.sandbox.scratch import scratch_folder


class ProgramHost:
    """Starts a program afresh for each episode."""

    def __init__(
        self, folder: Path, *, sandboxed: bool, source: EnvSpec | None = None, planner: bool = False
    ) -> None:
        """With `source`, the program may import that environment's simulator.

        With `planner` too, it may import all else that the planner needs.
        """
        self._planner = planner
        self._folder, self._sandboxed, self._source = folder, sandboxed, source
        self._resources = contextlib.ExitStack()
        self._process: subprocess.Popen[bytes] | None = None

    @contextlib.contextmanager
    def episode(self, time_limit: float) -> Iterator[Player]:
        """A new process of the program. Nothing of it is left after the block."""
        if self._process is None:
            self._launch()
        ours, theirs = socket.socketpair()
        output, output_end = os.pipe()
        with ours, open(output, "rb", buffering=0):  # noqa: PTH123
            player = Player(ours, output, time_limit)
            try:
                with theirs, open(output_end, "wb", buffering=0):  # noqa: PTH123
                    socket.send_fds(self._control, [b"+"], [theirs.fileno(), output_end])
                player.await_start()
            except (EOFError, OSError) as error:
                log = log_tail(self._log)
                self.close()
                raise TampkitError(f"The program's launcher did not start.\n{log}") from error
            try:
                yield player
            except ProgramGone:
                raise self._end_episode() from None
            except BaseException:
                self._end_episode()
                raise
            self._end_episode()

    def close(self) -> None:
        self._resources.close()
        self._process = None

    def _launch(self) -> None:
        keep = self._resources.enter_context
        self._log = keep(tempfile.TemporaryFile())  # noqa: SIM115
        self._control, theirs = socket.socketpair()
        source, native = bool(self._source), bool(self._source and self._source.native_states)
        arguments = [theirs.fileno(), limits.PROGRAM.memory, int(source), int(native)]
        command = ["-P", "-u", "-m", launcher.__name__, *map(str, arguments)]
        streams: dict[str, Any] = {"stdout": self._log, "stderr": self._log}
        streams |= {"stdin": subprocess.DEVNULL, "pass_fds": [theirs.fileno()]}
        with theirs:
            if self._sandboxed:
                sandbox = Sandbox((Mount(self._folder, "/program"),), cwd="/program", as_init=True)
                if self._source:
                    sandbox = with_source(sandbox, self._source)
                if self._planner:
                    sandbox = with_planning(sandbox)
                self._process = sandbox.start([PYTHON, *command], **streams)
            else:
                copy = keep(scratch_folder()) / "program"
                self._process = subprocess.Popen(
                    [sys.executable, *command],
                    cwd=shutil.copytree(self._folder, copy),
                    env=os.environ | python_variables(),
                    start_new_session=True,  # so that it outlives us just long enough to clear up
                    **streams,
                )
        keep(self._process)
        self._resources.callback(self._process.kill)
        keep(self._control).settimeout(START_SECONDS)

    def _end_episode(self) -> ProgramFault:
        """Clear the episode away. Returns what to report if the program had vanished."""
        try:
            self._control.sendall(b"-")
            report = self._control.recv(launcher.REPORT.size)
        except OSError:
            report = b""
        code, clean = launcher.REPORT.unpack(report) if report else (None, False)
        breach = getattr(self._process, "breach", None)
        if breach or not clean:
            self.close()
        if breach:
            return ProgramFault(
                "out_of_memory" if breach.out_of_memory else "crashed", breach.message
            )
        if code is None and self._sandboxed:  # nothing inside can end the launcher
            raise TampkitError("The program's sandbox was ended from outside.")
        how = "killed its launcher" if code is None else describe_exit(code)
        return ProgramFault("crashed", f"Its process {how}.")
