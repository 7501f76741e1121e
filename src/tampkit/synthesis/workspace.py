"""The folder that an agent works in, and the sandbox around it.

Once an agent has had the folder, the host only reads it, through `read_program`. Git runs on it
only inside the sandbox.
"""

import shutil
import subprocess
from pathlib import Path

from tampkit.envs.protocol import EnvSpec
from tampkit.envs.source import with_source
from tampkit.errors import TampkitError, UsageError
from tampkit.evaluation.program_files import ENTRY, ProgramFiles, read_folder
from tampkit.guest import client
from tampkit.runs import journal
from tampkit.runs.folder import Run
from tampkit.sandbox import limits
from tampkit.sandbox.bubblewrap import Sandbox, require_sandbox
from tampkit.sandbox.mounts import PACKAGE, Mount

INSIDE = "/workspace"
TOOLS = ("client.py", "try_program.py")
OURS = ("TASK.md", "pictures", *TOOLS)
"""Top-level names that are never part of the program."""
IGNORED = b"__pycache__/\npictures/\n*.png\n*.gif\n"
GIT_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "agent"), ("EMAIL", "agent@sandbox.invalid"))
}
SEAL_HISTORY = """
rm -rf .git/config .git/hooks .git/commondir .git/*.lock
git init -q -b main && git add -A
git diff --cached --quiet || git commit -q -m "The program as frozen"
git bundle create -q - --all
"""


def require_tools() -> None:
    """Refuse to start where an agent could not work."""
    require_sandbox()
    if Sandbox().run(["git", "--version"])[0]:
        raise TampkitError("git is not installed under /usr/bin. Fix: sudo apt-get install git")


def prepare(run: Run, task: str, simulator: Path) -> None:
    """Lay the workspace out. It appears whole or not at all."""
    draft = run.path / ".workspace.draft"
    shutil.rmtree(draft, ignore_errors=True)
    files = {name: (PACKAGE / "guest" / name).read_bytes() for name in TOOLS}
    journal.write_tree(draft, files | {"TASK.md": task.encode(), ".gitignore": IGNORED})
    with client.RemoteEnv(str(simulator), native=False) as env:
        for seed in range(3):
            env.reset(seed)
            try:
                env.save_picture(draft / "pictures" / f"start_seed{seed}.png")
            except client.SimulatorError:
                if run.manifest.settings.directory is None:
                    raise
                break  # a user's environment need not draw
    first_commit = "git init -q -b main && git add -A && git commit -q -m 'The task'"
    code, output = _bare_sandbox(draft).run(["sh", "-c", first_commit])
    if code:
        raise TampkitError(f"git failed in the sandbox: {output}")
    draft.rename(run.workspace)


def agent_sandbox(run: Run, spec: EnvSpec, simulator: Path) -> Sandbox:
    """All that an agent can see: its workspace and the way to the simulator."""
    sandbox = _bare_sandbox(run.workspace).extend([Mount(simulator, client.ADDRESS)])
    return with_source(sandbox, spec) if run.manifest.settings.source else sandbox


def read_program(run: Run) -> ProgramFiles:
    """The program as it stands."""
    program = read_folder(run.workspace, ignore=OURS) if run.workspace.exists() else ProgramFiles()
    if ENTRY not in program.files:
        reason = program.left_out.get(ENTRY, "does not exist")
        raise UsageError(f"There is no program: the workspace's {ENTRY} {reason}.")
    return program


def save_history(run: Run) -> bool:
    """Commit what is left, drop the agent's git hooks and settings, and write history.bundle."""
    with (run.path / "history.bundle").open("wb") as bundle:
        streams = {"stdin": subprocess.DEVNULL, "stdout": bundle, "stderr": subprocess.DEVNULL}
        command = ["timeout", "-s", "KILL", "120", "sh", "-c", SEAL_HISTORY]
        return _bare_sandbox(run.workspace).start(command, **streams).wait() == 0  # type: ignore[arg-type]


def _bare_sandbox(folder: Path) -> Sandbox:
    mounts = (Mount(folder, INSIDE, writable=True),)
    # The workspace is on the path so that scripts in /tmp or a subfolder can import the client.
    variables = {**GIT_IDENTITY, "GIT_PAGER": "cat", "PYTHONPATH": INSIDE}
    return Sandbox(mounts, variables, cwd=INSIDE, limits=limits.AGENT)
