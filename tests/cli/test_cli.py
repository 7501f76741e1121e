import json
import shlex
import subprocess
import sys

import pytest

import tampkit
from tampkit.cli.options import parse_counts
from tests.kit import SOLVER, WAYPOINTS, cli, lines, program


def test_json_is_one_object_with_the_documented_keys(tmp_path):
    done = cli("evaluate", WAYPOINTS, "--program", SOLVER, "--episodes", 4, "--json", cwd=tmp_path)
    printed = json.loads(done.stdout)
    (summary,) = printed.pop("results")
    (run,) = (tmp_path / "runs").iterdir()
    assert printed == {"run": str(run)}
    seconds = [each["policy_seconds"] for each in lines(run / "episodes.jsonl")]
    assert summary == {
        "env": WAYPOINTS,
        "episodes": 4,
        "solved": 4,
        "success": 1.0,
        "interval": [pytest.approx(0.510, abs=1e-3), 1.0],
        "policy_seconds": pytest.approx(sum(seconds) / 4),
    }
    assert "4 of 4 episodes" in done.stderr


def test_a_failure_shows_its_seed_traceback_and_a_replay_command_that_works(tmp_path):
    code = "if info['object_count'] == 2: raise ValueError('[bold]\\x1b[2J')"
    call = ["--program", program(tmp_path, on_reset=code), "--episodes", 3, "--out", "my run"]
    done = cli("evaluate", WAYPOINTS, *call, cwd=tmp_path)
    (failed,) = (e for e in lines(tmp_path / "my run/episodes.jsonl") if e["outcome"] != "solved")
    assert done.returncode == 0
    assert f"seed {failed['seed']}" in done.stdout
    assert 'File "approach.py", line' in done.stdout
    assert "ValueError: [bold]\\x1b[2J" in done.stdout
    assert "\x1b" not in done.stdout
    assert "1 crashed" in done.stdout
    command = shlex.split(done.stdout.partition("Replay: ")[2].splitlines()[0])
    assert cli(*command[1:], cwd=tmp_path).returncode == 0
    assert (tmp_path / "failure.mp4").stat().st_size


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("evaluate Obstructon2D", "Did you mean Obstruction2D?"),
        ("evaluate Motion2D --counts 1,x", "--counts has 'x'"),
        ("evaluate ClutteredStorage2D --counts 2", "object count 2"),
        ("evaluate Motion2D --episode 2", "No such option"),
        ("synthesize Motion2D --agent clod", "Unknown agent 'clod'"),
        ("synthesize Motion2D --agent claude", "ANTHROPIC_API_KEY"),
        ("synthesize kinematic2d --agent external", "suite"),
        ("resume .", "not a run folder"),
    ],
)
def test_a_bad_call_exits_2_and_leaves_nothing(tmp_path, call, message):
    done = cli(*call.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("text", ["1,2,3", "1, 2, 3,", "1 2 3", "1-3", "1,2-3"])
def test_counts_are_read_as_people_type_them(text):
    assert parse_counts(text) == [1, 2, 3]


@pytest.mark.parametrize("call", ["--help", "list"])
def test_help_and_list_import_nothing_heavy(call):
    command = [sys.executable, "-X", "importtime", "-m", "tampkit", call]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert imported.isdisjoint({"numpy", "kinder", "rich.console", "aiohttp"})


def test_describe_gives_the_horizon_rule_and_the_features():
    text = cli("describe", "obstruction2d").stdout
    assert "300 + 150 n steps" in text
    assert "arm_joint" in text


def test_doctor_finds_this_machine_ready_but_for_keys():
    done = cli("doctor")
    assert done.returncode == 0
    assert "ok    dynamic3d: resets and draws" in done.stdout
    assert "OPENAI_API_KEY" in done.stdout


def test_every_public_name_resolves():
    assert all(callable(getattr(tampkit, name)) for name in tampkit.__all__)
