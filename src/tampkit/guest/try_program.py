"""Score approach.py under the evaluation's own rules, and draw the first failures.

python try_program.py                                # seeds 0 to 19, small object counts
python try_program.py --episodes 50 --seed 100 --counts 1,3
python try_program.py --episodes 1 --seed 17 --counts 3 --verbose   # one instance again
"""

import argparse
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any

from tampkit.guest.client import RemoteEnv, SimulatorError, make_env

FAILURES_IN_FULL = 3


def counts(text: str) -> list[int]:
    return [int(count) for count in text.split(",")]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--episodes", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0, help="the first seed; the rest count up")
    parser.add_argument("--counts", type=counts, default=[None], help="counts to cycle through")
    parser.add_argument("--workers", type=int, default=2, help="episodes to run side by side")
    parser.add_argument("--verbose", action="store_true", help="show every episode and its prints")
    options = parser.parse_args()
    if min(options.episodes, options.workers) < 1:
        parser.error("--episodes and --workers must be at least 1")
    return options


def main() -> int:
    options = parse()
    idle: SimpleQueue[RemoteEnv] = SimpleQueue()
    for _ in range(min(options.workers, options.episodes)):
        idle.put(make_env())
    failures: list[dict[str, Any]] = []

    def attempt(index: int) -> dict[str, Any]:
        env = idle.get()
        try:
            count = options.counts[index % len(options.counts)]
            episode = env.try_program(options.seed + index, count)
            if episode["outcome"] != "solved":
                failures.append(episode)
                if len(failures) <= FAILURES_IN_FULL:
                    episode["picture"] = draw(env, episode)
            return episode
        finally:
            idle.put(env)

    episodes: list[dict[str, Any]] = []
    with ThreadPoolExecutor(options.workers) as pool:
        for episode in pool.map(attempt, range(options.episodes)):
            if not episodes and episode["left_out"]:
                print("Not part of the program:", "; ".join(episode["left_out"]))
            episodes.append(episode)
            if options.verbose or episode["outcome"] != "solved":
                show(episode, in_full=options.verbose or "picture" in episode)
    summarize(episodes)
    return 1 if failures else 0


def draw(env: RemoteEnv, episode: dict[str, Any]) -> str:
    """Where the rollout's picture is, or why there is none."""
    try:
        env.save_rollout(path := f"pictures/seed{episode['seed']}_n{episode['count']}.png")
    except SimulatorError as error:
        return f"none. {error}"
    return path


def show(episode: dict[str, Any], in_full: bool) -> None:
    line = "seed {seed}, count {count}: {outcome} after {steps} steps".format(**episode)
    if in_full:
        printed = episode["output"] and f"It printed (the end):\n{episode['output']}"
        picture = f"Rollout: {episode['picture']}" if "picture" in episode else ""
        line = "\n".join(filter(None, [line, episode["detail"], printed, picture]))
    print(line.replace("\n", "\n    "), flush=True)


def summarize(episodes: list[dict[str, Any]]) -> None:
    for count in sorted({episode["count"] for episode in episodes}):
        group = [episode for episode in episodes if episode["count"] == count]
        outcomes = Counter(episode["outcome"] for episode in group)
        print(
            f"count {count}: {', '.join(f'{n} {outcome}' for outcome, n in outcomes.items())}; "
            f"most steps {max(e['steps'] for e in group)} of {group[0]['horizon']}; "
            f"most time {max(e['policy_seconds'] for e in group):.2f} s; "
            f"{sum(e['clipped_steps'] for e in group)} actions clipped to a bound"
        )
    print(f"Solved {sum(e['outcome'] == 'solved' for e in episodes)} of {len(episodes)}.")


if __name__ == "__main__":
    try:
        sys.exit(main())
    except SimulatorError as error:
        sys.exit(str(error))
