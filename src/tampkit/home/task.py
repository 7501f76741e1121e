"""Task files: what stands where, the goal, and what each instance must be checked for."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tampkit import toml
from tampkit.errors import UsageError, unknown
from tampkit.home.names import IN_THE_HOUSE, OBJECTS, SUPPORTS, plain

BUNDLED = Path(__file__).with_name("tasks")
MAX_MINUTES = 600
MAX_DISTRACTORS = 6
RELATIONS = ("on", "in", "near", "in_front_of")
FLAGS = ("behind_open_drawer", "at_far_end")
CLAIMS = ("visible", "hidden", "blocked", "obstructed")
EXAMPLES = {
    "instruction": 'instruction = "Put the apple on the plate."',
    "budget_minutes": "budget_minutes = 15",
    "objects": '[objects] with a line such as apple = { on = "counter" }',
    "goal": '[goal] with a line such as apple = { on = "plate" }',
    "claims": '[claims] with a line such as hidden = ["apple"]',
    "distractors": "distractors = 3",
    "home": 'home = "house"',
    "chair_in_doorway": "chair_in_doorway = true",
}


@dataclass(frozen=True)
class Position:
    """Where an object is, or should be: one of `RELATIONS` to another thing."""

    relation: str
    other: str
    behind_open_drawer: bool = False
    at_far_end: bool = False


@dataclass(frozen=True)
class Task:
    name: str
    instruction: str
    budget_seconds: float
    objects: Mapping[str, Position]
    """Each object comes after the one that its position names."""
    goal: Mapping[str, Position]
    claims: tuple[tuple[str, str], ...]
    """Pairs of a claim and an object."""
    distractors: int
    """The most objects that a seed adds."""
    house: bool = False
    """Whether there are rooms besides the kitchen."""
    chair_in_doorway: bool = False

    def in_front_of(self, name: str) -> list[str]:
        """The row of objects in front of `name`, nearest first."""
        for other, position in self.objects.items():
            if position == Position("in_front_of", name):
                return [other, *self.in_front_of(other)]
        return []

    def supports(self, name: str) -> list[str]:
        """What an object starts on or in, and what that is on or in, down to the furniture."""
        position = self.objects.get(name)
        if position is None:
            return []
        below = self.supports(position.other)
        return [position.other, *below] if position.relation in SUPPORTS else below[-1:]

    def unmet(self) -> dict[str, Position]:
        """The part of the goal that does not hold at the start."""
        return {n: goal for n, goal in self.goal.items() if goal.other != self.supports(n)[0]}

    def blockers(self, name: str) -> list[str]:
        """The objects in front of `name` or of what it is on or in, nearest first."""
        return [b for other in (name, *self.supports(name)) for b in self.in_front_of(other)]

    def behind_open_drawer(self, name: str) -> bool:
        position = self.objects.get(name)
        if position is None or position.relation == "near":
            return False
        return position.behind_open_drawer or self.behind_open_drawer(position.other)

    def furniture(self, name: str) -> str:
        """The furniture that an object starts on or in."""
        return [name, *self.supports(name)][-1]

    def in_niche(self, name: str) -> bool:
        """Whether an object stands at the back of a niche, where it can be blocked or hidden."""
        position = self.objects[name]
        special = position.behind_open_drawer or position.at_far_end or self.in_front_of(name)
        return bool(special) and position.relation != "in_front_of"


def load_task(path: str | Path) -> Task:
    """Read a task file. The task is named after the file."""
    with toml.opened(Path(path), "task file") as file:
        return task_of(Path(path).stem, file)


def task_of(name: str, file: dict[str, Any]) -> Task:
    """The task that a file's table describes."""
    for key in file:
        if key not in EXAMPLES:
            raise unknown("key", key, EXAMPLES)
    file = {"claims": {}, "distractors": 3, "home": "kitchen", "chair_in_doorway": False} | file
    instruction = _value(file, "instruction", "some text", str).strip()
    minutes = _value(file, "budget_minutes", "a number", int, float)
    distractors = _value(file, "distractors", "a whole number", int)
    _require(bool(instruction), "instruction", f"It is empty. Write {EXAMPLES['instruction']}")
    _require(0 < minutes <= MAX_MINUTES, "budget_minutes", f"Use more than 0, up to {MAX_MINUTES}.")
    _require(0 <= distractors <= MAX_DISTRACTORS, "distractors", f"Use 0 to {MAX_DISTRACTORS}.")
    objects = _positions(file, "objects", OBJECTS, RELATIONS + FLAGS)
    goal = _positions(file, "goal", objects, SUPPORTS)
    for table, positions in (("objects", objects), ("goal", goal)):
        for key, position in positions.items():
            other, where = position.other, f"{table}.{key}.{position.relation}"
            _require(other != key, where, f"Name something other than the {key} itself.")
            _require(other in objects or other not in OBJECTS, where, f"Add {other} to [objects].")
    claims = tuple(_claims(_value(file, "claims", "a table", dict), objects))
    house = _choice("home", "home", file["home"], ("kitchen", "house")) == "house"
    chair = _value(file, "chair_in_doorway", "true or false", bool)
    contents = _in_order(objects), goal, claims, distractors
    task = Task(name, instruction, 60.0 * minutes, *contents, house, chair)
    _check_rooms(task)
    _check_rows(task)
    _check_drawer(task)
    _check_goal(task)
    _check_claims(task)
    return task


