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
    synthesized: bool = False

    def __repr__(self) -> str:
        scores = ", ".join(f"{s.env} {s.solved}/{s.episodes}" for s in self.results)
        return f"<Result {self.run}: {scores}>"

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        keys = ("env", "episodes", "solved", "success", "interval", "policy_seconds")
        results = [{key: getattr(summary, key) for key in keys} for summary in self.results]
        cost = {"cost_usd": self.cost_usd} if self.synthesized else {}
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
    )


def summarize_by(key: str, episodes: Sequence[Episode]) -> dict[Any, Summary]:
    """A summary for each value of the field `key`, in order of first appearance."""
    groups: dict[Any, list[Episode]] = {}
    for episode in episodes:
        groups.setdefault(getattr(episode, key), []).append(episode)
    return {value: summarize(group) for value, group in groups.items()}


def wilson(solved: int, total: int) -> tuple[float, float]:
    """The 95% score interval, which stays honest at 0% and 100%."""
    centre = (solved + Z_95**2 / 2) / (total + Z_95**2)
    half = Z_95 * math.sqrt(solved * (total - solved) / total + Z_95**2 / 4) / (total + Z_95**2)
    return (centre - half if solved else 0.0, centre + half if solved < total else 1.0)
