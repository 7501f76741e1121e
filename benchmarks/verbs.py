"""Time every verb, through the command and from Python, on a usual input and on ten times as much.

    python -m benchmarks.verbs [WORD ...]    # only the cases with one of these words

Times are by the wall clock, so run this on an idle machine. Agents follow a script on loopback.
"""

import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import tampkit
from benchmarks.large_report import make_run
from tests.conftest import pytest_configure
from tests.kit import COMMAND, ROOT, SOLVER_SOURCE, WAYPOINTS, until
from tests.scripted_model import ScriptedModel, shell

Call = tuple[str, list[str], dict[str, Any]]
"""A function of the API, its arguments and its options."""

NAMES = {"environments": "list", "execute": "exec"}
TIMED = """
import json, sys, time, tampkit
verb, arguments, options = json.loads(sys.argv[1])
start = time.perf_counter()
getattr(tampkit, verb)(*arguments, **options)
print(time.perf_counter() - start)
"""
ENDLESS = f"""
import runpy
class Endless(runpy.run_path("{ROOT}/examples/waypoints.py")["Waypoints"]):
    metadata = {{"render_modes": ["rgb_array"], "tampkit": {{"horizon": %d, "task": "None."}}}}
    def step(self, action):
        return super().step(action)[0], 0.0, False, False, {{}}
"""
CIRCLING = """
import math
class GeneratedApproach:
    def __init__(self, *spaces, primitives): self.angle = 0
    def reset(self, state, info): pass
    def get_action(self, state):
        self.angle += 0.1
        return [0.02 * math.cos(self.angle), 0.02 * math.sin(self.angle)]
"""
POLL = "python -c 'import robot; r = robot.connect(); [r.status() for _ in range(%d)]; r.give_up()'"
WATCHED = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
"""In a small process of its own, because a child's peak memory starts from its parent's."""
FILMED = ("Obstruction2D", "Transport3D", "Shelf3D", "PddlBlocked", "T1")
SCRIPTED = {"agent": "claude", "price": "0.01,0.01", "seed": 1, "out": "run"}


def evaluation(episodes: int, env: str = "Obstruction2D", **options: Any) -> Call:
    return "evaluate", [env], {"episodes": episodes, "seed": 1, "out": "run"} | options


def long_episode(steps: int) -> Call:
    Path("endless.py").write_text(ENDLESS % steps)
    Path("circling.py").write_text(CIRCLING)
    return evaluation(1, "endless.py:Endless", program="circling.py")


def after(call: Call, verb: str, **options: Any) -> Call:
    command(call).wait()
    return verb, ["run"], options


def video(env: str, _: int) -> Call:
    return after(evaluation(1, env), "replay", video="a.mp4")


