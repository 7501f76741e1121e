"""Run folders with chosen outcomes, and no simulator."""

import msgspec

from tampkit.envs.catalog import find
from tampkit.evaluation import schedule
from tampkit.runs.folder import Run
from tampkit.runs.records import Episode


def run_of(folder, solved, env="Motion2D", seed=1, model=None, files=None, sha=None, **settings):
    """`solved` says, for each episode, whether it is. `sha` is its program's hash."""
    settings = schedule.settle(
        [find(env)], env=env, episodes=len(solved), seed=seed, workers=1, **settings
    )
    episodes = [
        Episode(
            *msgspec.structs.astuple(each), "solved" if ok else "horizon", 9, 0.1, 0, "", "", ""
        )
        for each, ok in zip(schedule.instances(settings, seed), solved, strict=True)
    ]
    files = {"episodes.jsonl": msgspec.json.Encoder().encode_lines(episodes)} | (files or {})
    agent = model and {"agent": "claude", "model": model, "enforced": True}
    fields = {"kind": "synthesize" if model else "evaluate", "status": "complete", "agent": agent}
    fields["programs"] = {env: sha} if sha else {}
    with Run.create(folder, files, settings=settings, seed=seed, **fields) as run:
        return run
