"""A user's own environment, and `check`."""

import pytest

import tampkit
from tests.kit import ROOT, SOLVER, WAYPOINTS, cli, manifest, odd_env, program


@pytest.mark.parametrize("env", [WAYPOINTS, "Obstruction2D", "PushPullHook2D"])
def test_sound_environments_pass(env):
    findings = tampkit.check(env)
    assert [each for each in findings if not each.ok] == []
    assert len(findings) == 7


@pytest.mark.parametrize(
    ("name", "flaw"),
    [
        ("Unseeded", "depends on seed and count alone"),
        ("Remembers", "depends on seed and count alone"),
        ("AlwaysTheSame", "varies with the seed"),
    ],
)
def test_a_flaw_is_named(name, flaw):
    checked = cli("check", odd_env(name))
    assert checked.returncode == 1
    assert [line.rpartition(": ")[2] for line in checked.stdout.split("\n") if "FAIL" in line] == [
        flaw
    ]


@pytest.mark.parametrize(
    ("env", "message"),
    [
        (odd_env("discrete"), "must be a Box"),
        (odd_env("Misspelt"), "unknown field `horizen`"),
        (odd_env("missing"), "no function or class named 'missing'"),
        ("no_such_module:make", "Cannot import no_such_module"),
        ("nowhere.py:make", "There is no file"),
        (odd_env("cut_short"), "TimeLimit that ends it after 5"),
        ("puck.py", "puck.py:FACTORY"),
        (dict, "is not a name"),
        ("builtins:dict", "no Gymnasium environment"),
    ],
)
def test_what_is_no_environment_is_refused(env, message):
    with pytest.raises(tampkit.UsageError, match=message):
        tampkit.describe(env)


def test_terminating_in_failure_is_not_a_success(tmp_path):
    result = tampkit.evaluate(odd_env("FallsOver"), program=SOLVER, episodes=1, out=tmp_path)
    assert [(each.outcome, each.steps) for each in result.episodes] == [("horizon", 1)]


def test_a_stock_gymnasium_environment_needs_no_metadata(tmp_path):
    folder = program(tmp_path, on_action="return [1.0 if state[1] >= 0 else -1.0]")
    result = tampkit.evaluate(
        odd_env("mountain_car"), program=folder, episodes=2, out=tmp_path / "r"
    )
    assert [(each.outcome, each.horizon) for each in result.episodes] == [("solved", 300)] * 2


def test_a_module_in_the_working_directory_is_found_again_from_elsewhere(tmp_path):
    call = ["evaluate", "waypoints:Waypoints", "--program", SOLVER, "--episodes", 1]
    assert cli(*call, "--out", tmp_path, cwd=ROOT / "examples").returncode == 0
    assert "as recorded" in cli("replay", tmp_path, cwd="/").stdout


def test_an_environment_is_asked_for_arrays_and_one_that_has_none_says_so(tmp_path):
    options = {"program": SOLVER, "episodes": 1, "counts": [1]}
    shy, blind = (
        tampkit.evaluate(odd_env(name), out=tmp_path / name, **options).run
        for name in ("DrawsOnRequest", "DoesNotDraw")
    )
    assert tampkit.replay(shy, video=tmp_path / "a.gif")[0].files[0].stat().st_size
    with pytest.raises(tampkit.UsageError, match=r"^The environment draws no picture"):
        tampkit.replay(blind, video=tmp_path / "b.gif")


def test_a_task_file_may_be_given_as_a_path():
    assert "apple" in tampkit.describe(ROOT / "examples" / "tasks" / "two_fruits.toml")


def test_success_that_is_only_sometimes_reported_gives_no_score(tmp_path):
    options = {"program": SOLVER, "episodes": 2, "counts": [1, 2], "out": tmp_path}
    with pytest.raises(tampkit.UsageError, match="is_success"):
        tampkit.evaluate(odd_env("SaysOnlySuccess"), **options)
    assert manifest(tmp_path)["status"] != "complete"


def test_a_time_limit_is_the_horizon_and_the_old_step_is_named():
    assert tampkit.environments(odd_env("unregistered"))[0].horizon(1) == 3000
    assert "step() returned 4 values" in tampkit.check(odd_env("OldGym"))[0].detail


@pytest.mark.parametrize("name", ["world:Waypoints", "world.py:Waypoints"])
def test_namesakes_in_two_working_directories_are_kept_apart(tmp_path, monkeypatch, name):
    source, runs = (ROOT / "examples" / "waypoints.py").read_text(), []
    for steps in (2, 3):
        (folder := tmp_path / str(steps)).mkdir()
        extra = f'Waypoints.metadata = {{"tampkit": {{"horizon": {steps}, "counts": [{steps}]}}}}'
        (folder / "world.py").write_text(f"{source}\n{extra}")
        monkeypatch.chdir(folder)
        runs.append(tampkit.evaluate(name, program=SOLVER, episodes=1, workers=1))
    assert [run.episodes[0].horizon for run in runs] == [2, 3]
    assert tampkit.replay(runs[0].run)


def test_a_file_with_a_standard_modules_name_is_refused(tmp_path):
    (tmp_path / "random.py").write_text("class Mine: pass")
    with pytest.raises(tampkit.UsageError, match="another module named random"):
        tampkit.describe(f"{tmp_path}/random.py:Mine")
