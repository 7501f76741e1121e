"""An episode in the home, loop by loop, read from its log of requests."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from tampkit.control.loops import Loop

MOST_LOOPS = 500
CALLS_SHOWN = 20
CHARACTERS = 600


class _Line(msgspec.Struct):
    motion: float
    idle: float
    motions: int
    request: dict[str, Any]
    reply: dict[str, Any]
    loop: Loop | None = None


@dataclass
class Step:
    """An attempt to certify, with the calls that led up to it and what came of it."""

    loop: Loop
    seconds: float
    motions: int
    """How many the robot had made before. The camera's picture is from after the last."""
    calls: list[tuple[str, str]] = field(default_factory=list)
    result: str = "Certified, and not carried out."
    failed: bool = False


def read_steps(log: Path) -> list[Step]:
    steps: list[Step] = []
    calls, seconds, motions = [], 0.0, 0
    for text in log.read_text().split("\n")[:-1] if log.exists() else ():
        # Not msgspec's parser: an agent's request may hold NaN.
        line = msgspec.convert(json.loads(text), _Line)
        asked = {key: value for key, value in line.request.items() if key not in ("id", "route")}
        calls.append((f"{line.request.get('route')} {_short(asked or '')}", _short(line.reply)))
        if line.loop:
            steps.append(Step(line.loop, seconds, motions, calls[-CALLS_SHOWN:]))
            calls = []
            if "error" in line.reply:
                steps[-1].result, steps[-1].failed = line.reply["error"], True
        if "moved" in line.reply:  # a baseline, which has no planner
            loop = Loop([], [line.reply["moved"]], [], {})
            steps.append(Step(loop, seconds, motions, calls[-CALLS_SHOWN:], "Carried out."))
            calls = []
        if "done" in line.reply and steps:
            steps[-1].failed = not line.reply["confirmed"]
            steps[-1].result = f"Done, {'but not' if steps[-1].failed else 'and'} confirmed."
        seconds, motions = line.motion + line.idle, line.motions
    return steps[:MOST_LOOPS]


def _short(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= CHARACTERS else f"{text[:CHARACTERS]}..."
