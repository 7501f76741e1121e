from dataclasses import replace

import numpy as np
import pytest

from tampkit.home.rearranging import position
from tampkit.home.task import Position
from tampkit.home.world import Home
from tampkit.robots.protocol import Motion
from tests.home.kit import UP, Puppet, bundled, front_of

SLANT = np.radians(50)
SEED = 4
"""One in which the puppet, which avoids nothing, is clear of the walls and the table's legs."""


def at_the_table(**more):
    """T1 with the open hand above the apple."""
    task = bundled("T1")
    home = Home(replace(task, distractors=0, objects={**task.objects, **more}), SEED)
    puppet, ahead = Puppet(home), front_of(home.instance, "dining table")
    puppet.appear(puppet.centre("apple") + 0.1 * UP, ahead, SLANT)
    return home, puppet, ahead


@pytest.fixture
def holding():
    """T1 with the apple lifted by 10 cm."""
    home, puppet, ahead = at_the_table()
    puppet.move(-0.1 * UP)
    puppet.grip(0)
    puppet.move(0.1 * UP)
    return home, puppet, ahead


def set_down(puppet, on, gap=0.002):
    instance = puppet.home.instance
    place = position(instance, puppet.home.physics.data.qpos, on)
    goal = place + UP * (0.008 + instance.items["apple"].size[2] / 2 + gap)
    shift = (goal - puppet.centre("apple")) * [1, 1, 0]
    puppet.drive(puppet.joints[:3] + shift, seconds=1)
    puppet.move(goal - puppet.centre("apple"))


def joint_of(home, furniture):
    return home.physics.data.joint(home.instance.plan.furnishings[furniture].fixture.joint)


def handle(home, name, near):
    """The middle of the bar of the handle that is nearest to a point."""
    things = [thing for thing in home.instance.scene.things if thing.name == name]
    bars = [home.physics.data.geom(thing.geoms[0]).xpos for thing in things]
    return min(bars, key=lambda bar: np.linalg.norm(bar - near)).copy()


def test_an_untouched_kitchen_stays_still():
    home = Home(bundled("T10"), 0)
    puppet = Puppet(home)
    before = [puppet.centre(name) for name in home.instance.items]
    puppet.drive(puppet.joints[:3] + np.array([0, 0, 1]), seconds=2)
    assert np.allclose([puppet.centre(name) for name in home.instance.items], before, atol=1e-3)
    assert home.outcome is None
    assert 2 < home.motion_seconds < 2.5


def test_friction_alone_holds_the_apple_through_a_carry(holding):
    home, puppet, ahead = holding
    grip, here = puppet.centre("apple") - puppet.tool, puppet.joints[:3]
    away = here - 0.7 * ahead
    puppet.drive(away, seconds=1.5)
    for yaw in (2, 0, 2, 0):
        puppet.drive(away + np.array([0, 0, yaw]), seconds=3)
    puppet.drive(here, seconds=1.5)
    assert home.physics.model.neq == 0
    assert not home.physics.data.xfrc_applied[home.instance.body("apple")].any()
    assert np.linalg.norm(puppet.centre("apple") - puppet.tool - grip) < 0.002
    assert np.linalg.norm(grip) < 0.01
    assert home.outcome is None


def test_without_friction_the_apple_is_not_lifted():
    home, puppet, _ = at_the_table()
    home.physics.model.geom_friction[home.instance.robot_geoms] = 1e-3
    height = puppet.centre("apple")[2]
    puppet.move(-0.1 * UP)
    puppet.grip(0)
    puppet.move(0.1 * UP)
    assert puppet.centre("apple")[2] < height + 0.01


def test_it_is_solved_only_once_the_apple_is_let_go(holding):
    home, puppet, _ = holding
    set_down(puppet, "plate", gap=0)
    assert home.outcome is None
    puppet.grip(0.1)
    assert home.outcome == "solved"
    puppet.grip(0)
    assert home.outcome is None


def test_it_is_not_solved_while_the_apple_rolls(holding, monkeypatch):
    home, puppet, _ = holding
    set_down(puppet, "plate")
    puppet.grip(0.1)
    puppet.move(0.1 * UP)
    assert home.outcome == "solved"
    model = home.physics.model
    home.physics.data.qvel[model.body_dofadr[home.instance.body("apple")] + 3] = 8
    with monkeypatch.context() as patch:
        patch.setattr("tampkit.home.world.SETTLING_SECONDS", (0, 0.01))
        puppet.grip(0.1)
    assert home.outcome is None
    puppet.grip(0.1)
    assert home.outcome == "solved"


