"""`evaluate --planner`, and each model against the real environment."""

import json

import pytest

import tampkit
from tampkit.evaluation.bundled import with_planner
from tests.kit import SOLVER, WAYPOINTS, cli, lines, manifest

COUNTS = {
    "Obstruction2D": 3,
    "ClutteredRetrieval2D": 10,
    "ClutteredStorage2D": 3,
    "StickButton2D": 5,
    "Transport3D": 1,
    "Packing3D": 1,
    "PddlPacking": 3,
    "PddlBlocked": 0,
    "PddlRovers": 2,
}
ONCE = {"planner": True, "episodes": 1, "seed": 4, "workers": 1}


@pytest.mark.parametrize("env", COUNTS)
def test_a_model_solves_an_instance(tmp_path, env):
    (episode,) = tampkit.evaluate(env, counts=[COUNTS[env]], out=tmp_path, **ONCE).episodes
    assert (episode.outcome, episode.detail, episode.clipped_steps) == ("solved", "", 0)
    assert "abstract plans" in episode.output


def test_with_no_plan_the_episode_ends_at_once_and_says_why(tmp_path):
    # The first target of this seed is too near a wall to reach, and the second is not.
    options = ONCE | {"seed": 34, "episodes": 2}
    lost, won = tampkit.evaluate("BaseMotion3D", out=tmp_path, **options).episodes
    assert (lost.outcome, lost.steps, won.outcome) == ("crashed", 0, "solved")
    assert lost.detail.endswith("100 rollouts. The last step to fail was drive().")


def test_a_run_is_marked_resumes_alike_replays_and_is_refused_as_a_program(tmp_path):
    run = tmp_path / "run"
    call = ["Motion2D", "--planner", "--episodes", 2, "--counts", 4, "--seed", 4, "--workers", 1]
    printed = cli("evaluate", *call, "--out", run, "--json").stdout
    assert json.loads(printed)["results"][0]["solved"] == 2
    assert manifest(run)["settings"]["planner"]

    first, second = lines(run / "episodes.jsonl")
    (run / "episodes.jsonl").write_text(json.dumps(first) + "\n")
    assert tampkit.resume(run).episodes[second["index"]].final_state == second["final_state"]
    tampkit.replay(run, npz=tmp_path / "arrays")
    assert len(list((tmp_path / "arrays").rglob("*.npz"))) == 2
    for program in (run, next(run.rglob("approach.py")).parent):
        with pytest.raises(tampkit.UsageError, match="pass --planner instead"):
            tampkit.evaluate("Motion2D", program=program, out=tmp_path / "again")


def test_a_suite_keeps_its_members_that_have_a_model():
    def members(suite):
        return [spec.name for spec in with_planner(suite, tampkit.environments(suite))]

    assert members("kinematic3d") == ["BaseMotion3D", "Transport3D", "Packing3D"]
    assert set(members("benchmark")) == {*COUNTS, "Motion2D", "BaseMotion3D"}


@pytest.mark.parametrize("env", ["Table3D", "dynamic2d", "T1", "kitchen", WAYPOINTS])
def test_without_a_model_it_is_refused_and_the_models_are_listed(tmp_path, env):
    with pytest.raises(tampkit.UsageError, match=r"no model of .* Motion2D, .* PddlRovers\."):
        tampkit.evaluate(env, planner=True, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_it_is_refused_beside_a_program(tmp_path):
    with pytest.raises(tampkit.UsageError, match="Give only one"):
        tampkit.evaluate("Motion2D", planner=True, program=SOLVER, out=tmp_path)
