from dataclasses import replace

import numpy as np
import pytest

from tampkit.errors import UsageError
from tampkit.home import claims
from tampkit.home.claims import check
from tampkit.home.drawing import Canvas
from tampkit.home.probe import Probe, cast
from tampkit.home.reach import find_grasp
from tampkit.home.rearranging import moved, opened, position
from tampkit.home.rooms import Unfit
from tampkit.home.sight import ENOUGH_PIXELS, views
from tampkit.home.world import Home
from tampkit.robots.engine import mujoco
from tampkit.robots.model import SOLID_GROUP
from tests.home.kit import PLATE, aimed, bundled, front_of, read, task_text, unchecked


def claiming(name, claim, thing):
    """An instance of a bundled task, with one claim in place of its own."""
    return unchecked(replace(bundled(name), claims=((claim, thing),)))


def nudged(instance, name, by):
    to = position(instance, instance.start, name) + by
    return replace(instance, start=moved(instance, instance.start, name, to))


def drawn_pixels(instance, name, configurations):
    """How much of an object the renderer shows from each configuration, with the head aimed."""
    robot, state = instance.robot, instance.start.copy()
    canvas = Canvas(instance.model, robot.image_size, SOLID_GROUP)
    canvas.pose(state)
    centre, ids = instance.centre(canvas.data, name), instance.items[name].thing.ids(instance.model)
    for configuration in configurations:
        state[robot.qpos_index] = aimed(configuration, centre)
        canvas.pose(state)
        yield np.isin(canvas.depth_and_geoms(canvas.fixed_camera(robot.camera))[1], ids).sum()


@pytest.mark.parametrize("name", [f"T{n}" for n in range(1, 11)])
def test_each_bundled_task_bears_out_its_claims(name):
    assert bundled(name).claims
    check(unchecked(bundled(name)))


@pytest.mark.parametrize("name", ["T3", "T7"])
def test_an_apple_behind_a_door_or_a_box_is_not_visible(name):
    with pytest.raises(Unfit, match=r"claims\.visible: .* apple"):
        check(claiming(name, "visible", "apple"))


def test_a_sliver_through_a_door_ajar_is_neither_visible_nor_hidden():
    for claim in ("visible", "hidden"):
        instance = claiming("T3", claim, "apple")
        door = instance.model.joint(instance.plan.furnishings["refrigerator"].fixture.joint)
        instance.start[door.qposadr] = 0.039
        with pytest.raises(Unfit, match=rf"claims\.{claim}"):
            check(instance)


def test_an_apple_behind_a_cup_is_not_hidden():
    with pytest.raises(Unfit, match=r"claims\.hidden: .* apple"):
        check(claiming("T4", "hidden", "apple"))


def test_a_box_that_stands_aside_no_longer_hides():
    instance = unchecked(bundled("T7"))
    ahead = front_of(instance, "counter")
    with pytest.raises(Unfit, match=r"claims\.hidden"):
        check(nudged(instance, "cracker box", -0.25 * ahead))


def test_a_cup_that_stands_aside_no_longer_blocks():
    instance = claiming("T4", "blocked", "apple")
    aside = np.cross([0, 0, 0.11], front_of(instance, "counter"))
    with pytest.raises(Unfit, match=r"claims\.blocked: .* in spite of the cup"):
        check(nudged(instance, "cup", aside))


@pytest.mark.parametrize("name", ["T5", "T6"])
def test_a_drawer_that_is_barely_open_does_not_block_even_if_a_cup_does(name):
    instance = claiming(name, "blocked", "apple")
    drawer = instance.model.joint(instance.plan.furnishings["counter"].fixture.joint)
    instance.start[drawer.qposadr] = 0.15
    with pytest.raises(Unfit, match=r"claims\.blocked: .* in spite of the open drawer"):
        check(instance)


def test_a_closed_door_is_not_what_blocks():
    instance = claiming("T9", "blocked", "apple")
    away = moved(instance, instance.start, "cup", instance.spots["cup"])
    with pytest.raises(Unfit, match=r"claims\.blocked: .* in spite of the cup"):
        check(replace(instance, start=away))


def test_a_sponge_does_not_obstruct_the_plate():
    task = bundled("T8")
    objects = {"sponge" if "box" in name else name: at for name, at in task.objects.items()}
    with pytest.raises(Unfit, match=r"claims\.obstructed: .* in spite of the sponge"):
        check(unchecked(replace(task, objects=objects)))


def test_what_stays_out_of_reach_with_the_blocker_gone_is_refused():
    instance = claiming("T4", "blocked", "apple")
    with pytest.raises(Unfit, match=r"claims\.blocked: The robot cannot grasp the apple even"):
        check(nudged(instance, "apple", [0, 0, 1.45]))