def test_putting_the_apple_back_on_the_table_decides_nothing(holding):
    home, puppet, _ = holding
    puppet.move(-0.098 * UP)
    puppet.grip(0.1)
    assert home.outcome is None


def test_letting_go_above_the_plate_is_a_drop_and_ends_all_motion(holding):
    home, puppet, _ = holding
    set_down(puppet, "plate", gap=0.08)
    puppet.grip(0.1)
    assert (home.outcome, home.detail) == ("dropped", "The apple fell.")
    digest = home.digest()
    puppet.move(0.05 * UP)
    assert (home.outcome, home.digest()) == ("dropped", digest)


def test_ramming_the_table_is_damage(holding):
    home, puppet, _ = holding
    puppet.move(-0.15 * UP)
    assert home.outcome == "damaged"
    assert home.detail.startswith("The robot hit the dining table with")


def test_driving_into_the_counter_is_damage():
    home = Home(bundled("T1"), 0)
    puppet, counter = Puppet(home), home.instance.plan.furnishings["counter"].niche.place
    start = home.instance.robot.travel.copy()
    start[:3] = *counter.point(0, 1)[:2], counter.yaw - np.pi / 2
    puppet.teleport(start)
    puppet.drive([*counter.point(0, 0.5)[:2], start[2]], seconds=2)
    assert home.outcome == "damaged"
    assert home.detail.startswith("The robot hit the counter with")


def test_knocking_a_carton_over_is_damage():
    home, puppet, ahead = at_the_table(**{"milk carton": Position("on", "dining table")})
    puppet.grip(0)
    puppet.appear(puppet.centre("milk carton") + 0.07 * UP - 0.1 * ahead, ahead, np.radians(30))
    puppet.move(0.2 * ahead)
    assert (home.outcome, home.detail) == ("damaged", "The milk carton was knocked over.")


def test_a_drawer_is_pushed_shut_and_pulled_open_by_contact():
    home = Home(bundled("T5"), 0)
    puppet, ahead, drawer = (
        Puppet(home),
        front_of(home.instance, "counter"),
        joint_of(home, "counter"),
    )
    start = drawer.qpos[0]
    bar = handle(home, "drawer handle", puppet.centre("apple"))
    puppet.appear(bar - 0.1 * ahead, ahead, np.radians(20), upright=True)
    puppet.move(0.1 * ahead)
    assert drawer.qpos[0] == pytest.approx(start, abs=1e-3)
    puppet.grip(0)
    puppet.drive(puppet.joints[:3] + (start - 0.005) * ahead, seconds=3)
    assert drawer.qpos[0] < 0.02
    puppet.drive(puppet.joints[:3] - 0.3 * ahead, seconds=2)
    assert drawer.qpos[0] == pytest.approx(0.3, abs=0.03)
    assert home.outcome is None


@pytest.mark.parametrize(("opening", "angle"), [(0.0, 1.0), (0.1, 0.0)])
def test_the_refrigerator_door_follows_only_a_hand_that_holds_its_handle(opening, angle):
    home = Home(bundled("T3"), 0)
    puppet, ahead = Puppet(home), front_of(home.instance, "refrigerator")
    door = joint_of(home, "refrigerator")
    puppet.appear(handle(home, "refrigerator handle", 0) - 0.1 * ahead, ahead)
    puppet.move(0.1 * ahead)
    puppet.grip(opening)
    hinge, (x, y, yaw) = complex(*door.xanchor[:2]), puppet.joints[:3]
    turns = door.xaxis[2] * np.linspace(0.05, 1, 20)
    arc = hinge + (complex(x, y) - hinge) * np.exp(1j * turns)
    puppet.drive(*np.column_stack([arc.real, arc.imag, yaw + turns]), seconds=4)
    assert door.qpos[0] == pytest.approx(angle, abs=0.05)
    assert home.outcome is None


@pytest.mark.parametrize(
    ("row", "joint", "change", "complaint"),
    [
        (0, 0, 0.1, "base_x does not start where the robot is"),
        (1, 3, -0.1, "torso_1 passes its limit"),
        (1, 1, 2.0, "base_y is too fast"),
        (1, 1, np.nan, "must be finite"),
    ],
)
def test_a_motion_that_the_robot_could_not_make_is_refused(row, joint, change, complaint):
    home = Home(bundled("T1"), 0)
    rows = np.tile(Puppet(home).joints, (2, 1))
    rows[row, joint] += change
    with pytest.raises(ValueError, match=complaint):
        home.robot.execute(Motion(np.array([0, 1.0]), rows, np.zeros(2), np.zeros(2, bool)))
    assert home.motion_seconds == 0
