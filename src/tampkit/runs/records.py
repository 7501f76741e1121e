"""The records in a run folder. docs/runs.md describes each field."""

from typing import Any, Literal

from msgspec import Struct

FORMAT = 1

Outcome = Literal[
    "solved",
    "horizon",
    "timeout",
    "crashed",
    "invalid_action",
    "out_of_memory",
    "dropped",
    "damaged",
    "gave_up",
]
Clock = Literal["all", "motion"]
Method = Literal["tampagent", "cap", "gap"]
Status = Literal["synthesizing", "acting", "evaluating", "incomplete", "complete"]


class Instance(Struct, frozen=True):
    """One scheduled episode."""

    env: str
    index: int
    seed: int
    count: int


class Episode(Instance, frozen=True, omit_defaults=True):
    """A line of episodes.jsonl."""

    outcome: Outcome
    steps: int
    """Actions taken. In the home, motions made."""
    policy_seconds: float
    clipped_steps: int
    final_state: str
    """A fingerprint of the last state, which a replay must reproduce."""
    detail: str
    """Why it failed: a traceback, or the limit that was passed."""
    output: str
    """The end of what the program printed."""
    horizon: int | None = None
    reward: float | None = None
    """The sum over its steps, which a replay must reproduce."""
    judged_by: Literal["terminated", "info"] | None = None
    """What said that an episode of a user's environment was solved."""
    motion_seconds: float | None = None
    idle_seconds: float | None = None
    """How long the robot stood waiting for its agent or program, and for the tools."""
    cost_usd: float | None = None
    input_tokens: int | None = None
    """Without those read from the cache."""
    output_tokens: int | None = None
    tries: int | None = None
    """Under `until_solved`. The cost is of all of them, and the rest is of the last."""


class Settings(Struct, frozen=True, kw_only=True):
    """What was asked for, with every default filled in."""

    env: str
    counts: dict[str, tuple[int, ...]]
    """The counts to cycle through, for each environment."""
    definitions: dict[str, str] = {}
    """The version of each task, and of a user's environment once it has been played."""
    episodes: int
    time_limit: float
    workers: int
    program: str | None = None
    """Where a user's program was read from."""
    source: bool = False
    """Whether the program may import the simulator."""
    trust: bool = False
    planner: bool = False
    """Whether the program is the search-then-sample baseline."""
    attempts: int = 1
    """Independent syntheses that share the budget."""
    directory: str | None = None
    """Where a `module:factory` environment is looked for."""
    robot: str | None = None
    """Set for tasks in the home, and only for them."""
    segmenter: str | None = None
    """In the home: `simulator`, or `vision:DETECTOR,MASKER`."""
    clock: Clock | None = None
    """Whether a task's time counts the robot's waiting, or its motion alone."""
    instruction: str | None = None
    goal: str | None = None
    """With `instruction`, what was given in place of the task's own."""
    method: Method = "tampagent"
    """Which routes an agent in the home has."""
    until_solved: int = 1
    """The most tries that such an agent has at an instance."""
    memory: str | None = None
    """The folder that keeps its notes."""


class Manifest(Struct, frozen=True, kw_only=True):
    """run.json."""

    format: int = FORMAT
    kind: Literal["evaluate", "synthesize", "act"]
    status: Status
    created: str
    id: str = ""
    """Random, so that a copy of a run is known for one."""
    settings: Settings
    seed: int | None
    """None until the program is frozen, unless one was given."""
    versions: dict[str, str]
    programs: dict[str, str] = {}
    """Each environment's program, by SHA-256."""
    sandboxed: bool = True
    agent: dict[str, Any] | None = None
    """The agent's settings, and whether its isolation and spend were `enforced`."""
    attempt: int | None = None
    """Of several attempts, the one that was frozen."""


class Revision(Struct, frozen=True):
    """A line of revisions.jsonl: a distinct committed program, scored on the held-out instances."""

    commit: str
    subject: str
    """The first line of the agent's commit message."""
    sha256: str
    cost_usd: float | None
    """What had been spent when it was committed. None for an external agent."""
    episodes: int
    solved: int


class UsedSeed(Struct):
    """A line of seeds.jsonl: an instance that synthesis has seen."""

    seed: int
    count: int


class Fault(Instance, frozen=True):
    """A line of faults.jsonl: an attempt that failed through no fault of the program."""

    error: str
