"""Episodes in the real kitchen, with real tools."""

import itertools
import json
import re
import signal

import imageio.v2 as imageio
import pytest

import tampkit
from tampkit.agents import ledger
from tampkit.control import methods
from tests import kit
from tests.kit import cli, lines
from tests.scripted_model import shell, view

PRICE, REQUEST = "100,1000", 0.2
SEED = 1

WRITE_THE_PROBLEM = """
from robot import *
robot = connect()
robot.problem(
    goal=["On(apple, plate)"],
    inventory={"apple": "movable", "plate": "receptacle"},
    hypotheses=["Both are on the dining table."],
)
"""
FIND_AND_CARRY = """
from robot import *
robot = connect()
for place in 3 * ["room", "counter", "dining table", "cup"]:
    if robot.plan()["gaps"]:
        robot.plan([f"look({place})"])
        try:
            robot.step()
        except Refused:
            pass
        continue
    try:
        while not (reply := robot.step())["outcome"] and reply["next"]:
            pass
    except Refused as refusal:
        print(refusal)
        if refusal.blockers:
            break
        robot.plan([f"look({refusal.action.rstrip(')').split('(')[1].split(', ')[-1]})"])
        robot.step()
"""


def script(code):
    return shell(f"python - <<'EOF'\n{code}\nEOF")


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_real_agent_program_finishes_t1(tmp_path, scripted_model, agent):
    steps = [
        script(WRITE_THE_PROBLEM + "print(robot.picture())"),
        view("/workspace/pictures/camera1.png"),
        script(FIND_AND_CARRY),
    ]
    # Codex hands a slow command back early; a script has to wait, as a model would.
    model = scripted_model(itertools.chain(steps, itertools.repeat(shell("sleep 5"))))
    result = tampkit.act("T1", agent=agent, price=PRICE, seed=SEED, out=tmp_path)
    (episode,) = result.episodes
    assert episode.outcome == "solved"
    assert "[image]" in model.outputs[1]
    assert "apple" in json.dumps(model.requests[0].body)
    assert result.cost_usd == pytest.approx(REQUEST * len(model.requests))
    minutes = (episode.motion_seconds + episode.idle_seconds) / 60
    assert result.results[0].tokens_per_minute[1] == pytest.approx(
        100 * len(model.requests) / minutes
    )
    assert "Both are on the dining table." in (tmp_path / "requests/T1/0.jsonl").read_text()


def test_picking_through_the_cup_is_refused_before_any_motion(tmp_path):
    run = tmp_path / "run"
    call = ["act", "T4", "--agent", "external", "--seed", SEED, "--out", run, "--json"]
    with kit.started(*call) as process:
        kit.until((run / "run.json").exists)
        tried = cli("exec", run, "--", "python", "-", input=WRITE_THE_PROBLEM + FIND_AND_CARRY)
        assert re.search(r"Refused: pick\(apple\).*In the way: cup", tried.stdout), tried
        assert json.loads(cli("finish", run, "--json").stdout) == json.loads(
            process.communicate()[0]
        )
    *_, before, refused, _ = lines(run / "requests/T4/0.jsonl")
    assert refused["reply"]["blockers"][0] == "cup"
    assert refused["motion"] == before["motion"]
    assert lines(run / "episodes.jsonl")[0]["outcome"] == "gave_up"


def test_a_kill_while_notes_are_written_loses_neither_the_episode_nor_anyones_notes(tmp_path):
    run, notes = tmp_path / "run", tmp_path / "NOTES.md"
    notes.write_text("Kept.\nWrong.\n")
    options = ["--agent", "external", "--seed", SEED, "--memory", tmp_path, "--out", run]
    with kit.started("act", "T1", *options):
        kit.until((run / "run.json").exists)
        cli("exec", run, "--", "python", "-", input=WRITE_THE_PROBLEM + FIND_AND_CARRY)
        cli("exec", run, "--", "sed", "-i", "s/Wrong/Right/", "NOTES.md")
        kit.until(lambda: any(run.glob("agents/T1/0/ended-*")))
    notes.write_text("Kept.\nWrong.\nAdded meanwhile.\n")
    assert [each.outcome for each in tampkit.resume(run).episodes] == ["solved"]
    assert notes.read_text() == "Kept.\nRight.\nAdded meanwhile.\n"


def test_a_killed_run_starts_its_episode_again_on_what_is_left(tmp_path, scripted_model):
    first = [shell("touch working; sleep 600")]
    model = scripted_model(itertools.chain(first, itertools.repeat(shell("ls"))))
    run = tmp_path / "run"
    with kit.started("act", "T1", "--price", PRICE, "--budget", 0.5, "--out", run) as process:
        kit.until((run / "workspace" / "working").exists)
        family = kit.descendants(process.pid)
        process.send_signal(signal.SIGKILL)
    kit.until(lambda: not kit.alive(family), 10)

    result = tampkit.resume(run)
    assert len(model.requests) == 3
    assert result.cost_usd == ledger.total(run / "agents/T1/0") == pytest.approx(3 * REQUEST)
    assert (result.episodes[0].outcome, result.episodes[0].detail) == (
        "gave_up",
        "The budget was spent.",
    )
    assert "HANDBOOK.md" in model.outputs[0]
    assert "working" not in model.outputs[0]


def test_the_bundled_program_solves_a_hard_task_and_the_episode_replays(tmp_path):
    result = tampkit.evaluate("T9", episodes=1, seed=SEED, out=tmp_path)
    assert result.episodes[0].outcome == "solved"
    assert tampkit.replay(tmp_path)[0].episode == result.episodes[0]


@pytest.mark.parametrize("task", ["cup_into_refrigerator", "two_fruits"])
def test_the_bundled_program_opens_a_destination_and_fills_a_bowl(tmp_path, task):
    file = kit.ROOT / "examples" / "tasks" / f"{task}.toml"
    [episode] = tampkit.evaluate(str(file), episodes=1, seed=SEED, out=tmp_path).episodes
    assert episode.outcome == "solved"


def test_waiting_uses_the_tasks_time_unless_only_motion_counts(tmp_path):
    text = tampkit.environments("T1")[0].file.read_text()
    (task := tmp_path / "brief.toml").write_text(re.sub(r"minutes = \d+", "minutes = 0.01", text))
    (program := tmp_path / "p.py").write_text(
        "import time\ndef act(robot):\n    time.sleep(1)\n    robot.status()\n    robot.status()\n"
    )
    for clock, outcome in (("all", "timeout"), ("motion", "gave_up")):
        result = tampkit.evaluate(
            str(task), program=program, episodes=1, clock=clock, out=tmp_path / clock
        )
        assert (result.episodes[0].outcome, result.episodes[0].idle_seconds >= 1) == (outcome, True)
    task.unlink()
    tampkit.replay(result.run, video=tmp_path / "still.gif")
    assert imageio.mimread(tmp_path / "still.gif")[0].std() > 10


def test_the_handbook_is_short_and_names_every_route():
    handbook = tampkit.describe("T7")
    assert len(handbook.split()) < 3000
    assert len(methods.table("tampagent")) <= 20
    assert all(f"- `{name}(" in handbook for name in methods.table("tampagent"))
    assert "cracker" not in handbook
