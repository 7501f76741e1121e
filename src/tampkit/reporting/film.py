"""Replay an episode in the home from its recorded motions."""

import contextlib
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tampkit.envs import pictures
from tampkit.home.task import load_task
from tampkit.home.world import Home
from tampkit.robots.protocol import Motion
from tampkit.runs.folder import Run
from tampkit.runs.records import Episode


def replay_home(run: Run, episode: Episode, table: Any, video: Path | None, stills: str) -> str:
    """Make the motions again, and return the final state's fingerprint.

    Without a `video`, `stills` may name a folder for the camera's picture around each motion.
    """
    motions = Motion.all_from(table)
    task, robot = load_task(run.task_file(episode.env)), str(run.manifest.settings.robot)
    with contextlib.closing(Home(task, episode.seed, robot)) as home:

        def frames() -> Iterator[pictures.Frame]:
            rate = min(pictures.FPS, pictures.MOST_FRAMES / max(episode.motion_seconds or 0, 1))
            for motion in motions:
                yield from home.film(motion, rate)
            yield from itertools.repeat(next(home.film(None, rate)), pictures.FPS // 2)

        if video:
            pictures.write_video(video, frames())
        else:
            for made, motion in enumerate([None, *motions]):
                frame = home.robot.execute(motion)[-1] if motion else home.robot.capture()
                if stills:
                    Path(stills, f"{made}.png").write_bytes(pictures.png(frame.colour()))
        return home.digest()
