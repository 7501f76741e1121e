"""Reading a study file as environments x methods x settings x replicates."""

import dataclasses
import inspect
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import msgspec

from tampkit import toml
from tampkit.envs import catalog
from tampkit.envs.protocol import Spec, TaskSpec
from tampkit.errors import UsageError, unknown
from tampkit.runs.folder import slug
from tampkit.studies.jobs import VERBS, Job

MOST_JOBS = 100_000
AT_HOME = ("robot", "segmenter", "clock")
SHARED = ("episodes", "counts", "time_limit", "workers", *AT_HOME)
"""Options that the top of the file may give to every method."""
NOT_PER_METHOD = ("env", "out", "progress", "memory", "seed", "episodes", "counts")
"""Ours to give, or what keeps the jobs apart and their instances the same."""
Replicates = Annotated[int, msgspec.Meta(ge=1, le=1000)]
Seed = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
EXAMPLE = 'environments = ["Motion2D"], and a table such as [methods.Bundled]'


def read(path: Path) -> tuple[int | None, list[Job]]:
    """The file's seed and its jobs. Paths in it are taken from the working directory."""
    with toml.opened(path, "study file") as file:
        _require_keys(file, ("environments", "methods", "replicates", "seed", *SHARED))
        if not file.get("methods"):
            raise UsageError(f"It has no methods. Write {EXAMPLE}.")
        jobs: dict[str, Job] = {}
        for label, method in _typed("methods", file["methods"], dict[str, dict[str, Any]]).items():
            try:
                for job in _jobs(label, method, file):
                    _add(jobs, job)
            except UsageError as error:
                raise UsageError(f"methods.{label}: {error}") from None
        # Whole replicates first, so that a study which is cut short still compares every method.
        ordered = sorted(jobs.values(), key=lambda job: job.replicate)
        return _typed("seed", file.get("seed"), Seed | None), ordered


def _jobs(label: str, method: dict[str, Any], file: dict[str, Any]) -> Iterator[Job]:
    own = dict(method)
    names = own.pop("environments", file.get("environments"))
    if not names:
        raise UsageError(f"It has no environments. Write {EXAMPLE}.")
    names = _typed("environments", [names] if isinstance(names, str) else names, list[str])
    # Only an agent's runs differ from one replicate to the next.
    replicates = own.pop("replicates", file.get("replicates", 1) if "agent" in own else 1)
    chosen = own.pop("verb", None)
    whole = str(chosen).lower() == "synthesize"
    for target, spec in dict(itertools.chain(*(_members(name, whole) for name in names))).items():
        usual = "evaluate" if "agent" not in own else "act" if _at_home(spec) else "synthesize"
        if (verb := str(chosen or usual).lower()) not in VERBS:
            raise unknown("verb", verb, VERBS)
        parameters = inspect.signature(VERBS[verb]).parameters
        allowed = [name for name in parameters if name not in NOT_PER_METHOD]
        _require_keys(
            own, (*dict.fromkeys([*allowed, "agent"]), "environments", "replicates", "verb")
        )
        shared = {key: file[key] for key in SHARED if key in file and key in parameters}
        for key in ("counts",) * spec.fixed + AT_HOME * (not _at_home(spec)):
            shared.pop(key, None)
        version = spec.definition()
        for name, setting in _settings(label, own):
            options = {"env": target} | _checked(verb, shared | setting)
            default = parameters["budget"].default if "budget" in parameters else 0.0
            budget = float(options.get("budget", default))
            for replicate in range(_typed("replicates", replicates, Replicates)):
                folder = f"{slug(name)}/{slug(spec.name)}/{replicate}"
                yield Job(folder, name, spec.name, replicate, verb, options, budget, None, version)


def _members(name: str, whole: bool) -> list[tuple[str, Spec]]:
    """What a name stands for, each with the way to name it to a verb.

    A suite in the home stays `whole` for a synthesis, which writes one program for all of it.
    """
    specs = catalog.environments(name)
    if whole and len(specs) > 1 and _at_home(specs[0]):
        suite = dataclasses.replace(specs[0], name=name.lower(), definition=lambda: None)
        return [(suite.name, suite)]
    return [(spec.name if spec in catalog.EVERYTHING else name, spec) for spec in specs]


def _settings(label: str, options: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each way to choose one value from every list, with its label."""
    axes = {key: values for key, values in options.items() if isinstance(values, list)}
    for key in (key for key, values in axes.items() if not values):
        raise UsageError(f"{key} is an empty list. Give a value, or leave it out.")
    for values in itertools.product(*axes.values()):
        chosen = dict(zip(axes, values, strict=True))
        said = ", ".join(f"{key}={_shown(value)}" for key, value in chosen.items())
        yield f"{label} ({said})" if said else label, options | chosen


def _checked(verb: str, options: dict[str, Any]) -> dict[str, Any]:
    hints = get_type_hints(VERBS[verb])
    for key, value in options.items():
        _typed(key, value, str if key in ("program", "price") else hints[key])
    if str(options.get("agent")).lower() == "external":
        raise UsageError("An external agent needs a person at hand, so it cannot be in a study.")
    return options


def _add(jobs: dict[str, Job], job: Job) -> None:
    if not slug(job.method):
        raise UsageError("Give the method a name with a letter or a digit in it.")
    if other := jobs.get(job.folder.lower()):
        raise UsageError(
            f"{job.method} on {job.env} and {other.method} on {other.env} would share the folder "
            f"{job.folder}. Make their names differ by a letter or a digit."
        )
    if len(jobs) == MOST_JOBS:
        raise UsageError(f"The study has over {MOST_JOBS:,} jobs. Split it.")
    jobs[job.folder.lower()] = job


def _require_keys(table: dict[str, Any], valid: tuple[str, ...]) -> None:
    for key in (key for key in table if key not in valid):
        if key in NOT_PER_METHOD[-3:]:
            raise UsageError(f"Give {key} at the top of the file: all methods share the instances.")
        raise unknown("key", key, valid)


def _typed(key: str, value: Any, kind: Any) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise UsageError(f"{key} is {json.dumps(value, default=str)}. {error}.") from None


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str)


def _at_home(spec: Spec) -> bool:
    return isinstance(spec, TaskSpec)
