"""Faults of the machine: each ends in a clear message, and the run goes on from there."""

import itertools
import json
import os
import resource
import signal
from pathlib import Path

import pytest

import tampkit
from tampkit import processes
from tampkit.agents import ledger
from tests import kit
from tests.kit import SOLVER, SOLVER_SOURCE, WAYPOINTS, cli, lines
from tests.scripted_model import say, shell
from tests.synthesis.test_coding_agents import PRICE, REQUEST, write

EVALUATE = ("evaluate", WAYPOINTS, "--program", SOLVER)


def fill_the_disk(process, room):
    """From now on no file of the command's can grow past `room` bytes."""
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (room, room))


def stopped(process):
    """What a command said on its way out, once nothing is left of it."""
    family = kit.descendants(process.pid)
    errors = process.communicate(timeout=60)[1]
    kit.until(lambda: not kit.alive(family), 10)
    assert (process.returncode, "Traceback" in errors) == (1, False), errors
    assert "tampkit resume" in errors
    return errors


def test_a_full_disk_tears_a_line_and_loses_no_episode(tmp_path):
    with kit.started(*EVALUATE, "--episodes", 60, "--out", tmp_path) as process:
        fill_the_disk(process, 5000)
        assert "File too large" in stopped(process)
    assert not (tmp_path / "episodes.jsonl").read_text().endswith("\n")
    before = lines(tmp_path / "episodes.jsonl")
    assert [episode.index for episode in tampkit.resume(tmp_path).episodes] == list(range(60))
    assert lines(tmp_path / "episodes.jsonl")[: len(before)] == before


def test_a_run_that_had_no_room_to_begin_can_be_begun_again(tmp_path):
    with kit.started(*EVALUATE, "--episodes", 1, "--out", tmp_path) as process:
        fill_the_disk(process, 100)
        assert "File too large" in process.communicate()[1]
    assert cli(*EVALUATE, "--episodes", 1, "--out", tmp_path).returncode == 0


def test_a_full_disk_in_a_child_is_one_line():
    with pytest.raises(tampkit.TampkitError, match=r"^.Errno 28. No space left on device.$"):
        processes.call(write_to_a_full_disk)


def write_to_a_full_disk():
    Path("/dev/full").write_text("episode")


@pytest.mark.parametrize("fault", ["full disk", "Ctrl-C"])
def test_an_agents_work_and_spend_outlast(tmp_path, scripted_model, fault):
    wait = shell("touch waiting; until [ -e go ]; do sleep 0.1; done")
    model = scripted_model(
        itertools.chain([write(SOLVER_SOURCE), wait], itertools.repeat(say(".")))
    )
    call = ["synthesize", WAYPOINTS, "--price", PRICE, "--episodes", 3, "--out", tmp_path]
    with kit.started(*call, start_new_session=True) as process:
        kit.until((tmp_path / "workspace" / "waiting").exists)
        if fault == "Ctrl-C":
            os.killpg(process.pid, signal.SIGINT)  # A terminal signals the whole group.
        else:
            fill_the_disk(process, (tmp_path / "ledger.jsonl").stat().st_size + 9)
            (tmp_path / "workspace" / "go").touch()
        stopped(process)
    result = tampkit.resume(tmp_path)
    assert result.results[0].solved == 3
    assert result.cost_usd == ledger.total(tmp_path) == pytest.approx(REQUEST * len(model.requests))


@pytest.mark.parametrize("killed", [False, True])
def test_no_temporary_folder_is_left(tmp_path, killed):
    (temporary := tmp_path / "t").mkdir()
    call = [*EVALUATE, "--trust", "--episodes", 10_000 if killed else 2, "--out", tmp_path / "run"]
    with kit.started(*call, "--json", env=os.environ | {"TMPDIR": str(temporary)}) as process:
        kit.until(lambda: lines(tmp_path / "run" / "episodes.jsonl"))
        if killed:
            assert list(temporary.iterdir())
        else:
            assert json.loads(process.communicate()[0])["results"][0]["solved"] == 2
    kit.until(lambda: not list(temporary.iterdir()), 10)


def test_a_path_that_is_not_utf8_is_refused_by_name(tmp_path):
    (program := tmp_path / os.fsdecode(b"caf\xe9.py")).write_text(SOLVER_SOURCE)
    with pytest.raises(tampkit.UsageError, match=r"caf.udce9.py' cannot be recorded"):
        tampkit.evaluate(WAYPOINTS, program=program, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_of_two_commands_that_race_for_a_folder_one_wins(tmp_path):
    call = [*EVALUATE, "--episodes", 5, "--out", tmp_path / "run"]
    with kit.started(*call) as first, kit.started(*call) as second:
        assert sorted([first.wait(), second.wait()]) == [0, 2]
    assert len(lines(tmp_path / "run" / "episodes.jsonl")) == 5
    assert cli("resume", tmp_path / "run").returncode == 0
