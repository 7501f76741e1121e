"""`tampkit evaluate` against a bare loop over stock KinDER, on the same programs and instances.

    python benchmarks/throughput.py kinematic2d --seed 7
    python benchmarks/throughput.py dynamic3d --episodes 10 --script 100

Both sides are whole commands, timed by the wall clock, so run this on an idle machine. With
`--script N` the program is a fixed script of N actions, after which it stops with an exception.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

import tampkit
from tampkit.runs.folder import Run

SCRIPT = """
import numpy as np

class GeneratedApproach:
    def __init__(self, action_space, observation_space, primitives):
        low, high = (np.clip(bound, -1, 1) for bound in (action_space.low, action_space.high))
        moves = np.random.default_rng(0).uniform(low / 2, high / 2, ({steps}, *low.shape))
        self.actions = moves.repeat(5, axis=0)[:{steps}].astype(action_space.dtype)

    def reset(self, state, info):
        self.script = iter(self.actions)

    def get_action(self, state):
        return next(self.script)
"""


def timed(*command: object) -> tuple[float, str]:
    start = time.perf_counter()
    output = subprocess.check_output([sys.executable, *map(str, command)], text=True)
    return time.perf_counter() - start, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("env", help="an environment or a suite")
    parser.add_argument("--episodes", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--script", type=int, metavar="N")
    options = parser.parse_args()
    instances = ["--episodes", options.episodes, "--seed", options.seed]
    with tempfile.TemporaryDirectory() as name:
        scratch, given = Path(name), []
        if options.script:
            (scratch / "script").mkdir()
            (scratch / "script" / "approach.py").write_text(SCRIPT.format(steps=options.script))
            given = ["--program", scratch / "script"]
        call = ["evaluate", options.env, *instances, *given, "--workers", 2]
        ours, _ = timed("-m", "tampkit", *call, "--out", scratch / "run")
        run, theirs = Run(scratch / "run"), 0.0
        for env in run.manifest.programs:
            program = given[1] if given else tampkit.export(env, scratch / env)
            limit = ["--steps", options.script] if options.script else []
            loop = Path(__file__).with_name("plain_loop.py")
            seconds, output = timed(loop, env, program, *instances, *limit)
            theirs += seconds
            plain = json.loads(output.splitlines()[-1])
            same = [(each["solved"], each["steps"]) for each in plain] == [
                (each.outcome == "solved", each.steps) for each in run.episodes() if each.env == env
            ]
            print(
                f"{env}: plain loop {seconds:.1f} s, {sum(e['solved'] for e in plain)} solved, "
                f"{fmean(e['steps'] for e in plain):.1f} steps, "
                f"{1000 * fmean(e['cpu'] for e in plain):.2f} ms policy CPU; "
                f"outcomes and steps {'equal' if same else 'DIFFER'}",
                flush=True,
            )
    print(f"{options.env}: plain loop {theirs:.1f} s, evaluate {ours:.1f} s: {theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
