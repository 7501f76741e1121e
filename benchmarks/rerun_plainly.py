"""Play a run's instances again in the plain loop, and check that each ends the same way.

    python benchmarks/rerun_plainly.py RUN [RUN ...]

Each environment's result goes into benchmarks/records/plain_loop.json, for results.py.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import fmean

from tampkit.runs import locks
from tampkit.runs.folder import Run

RECORD = Path(__file__).with_name("records") / "plain_loop.json"


def rerun(run: Run, env: str, most: int) -> dict[str, float]:
    ours = [each for each in run.episodes() if each.env == env][:most]
    options = ["--seed", run.manifest.seed, "--episodes", len(ours)]
    options += ["--counts", *run.manifest.settings.counts[env]]
    command = [sys.executable, Path(__file__).with_name("plain_loop.py"), env, run.program(env)]
    plain = json.loads(subprocess.check_output(list(map(str, command + options))).splitlines()[-1])
    same = (
        (theirs["solved"], theirs["steps"]) == (each.outcome == "solved", each.steps)
        for theirs, each in zip(plain, ours, strict=True)
    )
    means = {key: round(fmean(each[key] for each in plain), 6) for key in ("steps", "cpu")}
    return {"episodes": len(ours), "same": sum(same), **means}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Run, metavar="RUN")
    parser.add_argument("--episodes", type=int, default=100, help="of each environment, at most")
    parser.add_argument("--record", type=Path, default=RECORD)
    options = parser.parse_args()
    for run in options.runs:
        for env in run.manifest.programs:
            print(env, result := rerun(run, env, options.episodes), flush=True)
            with locks.locked(options.record.parent):
                earlier = json.loads(options.record.read_text()) if options.record.exists() else {}
                options.record.write_text(json.dumps(earlier | {env: result}, indent=1) + "\n")


if __name__ == "__main__":
    main()
