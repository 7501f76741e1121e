"""A run's result on standard output."""

import json
import textwrap
from statistics import fmean

from tampkit.cli.text import printable, table
from tampkit.evaluation.statistics import Result, Summary, summarize_by, telling_failures
from tampkit.runs.folder import Run
from tampkit.runs.records import Episode

FAILURES_IN_FULL = 3


def show(result: Result, as_json: bool) -> None:
    print(json.dumps(result.to_json()) if as_json else _report(result))


def _report(result: Result) -> str:
    run = Run(result.run)
    rows, failures = [], []
    for summary in result.results:
        episodes = [episode for episode in result.episodes if episode.env == summary.env]
        by_count = summarize_by("count", episodes)
        rows.append(_row(summary.env, "all" if len(by_count) > 1 else episodes[0].count, summary))
        if len(by_count) > 1:
            rows += [_row("", count, by_count[count]) for count in sorted(by_count)]
        failures += _failures(run, [episode for episode in episodes if episode.outcome != "solved"])
    facts = [f"Same instances again: --seed {result.seed}", f"Run: {result.run}"]
    if len(result.results) > 1:
        facts.insert(0, f"Mean success: {fmean(each.success for each in result.results):.1%}")
    if result.has_agent:
        facts.insert(0, f"Cost: {_cost(result)}")
    if any(episode.judged_by == "terminated" for episode in result.episodes):
        facts.append('Solved means terminated. If a failure can terminate, set info["is_success"].')
    if not run.manifest.sandboxed:
        facts.append("The program ran without a sandbox.")
    cells = [list(rows[0]), *(list(row.values()) for row in rows)]
    scores = table(cells, right=range(1, len(rows[0]) - 1))
    return "\n\n".join([*failures, scores, printable("\n".join(facts))])


def _cost(result: Result) -> str:
    if result.cost_usd is None:
        return "unknown, as the agent was external"
    guess = f", of which ${result.estimated_usd:.2f} is a high estimate of unreported usage"
    return f"${result.cost_usd:.2f}{guess * bool(result.estimated_usd)}"


def _row(env: str, count: object, summary: Summary) -> dict[str, str]:
    failures = (f"{n} {outcome}" for outcome, n in summary.outcomes.items() if outcome != "solved")
    score = {
        "Solved": f"{summary.solved}/{summary.episodes}",
        "Success": f"{summary.success:.1%}",
        "95% interval": "{:.1%} to {:.1%}".format(*summary.interval),
        "Mean steps": f"{summary.steps:.1f}",
        "Mean policy s": f"{summary.policy_seconds:.3f}",
    }
    if summary.idle is None:
        row = {"Environment": env, "Count": str(count), **score}
        row["Clipped"] = str(summary.clipped_steps)
    else:
        row = {"Task": env, **score, "Mean motion s": f"{summary.motion_seconds:.0f}"}
        row["Idle"] = f"{summary.idle:.1%}"
    if summary.tokens_per_minute:
        row["Tokens a minute"] = "{:,.0f} in, {:,.0f} out".format(*summary.tokens_per_minute)
    return row | {"Failures": ", ".join(failures)}


def _failures(run: Run, failed: list[Episode]) -> list[str]:
    blocks = [_failure(run, episode) for episode in telling_failures(failed, FAILURES_IN_FULL)]
    if rest := len(failed) - len(blocks):
        blocks.append(f"{rest} more failures of {failed[0].env} are in episodes.jsonl.")
    return blocks


def _failure(run: Run, episode: Episode) -> str:
    replay = run.replay_command(episode)
    count = "" if run.manifest.settings.robot else f", count {episode.count}"
    printed = "\n".join(episode.output.splitlines()[-5:])
    lines = [episode.detail, printed and f"It last printed:\n{printed}", f"Replay: {replay}"]
    return printable(
        f"{episode.env} episode {episode.index} (seed {episode.seed}{count}): "
        f"{episode.outcome} after {episode.steps} steps\n"
        + textwrap.indent("\n".join(filter(None, lines)), "    ")
    )
