from dataclasses import replace
from pathlib import Path

import pytest

from tampkit.errors import UsageError
from tampkit.home.task import Position, load_task
from tampkit.home.world import Home
from tampkit.toml import MAX_FILE_BYTES
from tests.home.kit import PLATE, bundled, read, task_text

ROOT = Path(__file__).parents[2]
APPLE, CUP = 'apple = { on = "counter" }', 'cup = { in_front_of = "apple" }'
GOOD = task_text(PLATE, APPLE, CUP, claims='blocked = ["apple"]')


@pytest.mark.parametrize(
    ("name", "minutes", "furniture", "blockers", "drawer", "hidden"),
    [
        ("T1", 15, "dining table", [], False, False),
        ("T2", 15, "counter", [], False, False),
        ("T3", 25, "refrigerator", [], False, True),
        ("T4", 20, "counter", ["cup"], False, False),
        ("T5", 20, "counter", [], True, False),
        ("T6", 25, "counter", ["cup"], True, False),
        ("T7", 20, "counter", ["cracker box"], False, True),
        ("T8", 20, "dining table", [], False, False),
        ("T9", 25, "refrigerator", ["cup"], False, True),
        ("T10", 25, "counter", ["mustard bottle", "cracker box"], False, True),
    ],
)
def test_the_ten_tasks_are_the_papers(name, minutes, furniture, blockers, drawer, hidden):
    task = bundled(name)
    assert task.instruction == "Place the apple on the plate on the dining table."
    assert task.goal == {"apple": Position("on", "plate"), "plate": Position("on", "dining table")}
    assert task.budget_seconds == 60 * minutes
    assert (task.furniture("apple"), task.blockers("apple")) == (furniture, blockers)
    assert task.behind_open_drawer("apple") == drawer
    assert ("hidden" if hidden else "visible", "apple") in task.claims
    assert task.blockers("plate") == ["cracker box"] * (name == "T8")


def test_the_example_builds_and_is_the_one_in_the_manual():
    example = ROOT / "examples" / "tasks" / "tidy_up.toml"
    assert "orange" in Home(load_task(example), 0).instance.items
    assert example.read_text().split("\n", 1)[1] in (ROOT / "docs" / "tasks.md").read_text()


