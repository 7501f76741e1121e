"""The programs in a synthesis's git history. The agent wrote it, so git reads it in a sandbox."""

import subprocess
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

from tampkit.agents.transcript import plain
from tampkit.agents.workplace import sandbox_around
from tampkit.errors import TampkitError, UsageError
from tampkit.evaluation.program_files import ENTRY, ProgramFiles, read_folder
from tampkit.sandbox.mounts import Mount
from tampkit.sandbox.scratch import scratch_folder
from tampkit.synthesis.workspace import OURS

MOST_COMMITS = 2000
BUNDLE = "/history.bundle"
LIST = f"git log --all --reverse --date-order -{MOST_COMMITS + 1} --format='%H %ct %<(200,trunc)%s'"


@dataclass(frozen=True)
class Commit:
    name: str
    time: int
    """Whole seconds since 1970."""
    subject: str
    program: ProgramFiles


def commits(bundle: Path) -> Generator[Commit, None, None]:
    """Each commit that holds a program, oldest first, on any branch."""
    with scratch_folder() as scratch:
        sandbox = sandbox_around(scratch).extend([Mount(bundle, BUNDLE)])

        def git(script: str) -> str:
            command = ["timeout", "-s", "KILL", "120", "sh", "-c", script]
            pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
            with sandbox.start(command, stdin=nothing, stdout=pipe, stderr=pipe) as process:
                printed, complaint = (out.decode(errors="replace") for out in process.communicate())
            if process.returncode:
                raise TampkitError(f"git cannot read {bundle}: {plain(complaint, 300)}")
            return printed

        lines = git(f"git clone -q --no-checkout {BUNDLE} . && {LIST}").split("\n")[:-1]
        if len(lines) > MOST_COMMITS:
            raise UsageError(f"{bundle} has over {MOST_COMMITS:,} commits, too many to score.")
        for line in lines:
            name, time, subject = line.split(" ", 2)
            git(f"git checkout -q -f {name}")
            if ENTRY in (program := read_folder(scratch, ignore=OURS)).files:
                yield Commit(name, int(time or 0), plain(subject, 200), program)
