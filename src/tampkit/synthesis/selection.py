"""Several independent attempts on one budget, and the choice of the best.

Each attempt is a synthesis in a folder of its own, whose score is on the validation instances.
"""

import contextlib
from typing import Any

import msgspec

from tampkit.agents import ledger
from tampkit.envs import catalog
from tampkit.errors import NoProgram
from tampkit.evaluation import schedule
from tampkit.evaluation.scoring import frozen_program, score
from tampkit.evaluation.statistics import Summary, summarize
from tampkit.progress import Progress
from tampkit.runs import journal
from tampkit.runs.folder import MANIFEST, Run
from tampkit.runs.records import UsedSeed
from tampkit.synthesis import attempt

MOST_ATTEMPTS = 100
VALIDATION_EPISODES = 50


def write(run: Run, progress: Progress) -> None:
    """Go on with the latest attempt, and make the rest."""
    assert run.manifest.agent is not None
    budget, total = run.manifest.agent["budget"], run.manifest.settings.attempts
    for number in range(max(len(begun(run)) - 1, 0), total):
        if number == len(begun(run)):
            if (left := budget - ledger.total(run.path)) <= 0:
                return
            _begin(run, number, min(budget / total, left))
        progress.note(f"Attempt {number + 1} of {total}")
        with (one := begun(run)[number]).hold():
            if one.manifest.status == "synthesizing":
                attempt.write(one, progress)


def freeze(run: Run, progress: Progress) -> None:
    """Freeze the attempt that solves most validation instances; of those, in the fewest steps."""
    scores: dict[int, Summary] = {}
    attempts = begun(run)
    for number, one in enumerate(attempts):
        with one.hold(), contextlib.suppress(NoProgram):
            if one.manifest.status == "synthesizing":
                attempt.freeze(one, Progress())
            scores[number] = summarize(score(one, progress).episodes)
        found = f"solves {scores[number].success:.0%}" if number in scores else "has no program"
        progress.note(f"In validation, attempt {number + 1} {found}.")
    if not scores:
        raise NoProgram(f"No attempt left a program, so there is no score. See {run.path}")
    number = max(scores, key=lambda each: (scores[each].solved, -scores[each].steps))
    seen = [UsedSeed(each.seed, each.count) for one in attempts for each in one.episodes()]
    seen += [used for one in attempts for used in journal.read(one.seeds_file, UsedSeed)]
    journal.replace(run.seeds_file, msgspec.json.Encoder().encode_lines(seen))
    program = frozen_program(attempts[number], min(run.manifest.settings.counts))
    attempt.adopt(run, program, attempt=number)
    progress.note(f"Attempt {number + 1} is frozen in {run.path / 'program'}")


def begun(run: Run) -> list[Run]:
    folders = (run.attempt_folder(n) for n in range(run.manifest.settings.attempts))
    return [Run(folder) for folder in folders if (folder / MANIFEST).exists()]


def _begin(run: Run, number: int, budget: float) -> None:
    settings = run.manifest.settings
    changes: dict[str, Any] = {"episodes": -(-VALIDATION_EPISODES // len(settings.counts))}
    if not settings.robot:
        # The held-out counts stay out of the choice, as they do out of the agent's feedback.
        changes["counts"] = {settings.env: catalog.lookup(settings.env).design_counts}
    run.nest(
        run.attempt_folder(number),
        {},
        kind="synthesize",
        status="synthesizing",
        settings=msgspec.structs.replace(settings, attempts=1, **changes),
        seed=begun(run)[0].manifest.seed if number else schedule.fresh_seed(),
        agent=(run.manifest.agent or {}) | {"budget": budget},
    )
