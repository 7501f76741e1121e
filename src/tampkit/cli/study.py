"""`tampkit study`."""

import json
import shlex
from statistics import fmean
from typing import Any

import click

import tampkit
from tampkit.cli import options
from tampkit.cli.text import printable, table


@click.command()
@click.argument("file")
@click.option("--out", metavar="DIR", help="The study's folder.  [default: runs/ and FILE's name]")
@click.option("--dry-run", is_flag=True, help="List the jobs and the most that they can cost.")
@click.option("--jobs", default=1, help="Jobs side by side on this machine.")
@click.option("--shard", metavar="I/N", help="Do every Nth job, from the Ith. I is 1 to N.")
@click.option("--ray", metavar="ADDRESS", help="Run the jobs on a Ray cluster.")
@options.as_json
def study(as_json: bool, **arguments: Any) -> None:
    """Run environments x methods x replicates from one file.

    The same command again resumes it, and skips what is done.
    """
    from tampkit.cli.display import watching

    with watching(going_on="The same command goes on from here.") as progress:
        result = tampkit.study(progress=progress, **arguments)
    if as_json:
        print(json.dumps(result.to_json()))
    else:
        print(_jobs(result) if arguments["dry_run"] else _scores(result))


def _jobs(result: "tampkit.Study") -> str:
    rows = [
        [job.method, job.env, job.verb, job.status, str(job.replicate), f"${job.most_usd:.2f}"]
        for job in result.jobs
    ]
    head = ["Method", "Environment", "Verb", "Status", "Replicate", "At most"]
    pending = sum(job.status in ("waiting", "unfinished") for job in result.jobs)
    most = sum(job.most_usd for job in result.jobs)
    total = f"{pending} of {len(rows)} jobs are to do, for at most ${most:,.2f}"
    overrun = ", and one request more for each agent." if most else "."
    return f"{table([head, *rows], right=range(4, 6))}\n\n{total}{overrun}"


def _scores(result: "tampkit.Study") -> str:
    groups: dict[tuple[str, str], list[Any]] = {}
    for job in result.jobs:
        groups.setdefault((job.method, job.env), []).append(job)
    rows = [["Method", "Environment", "Runs", "Success", "Range", "Cost", "No program"]]
    for names, jobs in groups.items():
        scores = [job.solved / job.episodes for job in jobs if job.episodes]
        success = f"{fmean(scores):.1%}" if scores else ""
        spread = f"{min(scores):.0%} to {max(scores):.0%}" if len(scores) > 1 else ""
        cost, missing = sum(job.cost_usd for job in jobs), len(jobs) - len(scores)
        rows.append([*names, str(len(scores)), success, spread, f"${cost:.2f}", str(missing or "")])
    report = printable(f"Intervals and figures: tampkit report {shlex.quote(str(result.folder))}")
    return f"{table(rows, right=range(2, 7))}\n\n{report}"
