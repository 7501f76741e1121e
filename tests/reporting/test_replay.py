import json

import imageio.v2 as imageio
import numpy as np
import pytest

import tampkit
from tests.kit import SOLVER, WAYPOINTS, lines


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    out = tmp_path_factory.mktemp("a run é")
    return tampkit.evaluate(WAYPOINTS, program=SOLVER, episodes=3, seed=0, out=out)


@pytest.mark.parametrize("name", ["a.mp4", "new/a.gif"])
def test_a_video_shows_the_episode(result, tmp_path, name):
    tampkit.replay(result.run, episode=2, video=tmp_path / name)
    frames = imageio.mimread(tmp_path / name)
    assert len(frames) > result.episodes[2].steps
    assert np.abs(frames[0][..., :3].astype(int) - frames[-1][..., :3]).max() > 100


def test_arrays_pair_each_action_with_the_observation_before_it(result, tmp_path):
    replays = tampkit.replay(result.run, npz=tmp_path / "data")
    assert [each.episode for each in replays] == result.episodes
    with np.load(replays[2].files[0]) as data:
        robot = data["observations"][:, 0, :2]
        assert np.diff(robot, axis=0) == pytest.approx(data["actions"], abs=1e-6)
        assert (data["seed"], data["solved"]) == (result.episodes[2].seed, True)


def test_a_folder_of_arrays_holds_one_run(result, tmp_path):
    other = tampkit.evaluate(WAYPOINTS, program=SOLVER, episodes=1, out=tmp_path / "other").run
    for _ in range(2):
        tampkit.replay(other, npz=tmp_path / "data")
    with pytest.raises(tampkit.UsageError, match="not of this run"):
        tampkit.replay(result.run, npz=tmp_path / "data")


def test_object_centric_columns_are_named(tmp_path):
    run = tampkit.evaluate("Motion2D", episodes=1, counts=[1], out=tmp_path / "run").run
    tampkit.replay(run, episode=0, npz=tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as data:
        x = data["observations"][:, list(data["columns"]).index("robot.x")]
        assert np.diff(x) == pytest.approx(data["actions"][:, 0], abs=1e-5)


@pytest.mark.parametrize("changed", ["actions", "outcome", "reward"])
def test_a_replay_that_ends_otherwise_is_an_error_and_replaces_no_file(tmp_path, changed):
    run = tampkit.evaluate(WAYPOINTS, program=SOLVER, episodes=1, seed=0, out=tmp_path / "run").run
    (file,), record = run.glob("actions/*/0.npy"), run / "episodes.jsonl"
    if changed == "actions":
        np.save(file, np.load(file) / 2)
    else:
        other = {changed: "horizon" if changed == "outcome" else 7.0}
        record.write_text(json.dumps(lines(record)[0] | other) + "\n")
    (video := tmp_path / "a.mp4").write_text("the earlier one")
    with pytest.raises(tampkit.TampkitError, match="did not replay"):
        tampkit.replay(run, video=video)
    assert (video.read_text(), sorted(tmp_path.iterdir())) == ("the earlier one", [video, run])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"episode": 3}, "numbered 0 to 2"),
        ({"episode": 0, "video": "a.avi"}, r"\.mp4 or \.gif"),
        ({"video": "a.mp4"}, "Give --episode"),
        ({"npz": "a.npz"}, "a folder for --npz"),
        ({"npz": __file__}, "must be a folder"),
        ({"env": "Motion2D"}, "Unknown environment"),
    ],
)
def test_a_bad_call_is_refused(result, options, message):
    with pytest.raises(tampkit.UsageError, match=message):
        tampkit.replay(result.run, **options)
