"""What an agent did and spent, read from its folder for the report."""

import json
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

import msgspec

from tampkit.agents import ledger, transcript
from tampkit.reporting import charts
from tampkit.runs.records import Revision

MOST_TURNS = 1000
CHARACTERS = 4000
"""Of a longer turn, the start and the end are shown."""
MOST_POINTS = 60


@dataclass(frozen=True)
class Author:
    title: str
    turns: list[tuple[str, str]]
    """Who spoke (prompt, agent, command or output), and the text."""
    cut_short: bool
    cost_usd: float
    estimated_usd: float
    tokens: tuple[int, int]
    charts: list[charts.Chart]
    revisions: list[Revision]


def read_author(title: str, folder: Path, revisions: list[Revision]) -> Author:
    turns = list(islice(_turns(folder / transcript.FILE), MOST_TURNS + 1))
    requests, drawn = ledger.entries(folder), []
    spent = [0.0, *accumulate(request.cost_usd for request in requests)]
    if paid := [(r.cost_usd, r.solved / r.episodes) for r in revisions if r.cost_usd is not None]:
        ticks = charts.evenly(spent[-1], charts.SHOWN["dollars"])
        drawn.append(charts.chart({"revision": paid}, "success", "Spent by each revision", ticks))
    if requests:
        points = [*enumerate(spent)][:: -(len(spent) // MOST_POINTS + 1)]
        ticks = {0.0: "0", float(len(requests)): str(len(requests))}
        drawn.append(charts.chart({"spend": points}, "dollars", "Requests", ticks))
    tokens = sum(r.tokens.input for r in requests), sum(r.tokens.output for r in requests)
    cut_short = len(turns) > MOST_TURNS
    costs = spent[-1], sum(r.cost_usd for r in requests if r.state in ledger.ESTIMATES)
    return Author(title, turns[:MOST_TURNS], cut_short, *costs, tokens, drawn, revisions)


def _turns(path: Path) -> Iterator[tuple[str, str]]:
    if not path.exists():
        return
    with path.open("rb") as file:
        for line in (line for line in file if line.endswith(b"\n")):
            for who, said in _said(msgspec.json.decode(line)):
                if len(text := str(said).strip()) > CHARACTERS:
                    gap = f"\n[{len(text) - CHARACTERS:,} characters left out]\n"
                    text = text[: CHARACTERS // 2] + gap + text[-CHARACTERS // 2 :]
                if text:
                    yield who, text


def _said(record: Any) -> Iterator[tuple[str, Any]]:
    """The turns in a record, or in a part of one. An agent may have written anything here."""
    match record:
        case {"type": "tampkit.prompt", "text": text}:
            yield "prompt", text
        case {"type": "tampkit.exchange", "prompt": prompt, "reply": reply}:
            yield from (("prompt", prompt), ("agent", reply))
        case {"type": "tampkit.output", "text": text}:
            yield "output", text
        case {"type": "exec", "command": list(words)}:
            yield "command", shlex.join(map(str, words))
        case {"message": {"content": list(parts)}}:
            yield from (turn for part in parts for turn in _said(part))
        case {"type": "item.completed", "item": item}:
            yield from _said(item)
        case {"type": "text" | "agent_message" | "reasoning", "text": text}:
            yield "agent", text
        case {"type": "tool_use", "input": {"command": command}}:
            yield "command", command
        case {"type": "tool_use", "name": name, "input": dict(given)}:
            yield "command", "\n".join(map(str, [name, *given.values()]))
        case {"type": "tool_result", "content": list(parts)}:
            yield from (("output", text) for part in parts for _, text in _said(part))
        case {"type": "tool_result", "content": text}:
            yield "output", text
        case {"type": "command_execution", "command": command, "aggregated_output": output}:
            yield from (("command", command), ("output", output))
        case {"type": "file_change", "changes": changes}:
            yield "command", json.dumps(changes)
