"""The runs under some paths, each with the name of its method."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import msgspec

from tampkit.envs import catalog
from tampkit.errors import UsageError
from tampkit.runs.folder import FAILURE, MANIFEST, STUDY, Run
from tampkit.runs.records import Episode, Manifest

USUAL = {
    "time_limit": 60.0,
    "attempts": 1,
    "robot": "rby1",
    "segmenter": "simulator",
    "clock": "all",
}
USUAL |= {"budget": 20.0, "effort": "high", "method": "tampagent", "until_solved": 1}
"""Settings that a method's name leaves out."""


class _Job(msgspec.Struct):
    folder: str
    method: str


class _Study(msgspec.Struct):
    jobs: list[_Job]


@dataclass(frozen=True)
class Entry:
    method: str
    run: Run
    episodes: dict[str, list[Episode]]
    """By environment. Empty unless the run is complete: part of a schedule is not a sample."""

    @property
    def status(self) -> str:
        return "no program" if (self.run.path / FAILURE).exists() else self.run.manifest.status


Replicates = list[list[Episode]]
"""The episodes of one method in one environment, run by run."""


def gather(paths: Sequence[str | Path]) -> list[Entry]:
    """Every run in `paths`, which are runs, studies or folders that hold either."""
    return list({entry.run.path: entry for entry in chain(*gather_apart(paths))}.values())


def gather_apart(paths: Sequence[str | Path]) -> list[list[Entry]]:
    """The runs in each path. An environment's name means the same one in all of them."""
    groups = [_runs_in(path) for path in paths]
    folders = [run.path for run in chain(*groups)]
    studies = {up for folder in folders for up in folder.parents[2:3] if (up / STUDY).is_file()}
    methods = {study / job.folder: job.method for study in studies for job in _jobs(study)}
    names = _env_names(chain(*groups))

    def entry(run: Run) -> Entry:
        episodes: dict[str, list[Episode]] = {}
        for episode in run.episodes() if run.manifest.status == "complete" else ():
            episodes.setdefault(episode.env, []).append(episode)
        named = {names[_version(run, env)]: each for env, each in episodes.items()}
        return Entry(methods.get(run.path) or method_of(run.manifest), run, named)

    return [list(map(entry, runs)) for runs in groups]


def by_env(entries: Sequence[Entry]) -> dict[str, dict[str, Replicates]]:
    """By environment, in the catalog's order, and then by method."""
    grouped: dict[str, dict[str, Replicates]] = {spec.name: {} for spec in catalog.EVERYTHING}
    for entry in entries:
        for env, episodes in entry.episodes.items():
            grouped.setdefault(env, {}).setdefault(entry.method, []).append(episodes)
    return {env: methods for env, methods in grouped.items() if methods}


def method_of(manifest: Manifest) -> str:
    """A name that differs wherever the settings do, so that only replicates are pooled."""
    settings, agent = manifest.settings, manifest.agent or {}
    if agent:
        name = " ".join(filter(None, [agent["agent"], agent["model"]])) + "+src" * settings.source
    elif settings.program:
        name = f"{Path(settings.program).name} {min(manifest.programs.values())[:6]}"
    else:
        name = "Planner" if settings.planner else "Bundled"
    given = msgspec.structs.asdict(settings) | agent
    notes = [f"{key}={given[key]}" for key in USUAL if given.get(key) not in (None, USUAL[key])]
    notes += [f"{key}={given[key]}" for key in ("instruction", "goal") if given[key]]
    notes += ["with memory"] * bool(settings.memory)
    papers = {spec.name: spec.counts for spec in catalog.EVERYTHING}
    if own := [counts for env, counts in settings.counts.items() if counts != papers.get(env, ())]:
        notes.append(f"counts={','.join(map(str, own[0]))}")
    return f"{name} ({', '.join(notes)})" if notes else name


def _version(run: Run, env: str) -> tuple[str, str]:
    """What tells an environment from others, however its file was spelt."""
    settings = run.manifest.settings
    definition = settings.definitions.get(env, "")
    return env.rpartition(":")[2] if definition and settings.directory else env, definition


def _env_names(runs: Iterable[Run]) -> dict[tuple[str, str], str]:
    """A name for each version of each environment, so that no two are pooled or paired."""
    names: dict[tuple[str, str], str] = {}
    for run in runs:
        for env in run.manifest.settings.counts:
            names.setdefault(_version(run, env), env)
    versions = Counter(name for (_, definition), name in names.items() if definition)
    return {
        key: f"{name} (version {key[1][:6]})" if key[1] and versions[name] > 1 else name
        for key, name in names.items()
    }


def _runs_in(path: str | Path) -> list[Run]:
    if not isinstance(path, str | Path):
        raise UsageError(f"{path!r:.200} is not a path. Give each run as an argument of its own.")
    if not (found := list(_run_folders(Path(path).expanduser().resolve()))):
        raise UsageError(f"There is no run in {path}. Give a run, or a folder that holds some.")
    return list(map(Run, found))


def _run_folders(path: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(path):
        folders[:] = [] if MANIFEST in files else sorted(f for f in folders if f[0] != ".")
        if MANIFEST in files:
            yield Path(root)


def _jobs(study: Path) -> list[_Job]:
    try:
        return msgspec.json.decode((study / STUDY).read_bytes(), type=_Study).jobs
    except msgspec.DecodeError as error:
        raise UsageError(f"{study / STUDY} is damaged: {error}.") from None
