"""`study`: carry out the jobs of a study file that are not done yet."""

import contextlib
import inspect
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from tampkit import processes
from tampkit.errors import NotSetUp, TampkitError, UsageError
from tampkit.evaluation import schedule
from tampkit.progress import Progress
from tampkit.runs import journal, locks
from tampkit.runs.folder import STUDY, Run, slug
from tampkit.runs.records import FORMAT
from tampkit.studies import executors
from tampkit.studies.jobs import VERBS, Job, Status
from tampkit.studies.rehearsal import rehearse

DONE = ("complete", "no program")


class _Index(msgspec.Struct, kw_only=True):
    """study.json."""

    format: int = FORMAT
    seed: int
    jobs: list[Job]


@dataclass(frozen=True)
class JobResult:
    method: str
    env: str
    replicate: int
    verb: str
    run: Path
    status: Status
    cost_usd: float
    most_usd: float
    """The most that it can still cost, give or take one request."""
    episodes: int = 0
    solved: int = 0
    """With `episodes`, 0 until the job is complete."""


@dataclass(frozen=True)
class Study:
    folder: Path
    seed: int | None
    """None in a dry run of a study that has not drawn one."""
    jobs: list[JobResult]
    """Those of this shard."""

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        jobs = msgspec.to_builtins(self.jobs, enc_hook=str)
        return {"study": str(self.folder), "seed": self.seed, "jobs": jobs}


def study(
    file: str | Path,
    *,
    out: str | Path | None = None,
    dry_run: bool = False,
    jobs: int = 1,
    shard: str | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
) -> Study:
    """Run every method of a study file on the same held-out instances. Call it again to resume.

    Args:
        out: The study's folder. By default, `runs/` and the file's name.
        dry_run: Check the file and list the jobs, and do nothing.
        jobs: How many to run side by side on this machine.
        shard: "3/8" takes every eighth job from the third.
        ray: The address of a Ray cluster to run on, or "auto".
    """
    path, progress = Path(file).expanduser().absolute(), progress or Progress()
    folder = Path(out or Path("runs", slug(path.stem))).expanduser().absolute()
    if not 1 <= jobs <= schedule.MOST_WORKERS or (ray and jobs > 1):
        raise UsageError(
            f"--jobs is {jobs}. Give 1 to {schedule.MOST_WORKERS}, and not with --ray."
        )
    share = _share(shard)
    if ray:
        executors.require_ray()
    found = processes.call(rehearse, path=str(path))
    every = msgspec.convert(found["jobs"], list[Job])
    if shard and found["seed"] is None:
        raise UsageError(f"Shards must draw the same instances. Add a seed to {path}: seed = 7")
    mine, earlier = every[share], _read_index(folder, found["seed"], every)
    pending = [job for job in mine if job.status(folder) not in DONE]
    for method in dict.fromkeys(job.method for job in pending if job.method in found["lacks"]):
        if not (dry_run or ray):  # A node has keys and programs of its own.
            raise NotSetUp(f"{method}: {found['lacks'][method]}")
        progress.note(f"On this machine, {method} could not run: {found['lacks'][method]}")
    seed = earlier.seed if earlier else found["seed"]
    if not dry_run:
        seed = _write_index(folder, found["seed"], every)
        progress.note(f"Study folder: {folder}. {len(pending)} of {len(mine)} jobs are to do.")
        shared = {"study": str(folder), "directory": str(path.parent), "seed": seed}
        pending = [_staffed(job, None if ray else jobs) for job in pending]
        if ray and pending:
            _follow(executors.on_ray(pending, shared, ray), folder, len(pending), progress)
        else:
            _follow(executors.here(pending, shared, jobs), folder, len(pending), progress)
    return Study(folder, seed, [_result(job, folder) for job in mine])


