"""The house, and instructions from the command line."""

import math
import tomllib

import numpy as np
import pytest

import tampkit
from tampkit.home.claims import checked_instance
from tampkit.home.probe import Probe
from tampkit.home.rewording import reworded
from tampkit.home.task import BUNDLED, load_task, task_of
from tampkit.robots.catalog import robot_model
from tests.kit import lines


def drawn(task, seed):
    return checked_instance(
        load_task(BUNDLED / f"{task}.toml"), robot_model(), np.random.default_rng(seed)
    )


def room_of(instance, point):
    (number,) = (
        n
        for n, (low, high) in enumerate(instance.plan.rooms)
        if (low < point[:2]).all() and (point[:2] < high).all()
    )
    return number


@pytest.mark.parametrize("seed", range(5))
def test_rooms_lie_apart_and_the_robot_starts_two_from_the_sponge(seed):
    instance = drawn("T12", seed)
    probe = Probe(instance)
    probe.show(instance.start)
    assert room_of(instance, instance.start) == 0
    assert room_of(instance, instance.centre(probe.data, "sponge")) == 2
    assert room_of(instance, instance.plan.furnishings["trash bin"].hollow.place.point(0, 0)) > 0


@pytest.mark.parametrize("seed", range(12))
def test_the_chair_leaves_no_way_through_the_doorway(seed):
    def ways_through(instance):
        probe, way = Probe(instance), instance.plan.doorway
        probe.show(instance.start)
        return sum(
            all(
                probe.fits(np.r_[way.point(x, y)[:2], way.yaw + turn, instance.robot.travel[3:]])
                for y in (-0.2, 0, 0.2)
            )
            for x in np.linspace(-0.6, 0.6, 25)
            for turn in np.arange(4) * math.pi / 2
        )

    assert ways_through(drawn("T11", seed)) > 0
    assert ways_through(drawn("T13", seed)) == 0


@pytest.mark.parametrize(
    ("task", "step"), [("T12", "place(sponge, trash bin)"), ("T13", "push(chair")]
)
def test_the_bundled_program_finds_its_way_through_the_house(tmp_path, task, step):
    result = tampkit.evaluate(task, episodes=1, seed=1, clock="motion", out=tmp_path)
    assert result.episodes[0].outcome == "solved"
    done = (
        line["reply"].get("done", "") for line in lines(tmp_path / "requests" / task / "0.jsonl")
    )
    assert any(each.startswith(step) for each in done)


def test_a_kitchen_has_no_coffee_table():
    table = tomllib.loads((BUNDLED / "T11.toml").read_text()) | {"home": "kitchen"}
    with pytest.raises(tampkit.UsageError, match=r'objects.bowl.on.*home = "house"'):
        task_of("mine", table)


def test_an_instruction_and_its_goal_can_be_given_on_the_command_line(tmp_path):
    asked = {"instruction": "Take the apple to the counter.", "goal": "The Apple on the counter."}
    result = tampkit.evaluate("T1", episodes=1, seed=1, out=tmp_path, **asked)
    assert result.episodes[0].outcome == "solved"
    assert lines(tmp_path / "requests/T1/0.jsonl")[-1]["reply"]["done"] == "place(apple, counter)"


def test_an_instruction_alone_must_ask_for_the_tasks_goal():
    said = 'Fruit goes on the "dish".\n[goal]'
    assert tomllib.loads(reworded(BUNDLED / "T1.toml", said, None).decode())["instruction"] == said
    for instruction, goal, advice in [
        ("Put the apple in the fridge.", None, "--goal"),
        ("Tidy up.", "apple", "--goal has 'apple'"),
        ("Tidy up.", "apple in refrigrator", "Did you mean refrigerator"),
        (None, "apple on counter", "needs an --instruction"),
    ]:
        with pytest.raises(tampkit.UsageError, match=advice):
            reworded(BUNDLED / "T1.toml", instruction, goal)
