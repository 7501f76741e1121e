"""`replay`: play a recorded episode's actions again, for a video or for its observations."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from tampkit.crew import Call, Crew
from tampkit.envs import pictures
from tampkit.errors import TampkitError, UsageError, unknown
from tampkit.evaluation import schedule
from tampkit.evaluation.scoring import open_run
from tampkit.reporting.rollout import replay_steps
from tampkit.runs.folder import Run, slug
from tampkit.runs.records import Episode

T = TypeVar("T")


@dataclass(frozen=True)
class Replay:
    """An episode that replayed to its recorded end, and the files made from it."""

    episode: Episode
    files: list[Path]


def replay(
    run: str | Path,
    *,
    episode: int | None = None,
    env: str | None = None,
    video: str | Path | None = None,
    npz: str | Path | None = None,
) -> list[Replay]:
    """Replay recorded actions. The program is not run.

    Args:
        run: A run folder.
        episode: The episode's index. By default, every episode.
        env: Which environment, in a run of a suite.
        video: An .mp4 or .gif to write for the one episode.
        npz: Where to write observations and actions: a .npz for one episode, else a folder.
    """
    opened = open_run(run)
    chosen = _choose(opened, env, episode)
    video, npz = (None if p is None else Path(p).expanduser().absolute() for p in (video, npz))
    replays = [Replay(each, []) for each in chosen]
    if video:
        _require_video(video, len(chosen))
        replays[0].files.append(video)
    if npz:
        for each, file in zip(replays, _npz_files(opened, npz, chosen), strict=True):
            each.files.append(file)
    calls = [replaying(each, opened, each.episode, **_drafts(each)) for each in replays]
    try:
        with Crew(calls, schedule.default_workers()).at_work() as results:
            for call, error in results:
                if error:
                    raise error
                for draft, file in zip(_drafts(call.about).values(), call.about.files, strict=True):
                    draft.replace(file)
    finally:
        for draft in (draft for each in replays for draft in _drafts(each).values()):
            draft.unlink(missing_ok=True)
    return replays


def replaying(about: T, run: Run, episode: Episode, **files: Path) -> Call[T]:
    """The call that replays an episode, and writes any of `video`, `npz` and `stills`.

    `stills` is a folder for what the robot saw after n motions in the home, as n.png.
    """
    arguments = {"run": str(run.path), "record": msgspec.to_builtins(episode)}
    arguments |= {kind: str(path) for kind, path in files.items()}
    return Call(about, (run.path, episode.env), _replay, arguments)


def _require_video(video: Path, episodes: int) -> None:
    if video.suffix.lower() not in pictures.VIDEO_SUFFIXES or video.is_dir():
        raise UsageError(f"--video is {video.name}; it must be a file that ends in .mp4 or .gif.")
    if episodes > 1:
        raise UsageError("A video shows one episode. Give --episode.")


def _npz_files(run: Run, npz: Path, chosen: list[Episode]) -> list[Path]:
    if run.manifest.settings.robot:
        raise UsageError(f"--npz is not for the home. Its motions are in {run.path}/actions.")
    if npz.suffix.lower() == ".npz" and not npz.is_dir():
        if len(chosen) > 1:
            raise UsageError("One file holds one episode. Give --episode, or a folder for --npz.")
        return [npz]
    if npz.is_file() or npz.suffix.lower() == ".npy":
        raise UsageError(f"--npz is {npz.name}; it must be a folder, or end in .npz.")
    for file in npz.glob("[!.]*.npz"):
        with np.load(file) as arrays:
            if arrays.get("run") != run.manifest.id:
                raise UsageError(f"{file} is not of this run. Give --npz a folder of its own.")
    return [npz / f"{slug(each.env)}-{each.index}.npz" for each in chosen]


def _drafts(replay: Replay) -> dict[str, Path]:
    """Where each file is written, so that only a whole replay replaces an earlier one."""
    return {
        "npz" if file.suffix.lower() == ".npz" else "video": file.with_name(f".draft-{file.name}")
        for file in replay.files
    }


def _choose(run: Run, env: str | None, index: int | None) -> list[Episode]:
    names = {name.lower(): name for name in run.manifest.settings.counts}
    if env is not None and env.lower() not in names:
        raise unknown("environment of this run", env, names.values())
    if env is None and index is not None and len(names) > 1:
        raise UsageError(f"This run is of a suite. Give --env: {', '.join(names.values())}.")
    episodes = [each for each in run.episodes() if env is None or each.env == names[env.lower()]]
    if chosen := [each for each in episodes if index in (None, each.index)]:
        return chosen
    last = run.manifest.settings.episodes - 1
    raise UsageError(
        f"{run.path} has no finished episode{'' if index is None else f' {index}'}. "
        f"Episodes are numbered 0 to {last}, and {len(episodes)} have finished."
    )


def _replay(
    run: str, record: dict[str, Any], video: str = "", npz: str = "", stills: str = ""
) -> None:
    opened, episode = open_run(run), msgspec.convert(record, Episode)
    for path in filter(None, (video, npz)):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    actions, movie = np.load(opened.actions_file(episode)), Path(video) if video else None
    if opened.manifest.settings.robot:
        from tampkit.reporting.film import replay_home

        same, arrays = replay_home(opened, episode, actions, movie, stills), dict[str, Any]()
    else:
        same, arrays = replay_steps(episode, actions, movie)
    if not same:
        raise TampkitError(
            f"{episode.env} episode {episode.index} did not replay to its recorded end. Has the "
            "environment been edited? If not, compare this machine's versions with those in "
            "run.json, and run tampkit check."
        )
    if npz:
        with Path(npz).open("wb") as file:
            np.savez_compressed(file, run=opened.manifest.id, **arrays)