def _follow(ended: executors.Ended, folder: Path, total: int, progress: Progress) -> None:
    errors = []
    with contextlib.closing(ended):
        for number, (job, error) in enumerate(ended, start=1):
            name, result = f"{job.method} on {job.env} #{job.replicate}", _result(job, folder)
            score = f"{result.solved}/{result.episodes}" if result.episodes else result.status
            progress.note(f"[{number}/{total}] {name}: {error or score}")
            errors += [f"{name}: {error}"] * bool(error)
    if errors:
        raise TampkitError(
            f"{len(errors)} of {total} jobs did not finish. The first was {errors[0]}\n"
            "The same command goes on with them."
        )


def _share(shard: str | None) -> slice:
    match = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", shard or "1/1")
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise UsageError(f"--shard is {shard!r}. Give i/n with i from 1 to n, such as 3/8.")
    return slice(int(match[1]) - 1, None, int(match[2]))


def _staffed(job: Job, at_once: int | None) -> Job:
    """With its share of this machine's workers, or with one if it is for a cluster."""
    if "workers" not in inspect.signature(VERBS[job.verb]).parameters:
        return job
    room = schedule.default_workers(job.options.get("segmenter"))
    workers = max(room // at_once, 1) if at_once else 1
    return msgspec.structs.replace(job, options={"workers": workers} | job.options)


def _read_index(folder: Path, seed: int | None, jobs: list[Job]) -> _Index | None:
    """What the folder holds already, which must agree with the file wherever a job has begun."""
    if not (folder / STUDY).exists():
        if folder.exists() and not (folder.is_dir() and not any(folder.glob("[!.]*"))):
            raise UsageError(f"{folder} is not empty, and is not a study. Choose another --out.")
        return None
    try:
        index = msgspec.json.decode((folder / STUDY).read_bytes(), type=_Index)
    except msgspec.DecodeError as error:
        raise UsageError(f"{folder / STUDY} is damaged: {error}.") from None
    index.jobs = [job for job in index.jobs if (folder / job.folder).exists()]
    otherwise = "Change it back, or choose another --out."
    if seed not in (None, index.seed):
        raise UsageError(f"{folder} began with seed = {index.seed}, not {seed}. {otherwise}")
    now = {(job.method, job.env): job for job in jobs}
    for job in index.jobs:
        latest = now.get((job.method, job.env), job)
        if job.definition not in (None, latest.definition):
            raise UsageError(f"{job.env} has been edited since it began in {folder}. {otherwise}")
        then, wanted = _identity(job), _identity(latest)
        for key in (key for key in then | wanted if then.get(key) != wanted.get(key)):
            raise UsageError(
                f"{job.method} on {job.env} began in {folder} with another {key}: "
                f"{then.get(key, 'the default')}. {otherwise}"
            )
    return index


def _identity(job: Job) -> dict[str, Any]:
    """All in the study file that can change a job's episodes."""
    return job.options | {"workers": None, "verb": job.verb, "program": job.program}


def _write_index(folder: Path, seed: int | None, jobs: list[Job]) -> int:
    """Record the jobs, with any that were begun and have since left the file. Returns the seed."""
    folder.mkdir(parents=True, exist_ok=True)
    with locks.locked(folder):
        fresh = _Index(seed=schedule.fresh_seed() if seed is None else seed, jobs=[])
        index = _read_index(folder, seed, jobs) or fresh
        index.jobs = list({job.folder: job for job in (*jobs, *index.jobs)}.values())
        journal.replace(folder / STUDY, journal.readable(index))
    return index.seed


def _result(job: Job, study: Path) -> JobResult:
    run, status, spent = study / job.folder, job.status(study), job.spent(study)
    outcomes = [each.outcome for each in Run(run).episodes()] if status == "complete" else []
    left = 0.0 if status in DONE else max(job.budget - spent, 0.0)
    which = job.method, job.env, job.replicate, job.verb
    return JobResult(*which, run, status, spent, left, len(outcomes), outcomes.count("solved"))