def _positions(
    file: dict[str, Any], table: str, names: Iterable[str], keys: Iterable[str]
) -> dict[str, Position]:
    entries = _value(file, table, "a table", dict)
    _require(bool(entries), table, f"It is empty. Write {EXAMPLES[table]}.")
    positions: dict[str, Position] = {}
    for written, entry in entries.items():
        name, where = _choice(table, "object", written, names), f"{table}.{written}"
        _require(name not in positions, where, f"There is one {name} at most. Remove the other.")
        _require(isinstance(entry, dict), where, 'Write a table, such as { on = "counter" }.')
        entry = {_choice(where, "key", key, keys): value for key, value in entry.items()}
        flags = {flag: entry.pop(flag) for flag in FLAGS if flag in entry}
        relations = ", ".join(key for key in keys if key not in FLAGS)
        _require(len(entry) == 1, where, f"Give exactly one of: {relations}.")
        [(relation, other)] = entry.items()
        others = SUPPORTS.get(relation, OBJECTS)
        other = _choice(f"{where}.{relation}", "value", other, others)
        for flag, value in flags.items():
            _require(isinstance(value, bool), f"{where}.{flag}", "Write true or false, unquoted.")
            _require(other == "counter" or not value, f"{where}.{flag}", 'It needs on = "counter".')
        positions[name] = Position(relation, other, **flags)
    return positions


def _claims(table: dict[str, Any], objects: Iterable[str]) -> Iterator[tuple[str, str]]:
    for key, names in table.items():
        claim = _choice("claims", "claim", key, CLAIMS)
        _require(isinstance(names, list), f"claims.{key}", 'Write a list, such as ["apple"].')
        for name in names:
            yield claim, _choice(f"claims.{key}", "object", name, objects)


def _in_order(objects: dict[str, Position]) -> dict[str, Position]:
    """The objects in an order that does not depend on the file's, each after the one it names."""
    ordered: dict[str, Position] = {}
    while waiting := sorted(set(objects) - set(ordered)):
        ready = [name for name in waiting if objects[name].other not in waiting]
        circle = f"{' and '.join(waiting)} are placed by each other. Put one on the furniture."
        _require(bool(ready), f"objects.{waiting[0]}", circle)
        ordered |= {name: objects[name] for name in ready}
    return ordered


def _check_rooms(task: Task) -> None:
    fix = f"A kitchen has none. Add {EXAMPLES['home']}"
    _require(task.house or not task.chair_in_doorway, "chair_in_doorway", fix)
    for table, positions in (("objects", task.objects), ("goal", task.goal)):
        for name, position in positions.items():
            where = f"{table}.{name}.{position.relation}"
            _require(task.house or position.other not in IN_THE_HOUSE, where, fix)
            starts_in_bin = table == "objects" and position.other == "trash bin"
            _require(not starts_in_bin, where, "Nothing starts in the bin. Put it elsewhere.")


def _check_rows(task: Task) -> None:
    niches: dict[str, str] = {}
    for name, position in task.objects.items():
        where, other = f"objects.{name}", position.other
        if position.relation == "in_front_of":
            first = task.in_front_of(other)[0]
            fix = f'The {first} stands there. Write in_front_of = "{first}".'
            _require(first == name, f"{where}.in_front_of", fix)
        if task.in_niche(name):
            fix = 'Something is in front of it, so put it on "counter" or "dining table", or in '
            _require(
                other not in (*OBJECTS, *IN_THE_HOUSE, "drawer"), where, f'{fix}"refrigerator".'
            )
            first = niches.setdefault(other, name)
            fix = f"The {other} has one niche, and the {first} is in it. Put one of them elsewhere."
            _require(first == name, where, fix)


def _check_drawer(task: Task) -> None:
    if any(position.behind_open_drawer for position in task.objects.values()):
        fix = "With behind_open_drawer, the only drawer is the one in the way. Use other furniture."
        for table, positions in (("objects", task.objects), ("goal", task.goal)):
            for name, position in positions.items():
                _require(position.other != "drawer", f"{table}.{name}.in", fix)


def _check_goal(task: Task) -> None:
    _require(bool(task.unmet()), "goal", "It holds at the start. Have an object end elsewhere.")
    for name, goal in task.goal.items():
        fix = f"The {goal.other} is to be in or on the {name} too. Put one on the furniture."
        below = task.goal.get(goal.other)
        _require(below is None or below.other != name, f"goal.{name}", fix)


def _check_claims(task: Task) -> None:
    """Refuse claims that no kitchen could bear out."""
    for claim, name in task.claims:
        key = f"claims.{claim}"
        if claim == "hidden":
            fix = f"The {name} cannot also be visible. Remove one of the two claims."
            _require(("visible", name) not in task.claims, key, fix)
        if claim in ("blocked", "obstructed"):
            fix = f'Nothing is in the way. Give another object in_front_of = "{name}".'
            _require(bool(task.blockers(name)) or task.behind_open_drawer(name), key, fix)
        if claim == "obstructed":
            fix = f'No goal puts anything on or in the {name}. Add one, or claim "blocked".'
            _require(any(goal.other == name for goal in task.unmet().values()), key, fix)


def _value(file: dict[str, Any], key: str, expected: str, *types: type) -> Any:
    _require(key in file, key, f"It is missing. Add {EXAMPLES[key]}")
    fix = f"Expected {expected}, not {file[key]!r}. Write {EXAMPLES[key]}"
    _require(type(file[key]) in types, key, fix)
    return file[key]


def _choice(key: str, kind: str, value: Any, valid: Iterable[str]) -> str:
    """The one of `valid` that `value` spells, whatever its case and spacing."""
    for name in valid:
        if isinstance(value, str) and plain(value) == plain(name):
            return name
    raise UsageError(f"{key}: {unknown(kind, str(value), valid)}")


def _require(condition: bool, key: str, fix: str) -> None:
    if not condition:
        raise UsageError(f"{key}: {fix}")
