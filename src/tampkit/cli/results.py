"""A run's result on standard output."""

import json
import textwrap
from statistics import fmean

from tampkit.cli.text import printable, table
from tampkit.evaluation.statistics import Result, Summary, summarize_by
from tampkit.runs.folder import Run
from tampkit.runs.records import Episode

HEADER = ["Environment", "Count", "Solved", "Success", "95% interval", "Steps", "Policy s"]
FAILURES_IN_FULL = 3


def show(result: Result, as_json: bool) -> None:
    print(json.dumps(result.to_json()) if as_json else _report(result))


def _report(result: Result) -> str:
    run = Run(result.run)
    rows, failures = [[*HEADER, "Clipped", "Failures"]], []
    for summary in result.results:
        episodes = [episode for episode in result.episodes if episode.env == summary.env]
        by_count = summarize_by("count", episodes)
        rows.append(_row(summary.env, "all" if len(by_count) > 1 else episodes[0].count, summary))
        if len(by_count) > 1:
            rows += [_row("", count, by_count[count]) for count in sorted(by_count)]
        failures += _failures(run, [episode for episode in episodes if episode.outcome != "solved"])
    facts = [f"Seed: {result.seed}", f"Run: {result.run}"]
    if len(result.results) > 1:
        facts.insert(0, f"Mean success: {fmean(each.success for each in result.results):.1%}")
    if result.synthesized:
        metered = result.cost_usd is not None
        facts.insert(0, f"Cost: ${result.cost_usd:.2f}" if metered else "Cost: not metered")
    if not run.manifest.sandboxed:
        facts.append("The program ran without a sandbox.")
    return "\n\n".join([*failures, table(rows, right=range(1, 8)), printable("\n".join(facts))])


def _row(env: str, count: object, summary: Summary) -> list[str]:
    failures = (f"{n} {outcome}" for outcome, n in summary.outcomes.items() if outcome != "solved")
    return [
        env,
        str(count),
        f"{summary.solved}/{summary.episodes}",
        f"{summary.success:.1%}",
        "{:.1%} to {:.1%}".format(*summary.interval),
        f"{summary.steps:.1f}",
        f"{summary.policy_seconds:.3f}",
        str(summary.clipped_steps),
        ", ".join(failures),
    ]


def _failures(run: Run, failed: list[Episode]) -> list[str]:
    """The first few failures of one environment, different causes first."""
    causes = {(each.outcome, each.detail.rpartition("\n")[2]): each for each in reversed(failed)}
    distinct = sorted(causes.values(), key=lambda each: each.index)
    shown = list(dict.fromkeys([*distinct[:FAILURES_IN_FULL], *failed[:FAILURES_IN_FULL]]))
    blocks = [_failure(run, episode) for episode in shown[:FAILURES_IN_FULL]]
    if rest := len(failed) - len(blocks):
        blocks.append(f"{rest} more failures of {failed[0].env} are in episodes.jsonl.")
    return blocks


def _failure(run: Run, episode: Episode) -> str:
    which = ["--env", episode.env] if len(run.manifest.settings.counts) > 1 else []
    replay = run.command(
        "replay", *which, "--episode", str(episode.index), "--video", "failure.mp4"
    )
    printed = "\n".join(episode.output.splitlines()[-5:])
    lines = [episode.detail, printed and f"It last printed:\n{printed}", f"Replay: {replay}"]
    return printable(
        f"{episode.env} episode {episode.index} (seed {episode.seed}, count {episode.count}): "
        f"{episode.outcome} after {episode.steps} steps\n"
        + textwrap.indent("\n".join(filter(None, lines)), "    ")
    )