@pytest.mark.parametrize(
    "saved",
    [
        GOOD.replace("\n", "\r\n"),
        GOOD.replace("\n", "\r"),
        GOOD.encode("utf-8-sig"),
        GOOD.replace(" ", "\N{NO-BREAK SPACE}"),
        GOOD.replace("\n", "  # why\n \n"),
        GOOD.replace("apple", "Apple").replace("dining table", "Dining_Table"),
        GOOD.replace("in_front_of", '"in front of"'),
        GOOD.replace("= 5", "= 5.0"),
        GOOD.replace(CUP, 'cup.in_front_of = "apple"'),
        task_text(CUP, APPLE, PLATE, claims='blocked = ["apple"]'),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, saved):
    task, clean = read(tmp_path, saved), read(tmp_path, GOOD)
    assert task == clean
    assert list(task.objects) == list(clean.objects)


def changed(old, new):
    assert old in GOOD
    return GOOD.replace(old, new, 1)


MISTAKES = [
    ("", "instruction: It is missing", "Add instruction ="),
    (changed('"Do it."', '" "'), "instruction: It is empty", "Write instruction ="),
    (changed("budget_minutes", "budget_minute"), "key 'budget_minute'", "mean budget_minutes?"),
    (changed("= 5", '= "5"'), "budget_minutes: Expected a number", "budget_minutes = 15"),
    (changed("= 5", "= true"), "budget_minutes: Expected a number", "budget_minutes = 15"),
    (changed("= 5", "= nan"), "budget_minutes:", "up to 600"),
    (changed("= 5", "= 0"), "budget_minutes:", "more than 0"),
    (changed("= 0", "= 7"), "distractors:", "0 to 6"),
    (task_text(), "objects: It is empty", "Write [objects]"),
    (changed("cup =", "cupp ="), "objects: Unknown object 'cupp'", "mean cup?"),
    (changed(CUP, 'Apple = { on = "counter" }'), "objects.Apple:", "Remove the other"),
    (changed(CUP, 'cup = "counter"'), "objects.cup:", "Write a table"),
    (changed(CUP, "cup = {}"), "objects.cup:", "exactly one of: on, in"),
    (changed("in_front_of", "behind"), "objects.cup: Unknown key 'behind'", "Choose from: on"),
    (changed('"counter"', '"countr"'), "objects.apple.on: Unknown value", "mean counter?"),
    (changed('of = "apple"', 'of = "cup"'), "objects.cup.in_front_of:", "other than the cup"),
    (changed('of = "apple"', 'of = "bowl"'), "objects.cup.in_front_of:", "Add bowl to [objects]"),
    (changed(APPLE, 'apple = { near = "cup" }'), "objects.apple:", "Put one on the furniture"),
    (changed('"counter"', '"counter", at_far_end = "yes"'), "apple.at_far_end:", "true or false"),
    (changed('table"', 'table", at_far_end = true'), "plate.at_far_end:", 'needs on = "counter"'),
    (changed('on = "counter"', 'in = "drawer"'), "objects.apple:", 'put it on "counter"'),
    (
        task_text(PLATE, APPLE, CUP, 'sponge = { in_front_of = "apple" }'),
        "objects.sponge.in_front_of:",
        'Write in_front_of = "cup"',
    ),
    (
        task_text(PLATE, APPLE, CUP, 'sponge = { on = "counter", at_far_end = true }'),
        "objects.sponge: The counter has one niche",
        "Put one of them elsewhere",
    ),
    (
        task_text('cup.in = "drawer"', PLATE, APPLE.replace(" }", ", behind_open_drawer = true }")),
        "objects.cup.in:",
        "Use other furniture",
    ),
    (task_text(PLATE, APPLE, goal=CUP), "goal: Unknown object 'cup'", "Choose from: plate, apple"),
    (task_text(PLATE, APPLE, goal=APPLE), "goal: It holds at the start", "end elsewhere"),
    (
        task_text(PLATE, 'bowl.on = "counter"', goal='bowl.on = "plate"\nplate.in = "bowl"'),
        "goal.bowl:",
        "Put one on the furniture",
    ),
    (changed("blocked", "blokked"), "claims: Unknown claim", "mean blocked?"),
    (changed('["apple"]', '"apple"'), "claims.blocked:", "Write a list"),
    (changed('["apple"]', '["bowl"]'), "claims.blocked: Unknown object", "Choose from:"),
    (changed('["apple"]', '["plate"]'), "claims.blocked:", 'in_front_of = "plate"'),
    (changed("blocked", "obstructed"), "claims.obstructed:", 'claim "blocked"'),
    (GOOD + 'hidden = ["cup"]\nvisible = ["cup"]', "claims.hidden:", "Remove one"),
    (f"```toml\n{GOOD}```", "line 1", "remove '```toml'"),
    (changed('"Do it."', "“Do it.”"), "line 1", "Correct or remove 'instruction = “Do it.”'"),
    ("a = " + "[" * 5000, "Not valid TOML", "Correct or remove"),
    (GOOD.encode("utf-16"), "not UTF-8", "Save it as UTF-8"),
    ("#" * (MAX_FILE_BYTES + 1), "over 100,000 characters", "Is it a task file?"),
]


@pytest.mark.parametrize(("text", "key", "fix"), MISTAKES, ids=[key for _, key, _ in MISTAKES])
def test_a_mistake_is_refused_with_its_file_its_key_and_the_fix(tmp_path, text, key, fix):
    with pytest.raises(UsageError) as refusal:
        read(tmp_path, text)
    for part in ("mine.toml", key, fix):
        assert part in str(refusal.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"Cannot read .*absent\.toml"):
        load_task(tmp_path / "absent.toml")


def test_what_is_near_an_object_shares_only_its_furniture():
    stack = {"apple": Position("on", "plate"), "cup": Position("near", "apple")}
    task = replace(bundled("T1"), objects={"plate": Position("on", "counter"), **stack})
    assert task.supports("apple") == ["plate", "counter"]
    assert task.supports("cup") == ["counter"]
