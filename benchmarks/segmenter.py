"""The learned segmenter against the simulator's masks, on the frames of a run in the home.

    python benchmarks/segmenter.py RUN [--frames 60]

A mask is right if it overlaps a true one that goes by its name, with an intersection over union of
at least 0.5. Recall is over the true masks that have the 40 pixels which the tools need.
"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing

import numpy as np
import torch

from tampkit.home.names import words_for
from tampkit.home.task import load_task
from tampkit.home.world import Home
from tampkit.robots.catalog import robot_model
from tampkit.robots.protocol import Frame, Motion
from tampkit.runs.folder import Run
from tampkit.tools.masks import Pixels, overlap
from tampkit.tools.things import ENOUGH_PIXELS
from tampkit.tools.vocabulary import HOUSEHOLD, OBJECTS
from tampkit.vision import choice

FRAMES_AN_EPISODE = 4
OF_THE_GOAL = ("apple", "plate")


def frames(run: Run) -> Iterator[tuple[Frame, list[tuple[str, Pixels]]]]:
    """A few random frames of each episode, with the true mask of each thing in them."""
    rng = np.random.default_rng(0)
    for episode in sorted(run.episodes(), key=lambda episode: episode.index):
        task, robot = load_task(run.task_file(episode.env)), str(run.manifest.settings.robot)
        with closing(Home(task, episode.seed, robot)) as home:
            motions = Motion.all_from(np.load(run.actions_file(episode)))
            taken = [frame for motion in motions for frame in home.robot.execute(motion)]
            for index in rng.choice(len(taken), FRAMES_AN_EPISODE, replace=False):
                yield taken[index], home.true_masks(taken[index])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("--frames", type=int, default=60)
    parser.add_argument("--segmenter", default=choice.VISION)
    options = parser.parse_args()
    torch.set_num_threads(1)
    run, seconds, counts = Run(options.run), [], defaultdict[str, Counter[str]](Counter)
    robot = robot_model(str(run.manifest.settings.robot))
    segmenter = choice.learned(choice.settled(options.segmenter), robot)
    for _, (frame, truth) in zip(range(options.frames), frames(run), strict=False):
        start = time.process_time()
        masks = segmenter.segment(frame, HOUSEHOLD)
        seconds.append(time.process_time() - start)
        hits = [
            (m, t)
            for m, mask in enumerate(masks)
            for t, (name, pixels) in enumerate(truth)
            if mask.name in words_for(name) and overlap(mask.pixels, pixels) >= 0.5
        ]
        for m, mask in enumerate(masks):
            for group in groups(mask.name):
                counts[group].update(found=1, right=any(m == hit[0] for hit in hits))
        for t, (name, pixels) in enumerate(truth):
            if name in HOUSEHOLD and len(pixels) >= ENOUGH_PIXELS:
                for group in groups(name):
                    counts[group].update(there=1, recalled=any(t == hit[1] for hit in hits))
    print("| Things | Precision | Recall |\n|---|---|---|")
    for group, n in sorted(counts.items()):
        print(f"| {group} | {share(n['right'], n['found'])} | {share(n['recalled'], n['there'])} |")
    print(f"{np.median(seconds):.1f} CPU-seconds a frame at the median, over {len(seconds)}")


def groups(name: str) -> list[str]:
    return ["all", "objects" if name in OBJECTS else "furniture", *[name] * (name in OF_THE_GOAL)]


def share(some: int, of: int) -> str:
    return f"{some}/{of}, {some / max(of, 1):.0%}"


if __name__ == "__main__":
    main()