def failures(episodes: int) -> Call:
    """Two runs, as a report shows at most 10 failures of each."""
    Path("still.py").write_text(CIRCLING.replace("return [", "return [0, 0, 0, "))
    for name in "ab":
        command(evaluation(episodes // 2, "Motion2D", program="still.py", out=name)).wait()
    return "report", ["a", "b"], {"videos": episodes}


def scripted(*steps: Any) -> None:
    os.environ.update(ScriptedModel(steps).variables, no_proxy="127.0.0.1")


def synthesis(turns: int) -> Call:
    """Every fourth turn commits a new program."""
    commit = "cat > approach.py <<'EOF'\n{}# {}\nEOF\ngit add -A; git commit -qm Change"
    lines = ("seq 300" if n % 4 else commit.format(SOLVER_SOURCE, n) for n in range(turns))
    scripted(*map(shell, lines))
    return "synthesize", [WAYPOINTS], SCRIPTED | {"episodes": 10}


def acting(requests: int) -> Call:
    scripted(shell(POLL % requests))
    return "act", ["T1"], SCRIPTED


def external(files: int, verb: str, *arguments: Any) -> Call:
    command(("synthesize", [WAYPOINTS], {"agent": "external", "out": "run"}))
    until(Path("run/workspace/TASK.md").exists)
    fill = f"for n in $(seq {files}); do echo $n > $n.txt; done"
    command(("execute", ["run", ["sh", "-c", fill]], {})).wait()
    Path("run/workspace/approach.py").write_text(SOLVER_SOURCE)
    return verb, ["run", *arguments], {}


def made_up(episodes: int, verb: str, **options: Any) -> Call:
    """Two methods, five times each on the 28 environments, with 200 requests in each transcript."""
    methods, rng = ["Astra", "Sol"], random.Random(0)
    for method, spec, n in itertools.product(methods, tampkit.environments("benchmark"), range(5)):
        make_run(Path(method, spec.name, str(n)), spec, method, episodes // 280, rng)
    return verb, methods, options


def study(jobs: int, dry_run: bool = False) -> Call:
    env, replicates = ("benchmark", jobs // 28) if dry_run else ("Obstruction2D", jobs)
    method = f"[methods.Bundled]\nreplicates = {replicates}"
    Path("study.toml").write_text(f'environments = ["{env}"]\nepisodes = 10\n{method}')
    return "study", ["study.toml"], {"dry_run": True} if dry_run else {}


CASES: dict[str, tuple[int, Callable[[int], Call]]] = {
    "`evaluate`, {} episodes of Obstruction2D": (100, evaluation),
    "`evaluate`, one episode of {} steps": (10_000, long_episode),
    "`evaluate`, StickButton2D with {} buttons": (
        5,
        lambda n: evaluation(100, "StickButton2D", counts=[n]),
    ),
    "`resume`, a finished run of {} episodes": (100, lambda n: after(evaluation(n), "resume")),
    "`replay --npz`, {} episodes": (100, lambda n: after(evaluation(n), "replay", npz="arrays")),
    "`replay --video`, {} steps": (1000, lambda n: after(long_episode(n), "replay", video="a.mp4")),
    "`report`, videos of {} failures of Motion2D": (2, failures),
    "`synthesize`, {} turns of Claude Code": (20, synthesis),
    "`revisions`, {} commits": (5, lambda n: after(synthesis(4 * n), "revisions")),
    "`act`, {} requests": (100, acting),
    "`exec`, {} files in the workspace": (100, lambda n: external(n, "execute", ["true"])),
    "`finish`, {} files in the workspace": (100, lambda n: external(n, "finish")),
    "`study`, {} jobs": (3, study),
    "`study --dry-run`, {} jobs": (980, lambda n: study(n, dry_run=True)),
    "`compare`, {} episodes": (28_000, lambda n: made_up(n, "compare")),
    "`report`, {} episodes": (28_000, lambda n: made_up(n, "report", videos=0)),
    **{f"`replay --video` of {env}": (0, partial(video, env)) for env in FILMED},
    "`list`": (0, lambda _: ("environments", [], {})),
    "`describe Shelf3D`": (0, lambda _: ("describe", ["Shelf3D"], {})),
    "`export Shelf3D`": (0, lambda _: ("export", ["Shelf3D", "program"], {})),
    "`check Motion2D`": (0, lambda _: ("check", ["Motion2D"], {})),
    "`check kinematic2d`": (0, lambda _: ("check", ["kinematic2d"], {})),
    "`doctor`": (0, lambda _: ("doctor", [], {})),
}
STARTED: list[subprocess.Popen[bytes]] = []


def words_of(call: Call) -> list[str]:
    verb, arguments, options = call
    words = [NAMES.get(verb, verb)]
    for argument in arguments:
        words += ["--", *argument] if isinstance(argument, list) else [argument]
    for name, value in options.items():
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        words += [f"--{name.replace('_', '-')}", text][: 1 if value is True else 2]
    return [*COMMAND, *words]


def command(call: Call) -> subprocess.Popen[bytes]:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    STARTED.append(subprocess.Popen(words_of(call), **quiet))
    return STARTED[-1]


def measure(prepare: Callable[[int], Call], size: int, from_python: bool) -> list[float]:
    """Seconds, and for the command the megabytes of its largest process."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        call = prepare(size)
        script = [TIMED, json.dumps(call)] if from_python else [WATCHED, *words_of(call)]
        printed = subprocess.check_output([sys.executable, "-c", *script])
        while STARTED:
            STARTED[-1].terminate()
            STARTED.pop().wait()
        os.chdir(ROOT)
    return list(map(float, printed.split()))


def main() -> None:
    pytest_configure()
    print("| Verb and usual input | Command s | From Python s | Largest process MB |")
    print("|---" * 4 + "|")
    for label, (usual, prepare) in CASES.items():
        if any(word in label for word in sys.argv[1:] or [""]):
            sizes = (usual, 10 * usual) if usual else (0,)
            seconds, megabytes = zip(*(measure(prepare, n, False) for n in sizes), strict=True)
            api = [measure(prepare, n, True)[0] for n in sizes]
            cells = [", ".join(f"{value:.1f}" for value in column) for column in (seconds, api)]
            cells.append(", ".join(f"{value:.0f}" for value in megabytes))
            print(f"| {label.format(f'{usual:,}')} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
