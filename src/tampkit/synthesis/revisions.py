"""`revisions`: how good a synthesis's program was at each commit, and what it had cost by then."""

import contextlib
import math
from pathlib import Path

import msgspec

from tampkit.agents import ledger
from tampkit.agents.choice import managed
from tampkit.errors import UsageError
from tampkit.evaluation.program_files import ProgramFiles
from tampkit.evaluation.scoring import open_run, score
from tampkit.evaluation.statistics import Summary, summarize
from tampkit.progress import Progress
from tampkit.runs import journal
from tampkit.runs.folder import Run
from tampkit.runs.records import Revision
from tampkit.sandbox.bubblewrap import require_sandbox
from tampkit.synthesis import history


def revisions(run: str | Path, *, progress: Progress | None = None) -> list[Revision]:
    """Score each distinct program that the agent committed, on the run's held-out instances.

    Call it again to resume. Of several attempts, it takes the one that was frozen.
    """
    opened, progress = open_run(run), progress or Progress()
    if opened.manifest.kind != "synthesize":
        raise UsageError(f"{opened.path} is not a synthesis, so it has no revisions.")
    if opened.manifest.status != "complete":
        raise UsageError(f"{opened.path} has no score yet. See: {opened.command('resume')}")
    require_sandbox()
    requests = ledger.entries(folder := opened.authors_folder())
    with opened.hold(), contextlib.closing(history.commits(folder / "history.bundle")) as commits:
        done = {revision.sha256 for revision in opened.revisions()}
        for commit in commits:
            if (digest := commit.program.sha256()) in done:
                continue
            progress.note(f"Scoring {commit.name[:8]}: {commit.subject}")
            summary = _score(opened, commit.program, progress)
            paid = (each.cost_usd for each in requests if each.time.timestamp() < commit.time + 1)
            cost = math.fsum(paid) if managed(opened) else None
            scored = summary.episodes, summary.solved
            revision = Revision(commit.name, commit.subject, digest, cost, *scored)
            journal.append(opened.path / "revisions.jsonl", revision)
            done.add(digest)
    return opened.revisions()


def _score(run: Run, program: ProgramFiles, progress: Progress) -> Summary:
    manifest, digest = run.manifest, program.sha256()
    if digest in manifest.programs.values():
        return summarize(score(run, progress).episodes)
    folder = run.path / "revisions" / digest[:16]
    seeds = run.seeds_file.read_bytes() if run.seeds_file.exists() else b""
    own = run.nest(
        folder,
        program.under("program") | {"seeds.jsonl": seeds},
        kind="evaluate",
        status="evaluating",
        settings=msgspec.structs.replace(manifest.settings, program=str(folder / "program")),
        seed=manifest.seed,
        programs=dict.fromkeys(manifest.programs, digest),
    )
    with own.hold():
        return summarize(score(own, progress).episodes)
