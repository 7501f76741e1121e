"""Where jobs run. Each executor yields a job as it ends, with what went wrong if anything did."""

import contextlib
import logging
import os
from collections.abc import Generator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeAlias

import msgspec

from tampkit import processes
from tampkit.crew import Call, Crew
from tampkit.errors import TampkitError, needs_extra
from tampkit.runs import locks
from tampkit.studies.jobs import Job, carry_out

Ended: TypeAlias = Generator[tuple[Job, str | None], None, None]
NODE_LOSSES = 5
LAST_BREATH_SECONDS = 60
"""How long the processes of a lost node may go on holding a job's folder."""


def here(jobs: Sequence[Job], shared: dict[str, Any], at_once: int) -> Ended:
    """On this machine, in `at_once` processes."""
    calls = (Call(job, None, carry_out, shared | {"job": msgspec.to_builtins(job)}) for job in jobs)
    with Crew(calls, at_once).at_work() as results:
        for call, error in results:
            yield call.about, error and str(error)


def require_ray() -> None:
    if find_spec("ray") is None:
        raise needs_extra("Ray", "ray")


def on_ray(jobs: Sequence[Job], shared: dict[str, Any], address: str) -> Ended:
    """On a running cluster. A job whose node is lost resumes on another."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as error:
        raise TampkitError(f"Cannot reach a Ray cluster at {address}: {error}") from None
    with contextlib.ExitStack() as stack:
        stack.callback(ray.shutdown)
        largest = max(node["Resources"].get("CPU", 0) for node in ray.nodes() if node["Alive"])
        task, busy = ray.remote(max_retries=NODE_LOSSES)(_on_a_node), {}
        for job in jobs:
            cores = min(job.options.get("workers", 1), largest or 1)
            busy[task.options(num_cpus=cores).remote(shared, msgspec.to_builtins(job))] = job
        while busy:
            (done,), _ = ray.wait(list(busy))
            try:
                problem = ray.get(done)
            except ray.exceptions.RayError as error:
                problem = str(error)
            yield busy.pop(done), problem


def _on_a_node(shared: dict[str, Any], job: dict[str, Any]) -> str | None:
    if (folder := Path(shared["study"], job["folder"])).is_dir():
        with locks.locked(folder, seconds=LAST_BREATH_SECONDS):
            pass
    try:
        processes.call(carry_out, **shared, job=job)
    except TampkitError as error:
        return str(error)
    return None
