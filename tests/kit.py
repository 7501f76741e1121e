"""What many tests need: the command, small programs, and processes to watch."""

import contextlib
import json
import subprocess
import sys
import textwrap
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
WAYPOINTS = f"{ROOT}/examples/waypoints.py:Waypoints"
SOLVER = ROOT / "examples" / "waypoints_program"
SOLVER_SOURCE = (SOLVER / "approach.py").read_text()
COMMAND = [sys.executable, "-m", "tampkit"]


def odd_env(name):
    return f"{ROOT}/tests/odd_envs.py:{name}"


def cli(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


@contextlib.contextmanager
def started(*arguments, **options):
    """The command, running in the background."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def program(folder, on_import="", on_reset="", on_action=""):
    """The waypoint solver, with some statements run first at each stage."""

    def body(code):
        return textwrap.indent(textwrap.dedent(code), " " * 8)

    folder = folder / "my program é"
    folder.mkdir(exist_ok=True)
    (folder / "solver.py").write_text(SOLVER_SOURCE)
    (folder / "approach.py").write_text(
        f"import os, sys, time\nimport numpy as np\nimport solver\n{textwrap.dedent(on_import)}\n"
        "class GeneratedApproach(solver.GeneratedApproach):\n"
        f"    def reset(self, state, info):\n{body(on_reset)}\n        pass\n"
        f"    def get_action(self, state):\n{body(on_action)}\n"
        "        return super().get_action(state)\n"
    )
    return folder


def lines(path):
    text = path.read_text() if path.exists() else ""
    return [json.loads(line) for line in text.split("\n")[:-1]]


def manifest(run):
    return json.loads((run / "run.json").read_text())


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def processes():
    """The id, parent and command line of every live process."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            state, parent = (entry / "stat").read_bytes().rpartition(b")")[2].split()[:2]
            if state != b"Z":
                found.append((int(entry.name), int(parent), (entry / "cmdline").read_bytes()))
    return found


def descendants(pid):
    family, table = {pid}, processes()
    while new := {child for child, parent, _ in table if parent in family} - family:
        family |= new
    return family - {pid}


def alive(pids):
    return set(pids) & {pid for pid, _, _ in processes()}
