"""Score approach.py on training scenes, under the evaluation's own rules.

python try_program.py                                        # seeds 0 to 9, each picking a task
python try_program.py --task T4 --episodes 1 --seed 17 --verbose   # one scene again
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tampkit.guest.client import SimulatorError
from tampkit.guest.home_client import try_program

LINE = "{env}, seed {seed}: {outcome} after {steps} motions, {motion_seconds:.0f} s. {detail}"
LINES_OF_A_FAILURE = 5


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--task")
    parser.add_argument("--episodes", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0, help="the first seed; the rest count up")
    parser.add_argument("--workers", type=int, default=2, help="episodes to run side by side")
    parser.add_argument("--verbose", action="store_true", help="show requests, replies and prints")
    options = parser.parse_args()
    seeds, solved = range(options.seed, options.seed + options.episodes), 0
    with ThreadPoolExecutor(max(options.workers, 1)) as pool:
        for episode in pool.map(partial(try_program, task=options.task), seeds):
            solved += episode["outcome"] == "solved"
            shown = episode["log"][-LINES_OF_A_FAILURE:] * (episode["outcome"] != "solved")
            shown = [*episode["log"], episode["output"]] if options.verbose else shown
            print(LINE.format(**episode), *shown, sep="\n    ", flush=True)
    print(f"Solved {solved} of {len(seeds)}.")
    return int(solved < len(seeds))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except SimulatorError as error:
        sys.exit(str(error))
