"""What every agent is given: a folder in a sandbox."""

from pathlib import Path

from tampkit.sandbox import limits
from tampkit.sandbox.bubblewrap import Sandbox
from tampkit.sandbox.mounts import Mount

INSIDE = "/workspace"
GIT_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "agent"), ("EMAIL", "agent@sandbox.invalid"))
}


def sandbox_around(workspace: Path) -> Sandbox:
    mounts = (Mount(workspace, INSIDE, writable=True),)
    # The workspace is on the path so that scripts in /tmp or a subfolder can import the client.
    variables = {**GIT_IDENTITY, "GIT_PAGER": "cat", "PYTHONPATH": INSIDE}
    return Sandbox(mounts, variables, cwd=INSIDE, limits=limits.AGENT)
