"""No figure mixes two versions of a task, or of a user's environment."""

import re

import pytest

import tampkit
from tampkit.reporting.gathering import by_env, gather
from tests import kit
from tests.reporting.made_up import run_of

ENV = "mine.py:Mine"
MINE = """
from rules import HORIZON
from examples.waypoints import Waypoints

class Mine(Waypoints):
    metadata = {"tampkit": {"counts": [1], "horizon": HORIZON}}
"""
TASK = (kit.ROOT / "examples" / "tasks" / "two_fruits.toml").read_text()


@pytest.fixture(autouse=True)
def rules(tmp_path, monkeypatch):
    """A module that the environment imports."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(kit.ROOT)
    (tmp_path / "mine.py").write_text(MINE)
    (rules := tmp_path / "rules.py").write_text("HORIZON = 300\n")
    return rules


def evaluate(env, out):
    return tampkit.evaluate(env, program=kit.SOLVER, episodes=2, seed=1, workers=1, out=out).run


def test_a_run_does_not_resume_on_an_edited_environment(rules):
    record = evaluate(ENV, "run") / "episodes.jsonl"
    record.write_text(first := record.read_text().splitlines(keepends=True)[0])
    rules.write_text("HORIZON = 1\n")
    with pytest.raises(tampkit.UsageError, match="has changed"):
        tampkit.resume("run")
    assert record.read_text() == first
    rules.write_bytes(b"HORIZON = 300\r\n")
    assert tampkit.resume("run").results[0].solved == 2


def test_an_environment_is_known_by_its_code_and_not_by_its_spelling(rules, tmp_path):
    evaluate(ENV, "a")
    evaluate(f"{tmp_path}/{ENV}", "b")
    assert tampkit.compare("a", "b").overall.instances == 2
    rules.write_text("HORIZON = 1\n")
    evaluate(ENV, "c")
    with pytest.raises(tampkit.UsageError, match=r"a has mine.py:Mine \(version"):
        tampkit.compare("a", "c")
    a, b, c = (entry.envs for entry in gather(["a", "b", "c"]))
    assert a == b != c


def test_versions_of_a_task_get_rows_of_their_own(tmp_path):
    longer = re.sub(r"budget_minutes = \d+", "budget_minutes = 59", TASK)
    for name, text in {"a": TASK, "b": f"# A comment\n{TASK}", "c": longer}.items():
        (tmp_path / "task.toml").write_text(text)
        run_of(tmp_path / name, [1], env="task.toml")
    rows = by_env(gather(["a", "b", "c"]))
    assert [len(methods[next(iter(methods))]) for methods in rows.values()] == [2, 1]
    assert all(re.fullmatch(r"task \(version \w{6}\)", name) for name in rows)


def test_a_study_keeps_namesakes_apart_and_refuses_an_edited_environment(rules, tmp_path):
    (other := tmp_path / "other").mkdir()
    (other / "mine.py").write_text(MINE.replace("[1]", "[2]"))
    (tmp_path / "study.toml").write_text(
        f'environments = ["mine:Mine", "other/{ENV}"]\nepisodes = 1\n'
        f'[methods.A]\nprogram = "{kit.SOLVER}"'
    )
    jobs = tampkit.study("study.toml").jobs
    assert [kit.lines(job.run / "episodes.jsonl")[0]["count"] for job in jobs] == [1, 2]
    assert tampkit.study("study.toml").jobs == jobs
    with pytest.raises(tampkit.UsageError, match=r"is a study.*tampkit study FILE"):
        tampkit.resume("runs/study")
    rules.write_text("HORIZON = 1\n")
    with pytest.raises(tampkit.UsageError, match="mine:Mine has been edited"):
        tampkit.study("study.toml")
