"""The runs under some paths, grouped by environment, method and replicate."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from tampkit.envs import catalog
from tampkit.errors import UsageError
from tampkit.reporting.naming import env_names, given_program, method_names, version_of
from tampkit.runs.folder import FAILURE, MANIFEST, Run
from tampkit.runs.records import Episode

Replicates = list[list[Episode]]
"""The episodes of one method in one environment, for each agent's run or each given program."""


@dataclass(frozen=True)
class Entry:
    method: str
    run: Run
    envs: list[str]
    episodes: dict[str, list[Episode]]
    """By environment. Empty unless the run is complete: part of a schedule is not a sample."""

    @property
    def status(self) -> str:
        return "no program" if (self.run.path / FAILURE).exists() else self.run.manifest.status


def gather(paths: Sequence[str | Path]) -> list[Entry]:
    """Every run in `paths`, which are runs, studies or folders that hold either."""
    return _once(list(chain(*gather_apart(paths))))


def gather_apart(paths: Sequence[str | Path]) -> list[list[Entry]]:
    """The runs in each path. A name means the same method or environment in all of them."""
    groups = [_runs_in(path) for path in paths]
    methods, names = method_names(list(chain(*groups))), env_names(chain(*groups))

    def entry(run: Run) -> Entry:
        envs = {env: names[version_of(run, env)] for env in run.manifest.settings.counts}
        episodes: dict[str, list[Episode]] = {}
        for episode in run.episodes() if run.manifest.status == "complete" else ():
            episodes.setdefault(envs[episode.env], []).append(episode)
        return Entry(methods[run.path], run, list(envs.values()), episodes)

    return [_once(list(map(entry, runs))) for runs in groups]


def by_env(entries: Sequence[Entry]) -> dict[str, dict[str, Replicates]]:
    """By environment, in the catalog's order, and then by method."""
    runs: dict[str, dict[str, dict[object, Replicates]]] = {s.name: {} for s in catalog.EVERYTHING}
    for entry in entries:
        for env, episodes in entry.episodes.items():
            replicate = given_program(entry.run, episodes[0].env) or entry.run.path
            replicates = runs.setdefault(env, {}).setdefault(entry.method, {})
            replicates.setdefault(replicate, []).append(episodes)
    return {
        env: {method: list(map(_joined, each.values())) for method, each in methods.items()}
        for env, methods in runs.items()
        if methods
    }


def without_program(entries: Sequence[Entry]) -> Counter[tuple[str, str]]:
    """By environment and method, the runs that have no score because their agent left none."""
    failed = (entry for entry in entries if entry.status == "no program")
    return Counter((env, entry.method) for entry in failed for env in entry.envs)


def _once(entries: list[Entry]) -> list[Entry]:
    """Of a run and its copies, the first that is complete."""
    kept: dict[object, Entry] = {}
    for entry in entries:
        key = entry.run.manifest.id or entry.run.path, *entry.run.manifest.programs.values()
        if key not in kept or (entry.episodes and not kept[key].episodes):
            kept[key] = entry
    return list(kept.values())


def _joined(runs: Replicates) -> list[Episode]:
    """Runs of one program as one. An instance that always ends the same way counts once."""
    if len(runs) == 1:
        return runs[0]
    repeats: dict[tuple[int, int], list[Episode]] = {}
    for episode in chain(*runs):
        repeats.setdefault((episode.seed, episode.count), []).append(episode)
    differing = (
        each if len({e.outcome for e in each}) > 1 else each[:1] for each in repeats.values()
    )
    return list(chain(*differing))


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
