"""Replay an episode in the home from its recorded motions."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tampkit.envs import pictures
from tampkit.home.task import load_task
from tampkit.home.world import Home
from tampkit.robots.protocol import Motion
from tampkit.runs import journal
from tampkit.runs.folder import Run
from tampkit.runs.records import Episode


def replay_home(run: Run, episode: Episode, table: Any, video: Path | None, stills: str) -> bool:
    """Make the motions again, and return whether they end as recorded.

    `stills` may name a folder for the camera's picture before each motion and after the last.
    """
    motions = Motion.all_from(table)
    task, robot = load_task(run.task_file(episode.env)), str(run.manifest.settings.robot)
    with contextlib.closing(Home(task, episode.seed, robot)) as home:

        def still(made: int) -> None:
            if stills:
                picture = pictures.png(home.robot.capture().colour())
                journal.write_tree(Path(stills), {f"{made}.png": picture})

        def frames(rate: float) -> Iterator[pictures.Frame]:
            still(0)
            for made, motion in enumerate(motions, start=1):
                yield from home.film(motion, rate)
                still(made)
            if rate:
                yield from [home.picture()] * (pictures.FPS // 2)  # rest on the last state

        if video:
            seconds = max(episode.motion_seconds or 0, 1)
            pictures.write_video(video, frames(min(pictures.FPS, pictures.MOST_FRAMES / seconds)))
        else:
            list(frames(rate=0))
        upheld = episode.outcome != "solved" or home.outcome == "solved"
        return upheld and home.digest() == episode.final_state
