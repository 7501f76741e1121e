"""Names for methods and environments. Runs share both only if their figures may be pooled."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from tampkit.envs import catalog
from tampkit.errors import UsageError
from tampkit.runs.folder import STUDY, Run
from tampkit.runs.records import Manifest

USUAL: dict[str, object] = {"time_limit": 60.0, "attempts": 1, "trust": False}
USUAL |= {"budget": 20.0, "effort": "high"}
USUAL |= {"robot": "rby1", "segmenter": "simulator", "clock": "all"}
USUAL |= {"method": "tampagent", "until_solved": 1}
"""Settings that a method's name leaves out."""


class _Job(msgspec.Struct):
    folder: str
    method: str


class _Study(msgspec.Struct):
    jobs: list[_Job]


def method_names(runs: Sequence[Run]) -> dict[Path, str]:
    """By each run's folder: its name in a study, or else one made of its settings.

    Where one name would stand for two methods, each run's study or program is added to it.
    """
    studies = {up for run in runs for up in run.path.parents[2:3] if (up / STUDY).is_file()}
    jobs = {study / job.folder: job.method for study in studies for job in _jobs(study)}
    names, meanings = {}, defaultdict(set)
    for run in runs:
        made = method_of(run.manifest)
        names[run.path] = jobs.get(run.path, made)
        for env in run.manifest.settings.counts:
            meanings[names[run.path], version_of(run, env)].add((made, given_program(run, env)))
    ambiguous = {name for (name, _), found in meanings.items() if len(found) > 1}
    for run in (run for run in runs if names[run.path] in ambiguous):
        if run.path in jobs:
            root = os.path.commonpath([study.parent for study in studies])
            names[run.path] += f" in {run.path.parents[2].relative_to(root)}"
        else:
            names[run.path] += f" {min(run.manifest.programs.values(), default='')[:6]}".rstrip()
    return names


def given_program(run: Run, env: str) -> str | None:
    """The hash of a program that the run was given, and did not have an agent write."""
    return run.manifest.programs.get(env) if run.manifest.agent is None else None


def method_of(manifest: Manifest) -> str:
    """A name that differs wherever the settings do, so that only replicates are pooled."""
    settings, agent = manifest.settings, manifest.agent or {}
    if agent:
        name = " ".join(filter(None, [agent["agent"], agent["model"]]))
    elif settings.program:
        name = f"{Path(settings.program).name} {min(manifest.programs.values())[:6]}"
    else:
        name = "Planner" if settings.planner else "Bundled"
    name += "+src" * (settings.source and not settings.planner)
    given = msgspec.structs.asdict(settings) | agent
    notes = [f"{key}={given[key]}" for key in USUAL if given.get(key) not in (None, USUAL[key])]
    notes += [f"{key}={given[key]}" for key in ("instruction", "goal") if given[key]]
    notes += ["with memory"] * bool(settings.memory)
    papers = {spec.name: spec.counts for spec in catalog.EVERYTHING}
    own = [counts for env, counts in settings.counts.items() if counts != papers.get(env)]
    if own and not settings.robot:
        notes.append(f"counts={','.join(map(str, own[0]))}")
    return f"{name} ({', '.join(notes)})" if notes else name


def version_of(run: Run, env: str) -> tuple[str, str]:
    """What tells an environment from others, however its file was spelt."""
    settings = run.manifest.settings
    definition = settings.definitions.get(env, "")
    return env.rpartition(":")[2] if definition and settings.directory else env, definition


def env_names(runs: Iterable[Run]) -> dict[tuple[str, str], str]:
    """A name for each version of each environment, so that no two are pooled or paired."""
    names: dict[tuple[str, str], str] = {}
    for run in runs:
        for env in run.manifest.settings.counts:
            names.setdefault(version_of(run, env), env)
    versions = Counter(name for (_, definition), name in names.items() if definition)
    return {
        key: f"{name} (version {key[1][:6]})" if key[1] and versions[name] > 1 else name
        for key, name in names.items()
    }


def _jobs(study: Path) -> list[_Job]:
    try:
        return msgspec.json.decode((study / STUDY).read_bytes(), type=_Study).jobs
    except msgspec.DecodeError as error:
        raise UsageError(f"{study / STUDY} is damaged: {error}.") from None
