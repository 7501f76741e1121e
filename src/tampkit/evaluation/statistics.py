"""Episodes summed up."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist, fmean
from typing import Any

from tampkit.runs.records import Episode

Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Summary:
    """A group of episodes of one environment."""

    env: str
    episodes: int
    solved: int
    success: float
    interval: tuple[float, float]
    """The 95% Wilson interval of `success`."""
    policy_seconds: float
    """The mean for an episode."""
    steps: float
    """The mean for an episode."""
    clipped_steps: int
    outcomes: dict[str, int]
    motion_seconds: float | None = None
    """In the home, the mean for an episode."""
    idle: float | None = None
    """In the home, the fraction of the episodes' time that the robot stood waiting."""
    tokens_per_minute: tuple[float, float] | None = None
    """An agent's uncached input and its output, for a minute of motion and waiting."""


@dataclass(frozen=True)
class Result:
    """A completed run."""

    run: Path
    seed: int
    results: list[Summary]
    """One for each environment."""
    episodes: list[Episode]
    cost_usd: float | None = None
    """What the agent spent. None if there was no agent, or its spend was not metered."""
    has_agent: bool = False
    estimated_usd: float = 0.0
    """The part of `cost_usd` that is a high estimate, as the provider reported no usage."""

    def __repr__(self) -> str:
        scores = ", ".join(f"{s.env} {s.solved}/{s.episodes}" for s in self.results)
        return f"<Result {self.run}: {scores}>"

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        keys = ("env", "episodes", "solved", "success", "interval", "policy_seconds")
        results = [{key: getattr(summary, key) for key in keys} for summary in self.results]
        cost = {"cost_usd": self.cost_usd} if self.has_agent else {}
        cost |= {"estimated_usd": self.estimated_usd} if self.estimated_usd else {}
        return {"run": str(self.run), "results": results, **cost}


def summarize(episodes: Sequence[Episode]) -> Summary:
    outcomes = Counter(episode.outcome for episode in episodes)
    return Summary(
        env=episodes[0].env,
        episodes=len(episodes),
        solved=outcomes["solved"],
        success=outcomes["solved"] / len(episodes),
        interval=wilson(outcomes["solved"], len(episodes)),
        policy_seconds=fmean(episode.policy_seconds for episode in episodes),
        steps=fmean(episode.steps for episode in episodes),
        clipped_steps=sum(episode.clipped_steps for episode in episodes),
        outcomes=dict(outcomes.most_common()),
        **({} if episodes[0].motion_seconds is None else _home_figures(episodes)),
    )


def _home_figures(episodes: Sequence[Episode]) -> dict[str, Any]:
    def total(field: str) -> float:
        return sum(getattr(episode, field) or 0 for episode in episodes)

    seconds = total("motion_seconds") + total("idle_seconds") or math.inf
    tokens = (60 * total("input_tokens") / seconds, 60 * total("output_tokens") / seconds)
    return {
        "motion_seconds": total("motion_seconds") / len(episodes),
        "idle": total("idle_seconds") / seconds,
        "tokens_per_minute": None if episodes[0].input_tokens is None else tokens,
    }


def summarize_by(key: str, episodes: Sequence[Episode]) -> dict[Any, Summary]:
    """A summary for each value of the field `key`, in order of first appearance."""
    groups: dict[Any, list[Episode]] = {}
    for episode in episodes:
        groups.setdefault(getattr(episode, key), []).append(episode)
    return {value: summarize(group) for value, group in groups.items()}


def telling_failures(episodes: Sequence[Episode], most: int) -> list[Episode]:
    """The first few failures, different causes first."""
    failed = [episode for episode in episodes if episode.outcome != "solved"]
    causes = {(each.outcome, each.detail.rpartition("\n")[2]): each for each in reversed(failed)}
    distinct = sorted(causes.values(), key=lambda each: each.index)
    return list(dict.fromkeys([*distinct[:most], *failed[:most]]))[:most]


def wilson(solved: float, total: int) -> tuple[float, float]:
    """The 95% score interval, which stays honest at 0% and 100%."""
    centre = (solved + Z_95**2 / 2) / (total + Z_95**2)
    half = Z_95 * math.sqrt(solved * (total - solved) / total + Z_95**2 / 4) / (total + Z_95**2)
    return (centre - half if solved else 0.0, centre + half if solved < total else 1.0)
