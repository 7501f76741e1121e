"""A task file with the instruction, and perhaps the goal, given on the command line."""

import re
from pathlib import Path
from typing import Any

import tomli_w

from tampkit import toml
from tampkit.errors import UsageError
from tampkit.home.names import plain, words_for
from tampkit.home.task import task_of

EXAMPLE = '--goal "apple in refrigerator, cup on dining table"'


def reworded(path: Path, instruction: str | None, goal: str | None) -> bytes:
    """The referee reads no prose, so an instruction that strays from the goal needs a new goal."""
    if instruction is None:
        raise UsageError("--goal needs an --instruction that asks for it.")
    with toml.opened(path, "task file") as file:
        table: dict[str, Any] = file | {"instruction": instruction}
    if goal is not None:
        claims = {k: v for k, v in table.get("claims", {}).items() if plain(k) != "obstructed"}
        table |= {"goal": _goal(goal), "claims": claims}
    task = task_of(path.stem, table)
    for name, position in task.unmet().items() if goal is None else ():
        needed = [name] if position.other == "trash bin" else [name, position.other]
        if not all(any(word in plain(instruction) for word in words_for(n)) for n in needed):
            raise UsageError(
                f"The goal of {task.name} is the {name} {position.relation} the {position.other}, "
                f"and the instruction does not say so. Give its goal too, as in {EXAMPLE}"
            )
    return tomli_w.dumps(table).encode()


def _goal(text: str) -> dict[str, Any]:
    goal = {}
    for part in filter(str.strip, re.split(r"[,;]| and ", re.sub(r"\bthe ", "", plain(text)))):
        if not (said := re.fullmatch(r"(.+?) (on|in) (.+?)\.?", part.strip())):
            raise UsageError(f"--goal has {part.strip()!r}. Write it as in {EXAMPLE}")
        goal[said[1]] = {said[2]: said[3]}
    return goal
