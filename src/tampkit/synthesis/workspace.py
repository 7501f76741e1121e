"""The folder that an agent works in, and the sandbox around it.

Once an agent has had the folder, the host only reads it, through `read_program`. Git runs on it
only inside the sandbox.
"""

import shlex
import shutil
import subprocess
from pathlib import Path

from tampkit.agents.workplace import sandbox_around
from tampkit.envs import catalog
from tampkit.envs.protocol import EnvSpec
from tampkit.envs.source import with_source
from tampkit.errors import TampkitError, UsageError
from tampkit.evaluation.program_files import ENTRY, ProgramFiles, read_folder
from tampkit.guest import client
from tampkit.runs import journal
from tampkit.runs.folder import Run
from tampkit.sandbox.bubblewrap import Sandbox, require_sandbox
from tampkit.sandbox.mounts import PACKAGE, Mount

TOOLS = ("client.py", "try_program.py")
OURS = ("TASK.md", "pictures", *TOOLS)
"""Top-level names that are never part of the program."""
IGNORED = b"__pycache__/\npictures/\n*.png\n*.gif\n"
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
    draft, settings = run.path / ".workspace.draft", run.manifest.settings
    shutil.rmtree(draft, ignore_errors=True)
    prefix = "home_" if settings.robot else ""
    files = {name: (PACKAGE / "guest" / f"{prefix}{name}").read_bytes() for name in TOOLS}
    journal.write_tree(draft, files | {"TASK.md": task.encode(), ".gitignore": IGNORED})
    if not settings.robot:
        _draw_first_states(catalog.lookup(settings.env), simulator, draft / "pictures")
    _git(draft, "git init -q -b main && git add -A && git commit -q -m 'The task'")
    draft.rename(run.workspace)


def commit(run: Run, subject: str) -> None:
    """Record the workspace as it stands, for a model that cannot."""
    script = "rm -f .git/index.lock; git add -A && git commit -q --allow-empty -m "
    _git(run.workspace, script + shlex.quote(subject))


def _draw_first_states(spec: EnvSpec, simulator: Path, folder: Path) -> None:
    with client.RemoteEnv(str(simulator), native=False) as env:
        for seed in range(3):
            env.reset(seed, {"object_count": max(spec.design_counts)})
            try:
                env.save_picture(folder / f"start_seed{seed}.png")
            except client.SimulatorError:
                if spec.family != "user":
                    raise
                break  # a user's environment need not draw


def _git(folder: Path, script: str) -> None:
    code, output = sandbox_around(folder).run(["sh", "-c", script])
    if code:
        raise TampkitError(f"git failed in the sandbox: {output}")


def agent_sandbox(run: Run, simulator: Path) -> Sandbox:
    """All that an agent can see: its workspace and the way to the simulator."""
    sandbox = sandbox_around(run.workspace).extend([Mount(simulator, client.ADDRESS)])
    settings = run.manifest.settings
    return with_source(sandbox, catalog.lookup(settings.env)) if settings.source else sandbox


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
        return sandbox_around(run.workspace).start(command, **streams).wait() == 0  # type: ignore[arg-type]
