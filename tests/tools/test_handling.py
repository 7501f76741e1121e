"""Each kind of action, from the sensors alone, and what its refusals say."""

import numpy as np
import pytest

from tampkit.tools.protocol import Unsatisfied
from tests.tools.rig import Rig

ONE_THING = """
instruction = "Move it."
budget_minutes = 10
distractors = 0
objects = {{ "{0}" = {{ on = "dining table" }} }}
goal = {{ "{0}" = {{ on = "counter" }} }}
"""


@pytest.fixture
def alone(tmp_path):
    def build(name):
        (task := tmp_path / "task.toml").write_text(ONE_THING.format(name))
        return Rig(task, 0)

    return build


@pytest.mark.parametrize("name", ["sponge", "bowl"])
def test_a_thing_is_measured_picked_and_placed(alone, name):
    with alone(name) as rig:
        sighting = rig.go_to(name)
        assert sighting.shape.centre == pytest.approx(rig.centre(name), abs=0.01)
        rig.carry_out(rig.tools.grasps(sighting))
        assert rig.tools.holds("Holding", name)
        counter = rig.go_to("counter")
        rig.carry_out(rig.tools.placements(rig.tools.grasps(rig.tools.recall(name)), counter))
        assert (rig.tools.holds("On", name, "counter"), rig.home.outcome) == (True, "solved")


@pytest.mark.parametrize("name", ["tea box", "bowl"])
def test_a_push_moves_a_thing_as_far_as_it_said(alone, name):
    with alone(name) as rig:
        reach = rig.tools.ik(rig.tools.pushes(rig.go_to(name)))
        course, before = rig.tools.arm_path(reach), rig.centre(name)
        assert rig.tools.holds("Moved", name) is False
        rig.follow(course)
        assert (rig.centre(name) - before)[:2] == pytest.approx(course.summary()["by"], abs=0.03)
        assert rig.tools.holds("Moved", name)


def test_a_door_opens_and_closes_by_its_handle():
    door = "refrigerator door"
    with Rig("T3", 0) as rig:
        handle = rig.tools.handle(rig.go_to(door), "open")
        joint = rig.home.instance.plan.furnishings["refrigerator"].fixture.joint
        assert handle.hinge[:2] == pytest.approx(
            rig.home.physics.data.joint(joint).xanchor[:2], abs=0.01
        )
        rig.carry_out(handle)
        assert (rig.tools.holds("Open", door), rig.travel("refrigerator") > 1.3) == (True, True)
        with pytest.raises(Unsatisfied, match="open already"):
            rig.tools.handle(rig.tools.segment(door), "open")
        rig.carry_out(rig.tools.handle(rig.go_to(door), "closed"))
        assert (rig.tools.holds("Closed", door), rig.travel("refrigerator") < 0.05) == (True, True)


def test_an_open_drawer_is_named_as_what_keeps_the_arm_away_and_can_be_shut():
    with Rig("T5", 0) as rig:
        with pytest.raises(Unsatisfied) as refusal:
            rig.tools.ik(rig.tools.grasps(rig.go_to("apple")))
        assert refusal.value.blockers[0] == "drawer"
        rig.carry_out(rig.tools.handle(rig.go_to("drawer"), "closed"))
        assert (rig.tools.holds("Closed", "drawer"), rig.travel("counter") < 0.03) == (True, True)
        assert rig.tools.ik(rig.tools.grasps(rig.go_to("apple"))).solutions


def test_what_has_not_been_seen_is_a_gap_and_a_synonym_is_the_same_thing():
    with Rig("T3", 0) as rig:
        seen = rig.go_to("refrigerator")
        with pytest.raises(Unsatisfied, match="No apple has been seen") as refusal:
            rig.tools.recall("apple")
        assert refusal.value.unseen
        assert rig.tools.segment("Fridge").name == seen.name
        assert rig.tools.segment("fridge door").name == "refrigerator door"
        assert "counter 2" not in rig.tools.seen()
        assert np.ptp(rig.tools.picture("map")) > 200