def test_a_goal_that_the_object_does_not_fit_is_refused(tmp_path):
    text = task_text('"cracker box".on = "counter"', goal='"cracker box".in = "refrigerator"')
    with pytest.raises(Unfit, match=r"goal\.cracker box: The robot cannot put"):
        check(unchecked(read(tmp_path, text)))


def test_a_start_that_the_object_does_not_fit_is_refused(tmp_path):
    text = task_text(PLATE, 'apple.on = "counter"', '"milk carton".in = "drawer"')
    with pytest.raises(Unfit, match=r"objects\.milk carton: .* sunk into the counter"):
        check(unchecked(read(tmp_path, text)))


def test_what_is_in_the_drawer_is_hidden_and_comes_out_with_it(tmp_path):
    text = task_text(PLATE, 'apple.in = "drawer"', claims='hidden = ["apple"]')
    instance = Home(read(tmp_path, text), 0).instance
    probe = Probe(instance)
    assert find_grasp(probe, "apple") is None
    probe.show(opened(instance, instance.start, "drawer"))
    assert find_grasp(probe, "apple") is not None


def test_a_draw_that_fails_is_drawn_again(monkeypatch):
    seen = []

    def fussy(instance):
        seen.append(instance)
        if len(seen) < 3:
            raise Unfit("Not this one.")

    monkeypatch.setattr(claims, "check", fussy)
    assert Home(bundled("T2"), 0).instance is seen[2]
    assert not np.array_equal(seen[0].plan.floor, seen[2].plan.floor)


def test_a_claim_that_never_holds_is_a_usage_error(monkeypatch):
    monkeypatch.setattr(claims, "DRAWS", 3)
    with pytest.raises(UsageError, match=r"T2: .* claims\.hidden: .* or remove the claim"):
        Home(replace(bundled("T2"), claims=(("hidden", "apple"),)), 0)


def test_a_found_grasp_is_one_in_the_real_model():
    instance = unchecked(bundled("T2"))
    robot, data = instance.robot, mujoco.MjData(instance.model)
    configuration = find_grasp(Probe(instance), "apple")
    data.qpos[:] = instance.start
    data.qpos[: robot.mj.nq] = robot.qpos(configuration, instance.items["apple"].size[0] + 0.004)
    mujoco.mj_forward(instance.model, data)
    assert (robot.lower <= configuration).all() and (configuration <= robot.upper).all()
    assert not instance.robot_geoms[data.contact.geom].any()
    miss = data.site(robot.tool_site).xpos - instance.centre(data, "apple")
    assert np.linalg.norm(miss) < robot.gripper.tip


def test_skipping_lines_through_a_box_loses_none_that_rays_would_find():
    instance = unchecked(bundled("T10"))
    probe, (low, high), rng = Probe(instance), instance.plan.floor, np.random.default_rng(0)
    starts = np.r_[instance.start[:2], 1] + rng.uniform(-0.5, 0.5, (2000, 3))
    ends = rng.uniform([*low, 0], [*high, 2.3], (2000, 3))
    reach = [cast(probe.model, probe.data, a, b - a)[0] for a, b in zip(starts, ends, strict=True)]
    clear = np.flatnonzero(np.array(reach) >= 1).tolist()
    assert 1000 < len(clear) < 1900
    assert list(probe.open_lines(starts, ends, skip=-1)) == clear


def test_the_renderer_agrees_that_a_half_hidden_apple_is_visible():
    instance = Home(bundled("T6"), 1).instance
    places = (configuration for _, configuration in views(Probe(instance), "apple"))
    assert any(pixels >= ENOUGH_PIXELS for pixels in drawn_pixels(instance, "apple", places))


def test_the_renderer_agrees_that_an_apple_behind_a_box_is_hidden():
    instance, rng = Home(bundled("T7"), 1).instance, np.random.default_rng(0)
    probe, robot, places = Probe(instance), instance.robot, []
    x, y, _ = instance.centre(probe.data, "apple")
    while len(places) < 40:
        place, yaw, distance = robot.travel.copy(), rng.uniform(0, 7), rng.uniform(0.7, 1.6)
        place[robot.base] = x - distance * np.cos(yaw), y - distance * np.sin(yaw), yaw
        place[robot.torso] = rng.uniform(robot.lower[robot.torso], robot.upper[robot.torso])
        places += [place] * probe.fits(place)
    assert not any(drawn_pixels(instance, "apple", places))
    bare = moved(instance, instance.start, "cracker box", instance.spots["cracker box"])
    assert any(drawn_pixels(replace(instance, start=bare), "apple", places))
