import numpy as np
import pytest

from tampkit.home.probe import Probe
from tampkit.home.rearranging import position
from tampkit.home.world import Home
from tests.home.kit import Puppet, bundled, unchecked


@pytest.fixture(scope="module")
def instances():
    return [unchecked(bundled("T2"), seed) for seed in range(12)]


def test_a_seed_gives_the_same_world_frames_and_motion():
    ends = []
    for seed in (2**62, 2**62, 7):
        home = Home(bundled("T2"), seed)
        puppet = Puppet(home)
        [frame] = puppet.drive(puppet.joints[:3] + 0.1)
        ends.append((home.digest(), frame.depth.tobytes(), home.instance.model.geom_pos.tobytes()))
    assert ends[0] == ends[1]
    assert all(same != other for same, other in zip(ends[0], ends[2], strict=True))


def test_looking_does_not_change_the_world():
    watched, unwatched = Home(bundled("T1"), 0), Home(bundled("T1"), 0)
    watched.robot.capture().colour()
    for puppet in (Puppet(watched), Puppet(unwatched)):
        puppet.drive(puppet.joints[:3] + 0.1)
    assert watched.digest() == unwatched.digest()


def test_seeds_differ_in_layout(instances):
    assert len({instance.plan.floor.tobytes() for instance in instances}) == len(instances)
    for furniture in ("counter", "refrigerator", "dining table"):
        places = [instance.plan.furnishings[furniture].surfaces[0].place for instance in instances]
        assert len({round(place.yaw / (np.pi / 2)) for place in places}) >= 3
        assert {place.handedness for place in places} == {1, -1}


def test_seeds_differ_in_sizes_poses_and_distractors(instances):
    for name in ("apple", "plate"):
        assert np.ptp([instance.items[name].size[0] for instance in instances]) > 0.005
        positions = [position(instance, instance.start, name) for instance in instances]
        assert (np.ptp(positions, axis=0) > [1, 1, 0.01]).all()
    extras = [frozenset(instance.items) - {"apple", "plate"} for instance in instances]
    assert len(set(extras)) > 6
    assert max(map(len, extras)) == bundled("T2").distractors


def test_the_robot_starts_anywhere_clear_facing_away_from_the_apple(instances):
    starts = np.array([instance.start[instance.robot.qpos_index] for instance in instances])
    assert (np.ptp(starts[:, :3], axis=0) > 1).all()
    for instance, start in zip(instances, starts, strict=True):
        towards = position(instance, instance.start, "apple")[:2] - start[:2]
        assert towards @ [np.cos(start[2]), np.sin(start[2])] < -0.7 * np.linalg.norm(towards)
        assert Probe(instance).fits(start)
