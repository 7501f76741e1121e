import numpy as np
import pytest

from tampkit.home import sensors
from tampkit.home.probe import cast
from tampkit.home.world import Home
from tests.home.kit import Puppet, aimed, bundled, front_of


def looking_at_the_apple(task="T1", distance=1.0):
    home = Home(bundled(task), 0)
    puppet, configuration = Puppet(home), home.instance.robot.travel.copy()
    apple = puppet.centre("apple")
    ahead = front_of(home.instance, home.instance.task.furniture("apple"))
    configuration[:3] = *(apple - distance * ahead)[:2], np.arctan2(ahead[1], ahead[0])
    puppet.teleport(aimed(configuration, apple))
    return home


@pytest.fixture(scope="module")
def home():
    return looking_at_the_apple()


def rays(frame, pixels):
    """Each pixel's direction in the world, scaled to a depth of 1."""
    rows, columns = np.divmod(pixels, frame.depth.shape[1])
    homogeneous = np.column_stack([columns, rows, np.ones(len(pixels))])
    return homogeneous @ np.linalg.inv(frame.intrinsics).T @ frame.pose[:3, :3].T


def test_depth_is_the_truth_with_noise_that_grows_with_distance():
    home = looking_at_the_apple(distance=2.5)
    frame, physics = home.robot.capture(), home.physics
    pixels = np.random.default_rng(0).choice(np.flatnonzero(frame.depth > 0.8), 3000)
    eye = frame.pose[:3, 3].copy()
    true = np.array([cast(physics.model, physics.data, eye, ray)[0] for ray in rays(frame, pixels)])
    scores = (frame.depth.ravel()[pixels] - true) / (0.0005 + 0.001 * true**2)
    for band in (true < np.median(true), true >= np.median(true)):
        quantiles = np.quantile(scores[band], [0.16, 0.5, 0.84])
        assert quantiles == pytest.approx([-1, 0, 1], abs=0.25)


def test_each_frame_loses_its_own_pixel_in_a_hundred(home):
    first, second = (home.robot.capture().depth == 0 for _ in range(2))
    assert first.mean() == pytest.approx(0.01, abs=0.002)
    assert (first & second).mean() < 0.001


def test_a_mask_lies_on_its_thing_under_the_name_that_was_asked(home, monkeypatch):
    monkeypatch.setattr(sensors, "MISS_RATE", 0)
    frame = home.robot.capture()
    [mask] = home.segmenter.segment(frame, ["Red Apple", "apple", "unicorn"])
    depths = frame.depth.ravel()[mask.pixels]
    points = (frame.pose[:3, 3] + rays(frame, mask.pixels) * depths[:, None])[depths > 0]
    assert mask.name == "Red Apple"
    assert np.linalg.norm(points - Puppet(home).centre("apple"), axis=1).max() < 0.05
    red, green, _ = np.median(frame.colour().reshape(-1, 3)[mask.pixels], axis=0)
    assert red > 3 * green


def test_a_hidden_thing_has_no_mask():
    home = looking_at_the_apple("T7", distance=1.2)
    frames = [home.robot.capture() for _ in range(3)]
    masks = [mask for f in frames for mask in home.segmenter.segment(f, ["apple", "cracker box"])]
    assert {mask.name for mask in masks} == {"cracker box"}


def test_a_thing_under_the_visibility_threshold_has_no_mask(home, monkeypatch):
    monkeypatch.setattr(sensors, "MISS_RATE", -1)
    frame = home.robot.capture()
    [mask] = home.segmenter.segment(frame, ["apple"])
    for threshold, found in ((len(mask.pixels), 1), (len(mask.pixels) + 1, 0)):
        monkeypatch.setattr(sensors, "MIN_PIXELS", threshold)
        assert len(home.segmenter.segment(frame, ["apple"])) == found


def test_a_small_thing_is_often_missed_a_large_one_seldom_and_asking_again_does_not_help():
    home, misses = looking_at_the_apple(distance=2.8), {"apple": 0, "dining table": 0}
    for _ in range(60):
        frame = home.robot.capture()
        for name in misses:
            found = [len(home.segmenter.segment(frame, [name])) for _ in range(2)]
            assert found[0] == found[1]
            misses[name] += not found[0]
    assert misses["dining table"] <= 4
    assert 8 <= misses["apple"] <= 30
