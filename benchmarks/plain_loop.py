"""A bare sequential loop over the stock simulators: no sandbox, no workers, no speed-ups.

    python benchmarks/plain_loop.py Motion2D exported_folder --seed 7

Prints a summary, and then a JSON list of the episodes. `cpu` is the CPU time of the program's
`reset` and `get_action`.
"""

import argparse
import importlib
import json
import sys
import time
from statistics import fmean
from typing import Any

import numpy as np

from tampkit.envs.catalog import lookup
from tampkit.envs.kinder.stock import stock
from tampkit.envs.protocol import EnvSpec


def build(spec: EnvSpec, count: int) -> tuple[Any, dict[str, int] | None]:
    """An environment, and the options that its reset takes. KinDER's have their count built in."""
    if spec.family == "pddlstream":
        return spec.load()(), {"object_count": count}
    return stock(spec.name, count), None


def play(
    env: Any, options: dict[str, int] | None, approach: Any, seed: int, count: int, horizon: int
) -> dict[str, Any]:
    state, _ = env.reset(seed=seed, options=options)
    start = time.process_time()
    approach.reset(state, {"object_count": count})
    cpu, steps, solved = time.process_time() - start, 0, False
    while steps < horizon and not solved:
        start = time.process_time()
        action = approach.get_action(state)
        cpu += time.process_time() - start
        state, _, solved, _, _ = env.step(action)
        steps += 1
    return {"seed": seed, "count": count, "solved": bool(solved), "steps": steps, "cpu": cpu}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("env")
    parser.add_argument("program", help="a folder with approach.py")
    parser.add_argument("--episodes", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--counts", type=int, nargs="+")
    parser.add_argument("--steps", type=int, help="stop each episode here, not at its horizon")
    options = parser.parse_args()
    spec = lookup(options.env)
    counts = options.counts or spec.counts
    sys.dont_write_bytecode = True
    sys.path.insert(0, options.program)
    program = importlib.import_module("approach").GeneratedApproach
    rng, envs, episodes = np.random.default_rng(options.seed), {}, []
    for index in range(options.episodes):
        seed, count = int(rng.integers(0, 2**63)), counts[index % len(counts)]
        if count not in envs:
            envs[count] = build(spec, count)
        env, pinned = envs[count]
        approach = program(env.action_space, env.observation_space, primitives={})
        horizon = options.steps or spec.horizon(count)
        episodes.append(play(env, pinned, approach, seed, count, horizon))
    print(
        f"\n{spec.name}: {sum(each['solved'] for each in episodes)}/{len(episodes)} solved, "
        f"{fmean(each['steps'] for each in episodes):.1f} steps and "
        f"{1000 * fmean(each['cpu'] for each in episodes):.1f} ms of policy CPU an episode"
    )
    print(json.dumps(episodes))


if __name__ == "__main__":
    main()
