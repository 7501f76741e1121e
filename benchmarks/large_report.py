"""Time `tampkit report` and `compare` on a made-up study of the paper's size.

    python benchmarks/large_report.py FOLDER [--scale 10]

Its outcomes are drawn at the published rates. They are for timing, and measure nothing else.
"""

import argparse
import random
import time
from datetime import UTC, datetime
from pathlib import Path

import msgspec

import tampkit
from tampkit.agents.ledger import Entry
from tampkit.agents.pricing import Tokens
from tampkit.envs.protocol import Spec
from tampkit.evaluation import schedule
from tampkit.reporting.published import published
from tampkit.runs.folder import Run
from tampkit.runs.records import Episode, Revision

METHODS = ("One-shot", "LLMGenPlan", "Sol", "Opus 5", "Astra", "Opus+src", "Astra+src")
REQUESTS = 200


def make_run(folder: Path, spec: Spec, method: str, episodes: int, rng: random.Random) -> None:
    settings = schedule.settle([spec], env=spec.name, episodes=episodes, seed=1, workers=1)
    _, low, high = published()[spec.name][method]
    rate, encode = rng.uniform(low, high), msgspec.json.Encoder().encode_lines
    played = [
        Episode(
            *msgspec.structs.astuple(instance),
            *("solved" if rng.random() < rate else "horizon", 100),
            *(rng.uniform(0.01, 0.1) * (1 + instance.count), 0, "", "", ""),
        )
        for instance in schedule.instances(settings, seed=1)
    ]
    call = {"type": "tool_use", "input": {"command": "python try_program.py"}}
    reply = {"type": "tool_result", "content": "seed 1, count 2: horizon after 600 steps\n" * 25}
    paid = (datetime.now(UTC), "metered", method, Tokens(50_000, 500), 20 / REQUESTS)
    files = {
        "episodes.jsonl": encode(played),
        "transcript.jsonl": encode([{"message": {"content": [call, reply]}}] * REQUESTS),
        "ledger.jsonl": encode([Entry(number, *paid) for number in range(REQUESTS)]),
        "revisions.jsonl": encode(
            [Revision("0" * 40, "A change", "", n, 100, round(5 * n * rate)) for n in range(20)]
        ),
    }
    agent = {"agent": method, "model": None, "enforced": True}
    fields = {"kind": "synthesize", "status": "complete", "seed": 1, "agent": agent}
    with Run.create(folder, files, settings=settings, **fields):
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=int, default=1, help="times as many episodes a run")
    options = parser.parse_args()
    runs, rng = options.folder / "runs", random.Random(0)
    for method in METHODS if not runs.exists() else ():
        for spec in tampkit.environments("benchmark"):
            for replicate in range(5):
                folder = runs / method / spec.name / str(replicate)
                make_run(folder, spec, method, 100 * options.scale, rng)
    start = time.perf_counter()
    tampkit.report(runs, out=options.folder / "report", videos=0)
    print(f"report on {98_000 * options.scale:,} episodes: {time.perf_counter() - start:.1f} s")
    start = time.perf_counter()
    tampkit.compare(runs / "Astra", runs / "Sol")
    print(f"compare of two methods: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
