import json
import os
import signal

import msgspec
import numpy as np
import pytest

import tampkit
from tests import kit
from tests.kit import SOLVER, WAYPOINTS, cli, lines, manifest, odd_env, program


def timeless(episodes):
    return [msgspec.structs.replace(each, policy_seconds=0) for each in episodes]


def test_instances_follow_the_papers_schedule(tmp_path):
    result = tampkit.evaluate(WAYPOINTS, program=SOLVER, episodes=7, seed=5, out=tmp_path)
    rng = np.random.default_rng(5)
    expected = [(i, int(rng.integers(0, 2**63)), [1, 2, 4][i % 3]) for i in range(7)]
    assert [(each.index, each.seed, each.count) for each in result.episodes] == expected
    assert manifest(tmp_path)["status"] == "complete"


def test_results_are_the_same_for_any_number_of_workers(tmp_path):
    folder = program(tmp_path, on_action="if np.random.rand() < 0.3: return self.space.sample()")
    one, three = (
        tampkit.evaluate(
            WAYPOINTS, program=folder, episodes=12, seed=2, workers=n, out=tmp_path / f"{n}"
        )
        for n in (1, 3)
    )
    assert timeless(one.episodes) == timeless(three.episodes)


def test_each_run_draws_and_records_a_fresh_seed(tmp_path):
    runs = [tampkit.evaluate(WAYPOINTS, program=SOLVER, episodes=1, out=tmp_path / n) for n in "ab"]
    assert runs[0].seed != runs[1].seed
    assert [manifest(each.run)["seed"] for each in runs] == [each.seed for each in runs]


def test_a_run_folder_is_never_overwritten(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(tampkit.UsageError, match="never overwritten"):
        tampkit.evaluate(WAYPOINTS, program=SOLVER, out=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes"]


def test_a_program_can_be_one_file_or_an_earlier_run(tmp_path):
    (file := tmp_path / "policy.py").write_bytes(
        b"\xef\xbb\xbf" + kit.SOLVER_SOURCE.replace("\n", "\r\n").encode()
    )
    first = tampkit.evaluate(WAYPOINTS, program=file, episodes=2, out=tmp_path / "a")
    second = tampkit.evaluate(WAYPOINTS, program=first.run, episodes=2, out=tmp_path / "b")
    assert first.results[0].solved == second.results[0].solved == 2
    assert manifest(first.run)["programs"] == manifest(second.run)["programs"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_no_process_loses_nothing_and_resumes(tmp_path, how):
    folder, run = program(tmp_path, on_reset="time.sleep(0.1)"), tmp_path / "run"
    call = ["evaluate", WAYPOINTS, "--program", folder, "--episodes", 30, "--seed", 3]
    with kit.started(*call, "--workers", 2, "--out", run) as process:
        kit.until(lambda: len(lines(run / "episodes.jsonl")) >= 3)
        with pytest.raises(tampkit.UsageError, match="Another tampkit command"):
            tampkit.resume(run)
        family = kit.descendants(process.pid)
        process.send_signal(how)
        errors = process.communicate()[1]
    assert how == signal.SIGKILL or (process.returncode == 1 and "tampkit resume" in errors)
    kit.until(lambda: not kit.alive(family), 10)
    before = lines(run / "episodes.jsonl")
    assert 3 <= len(before) < 30
    with (run / "episodes.jsonl").open("a") as file:
        file.write('{"env": "torn')

    assert json.loads(cli("resume", run, "--json").stdout)["results"][0]["solved"] == 30
    assert lines(run / "episodes.jsonl")[: len(before)] == before
    whole = tampkit.evaluate(WAYPOINTS, program=SOLVER, episodes=30, seed=3, out=tmp_path / "whole")
    assert timeless(tampkit.resume(run).episodes) == timeless(whole.episodes)


def test_a_killed_worker_is_replaced(tmp_path):
    folder, run = program(tmp_path, on_reset="time.sleep(0.1)"), tmp_path / "run"
    call = ["evaluate", WAYPOINTS, "--program", folder, "--episodes", 12, "--workers", 1]
    with kit.started(*call, "--out", run) as process:
        kit.until(lambda: lines(run / "episodes.jsonl"))
        (worker,) = (pid for pid, parent, _ in kit.processes() if parent == process.pid)
        os.kill(worker, signal.SIGKILL)
        assert "12/12" in process.communicate()[0]
    assert len(lines(run / "faults.jsonl")) == 1


def test_a_fault_of_ours_is_retried(tmp_path, monkeypatch):
    monkeypatch.setenv("CRASH_FLAG", str(flag := tmp_path / "flag"))
    flag.write_text("once")
    env = odd_env("CrashesWhileFlagged")
    result = tampkit.evaluate(env, program=SOLVER, episodes=3, out=tmp_path / "run")
    assert result.results[0].solved == 3
    assert [fault["count"] for fault in lines(result.run / "faults.jsonl")] == [2]


def test_a_fault_of_ours_that_stays_gives_no_score(tmp_path, monkeypatch):
    monkeypatch.setenv("CRASH_FLAG", str(flag := tmp_path / "flag"))
    flag.touch()
    run, env = tmp_path / "run", odd_env("CrashesWhileFlagged")
    failed = cli("evaluate", env, "--program", SOLVER, "--episodes", 3, "--out", run, "--json")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "1 of 3 episodes could not be played" in failed.stderr
    assert manifest(run)["status"] == "incomplete"

    flag.unlink()
    original = (run / "program" / "approach.py").read_bytes()
    (run / "program" / "approach.py").write_bytes(original + b"# improved\n")
    with pytest.raises(tampkit.UsageError, match="changed since it was frozen"):
        tampkit.resume(run)
    (run / "program" / "approach.py").write_bytes(original)
    assert tampkit.resume(run).results[0].solved == 3


def test_a_worker_that_leaks_is_replaced(tmp_path):
    result = tampkit.evaluate(odd_env("Leaks"), program=SOLVER, episodes=4, workers=1, out=tmp_path)
    assert result.results[0].solved == 4
    assert not (tmp_path / "faults.jsonl").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"episodes": 0}, "--episodes is 0"),
        ({"episodes": 10**9}, "1 to 100000"),
        ({"workers": 0}, "--workers is 0"),
        ({"seed": -1}, "--seed is -1"),
        ({"time_limit": float("nan")}, "--time-limit is nan"),
        ({"counts": [1, 10**6]}, "object count 1000000"),
        ({"counts": []}, r"--counts is \[\]. List"),
        ({"counts": 1}, "--counts is 1. List"),
        ({"program": "nowhere"}, "no program at"),
    ],
)
def test_a_bad_option_is_refused_before_a_folder_is_made(tmp_path, options, message):
    with pytest.raises(tampkit.UsageError, match=message):
        tampkit.evaluate("Motion2D", out=tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


def test_a_trusted_program_finds_neither_its_earlier_files_nor_our_arguments(tmp_path):
    fresh = "assert not sys.argv[1:] and not os.path.exists('cache'); open('cache', 'w').close()"
    options = {"episodes": 3, "workers": 1, "trust": True, "out": tmp_path / "run"}
    result = tampkit.evaluate(WAYPOINTS, program=kit.program(tmp_path, on_import=fresh), **options)
    assert result.results[0].solved == 3
