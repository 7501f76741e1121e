"""Finding all that a verb would refuse, by starting it in a scratch folder and stopping it."""

import os
from pathlib import Path
from typing import Any

import msgspec

from tampkit.errors import NotSetUp, UsageError
from tampkit.progress import Progress
from tampkit.runs.folder import Run
from tampkit.sandbox.scratch import scratch_folder
from tampkit.studies import file
from tampkit.studies.jobs import VERBS, Job


class _Begun(Exception):
    pass


class _StopAtOnce(Progress):
    def began(self, run: Path) -> None:
        raise _Begun


def rehearse(path: str) -> dict[str, Any]:
    """A study file's `seed`, its `jobs`, and what this machine `lacks` for each method.

    For a `processes.Child`, as it changes to the file's folder and imports users' environments.
    """
    study = Path(path)
    if study.parent.is_dir():
        os.chdir(study.parent)
    seed, jobs = file.read(study)
    programs: dict[tuple[str, str], str | None] = {}
    lacks: dict[str, str] = {}
    for job in (job for job in jobs if job.replicate == 0):
        try:
            programs[job.method, job.env] = _program_of(job)
        except NotSetUp as error:
            lacks[job.method] = str(error)
        except UsageError as error:
            raise UsageError(f"{path}: {job.method} on {job.env}: {error}") from None
    jobs = [msgspec.structs.replace(j, program=programs.get((j.method, j.env))) for j in jobs]
    return {"seed": seed, "jobs": msgspec.to_builtins(jobs), "lacks": lacks}


def _program_of(job: Job) -> str | None:
    with scratch_folder() as scratch:
        try:
            VERBS[job.verb](**job.options, out=scratch, progress=_StopAtOnce())
        except _Begun:
            return Run(scratch).manifest.programs.get(job.env)
    raise AssertionError(f"{job.verb} did its work without saying that it had begun.")
