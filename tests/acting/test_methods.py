"""The baselines, memory and synthesis in the real kitchen, with real agent programs."""

import itertools
import json

import pytest

import tampkit
from tests.acting.test_act import FIND_AND_CARRY, PRICE, REQUEST, SEED, WRITE_THE_PROBLEM, script
from tests.kit import lines, manifest
from tests.scripted_model import delegate, say, shell

CONNECT = "from robot import *\nrobot = connect()\n"
POLICY = """
def look(name):
    robot.move(robot.base_path(robot.next_view(name)))
def persist(name, target):
    for _ in range(4):
        try:
            robot.move(robot.base_path(robot.stance(robot.recall(name))))
            return robot.move(robot.arm_path(robot.ik(target())))
        except Refused:
            look(name if name in robot.status()["seen"] else "room")
persist("apple", lambda: robot.grasps(robot.segment("apple")))
assert robot.holds("Holding(apple)")["answer"]
held = lambda: robot.grasps(robot.recall("apple"))
persist("plate", lambda: robot.placements(held(), robot.recall("plate")))
"""
LOOK = """
print(robot.submit({"inputs": ["thing"], "start": "view", "nodes": {
    "view": {"tool": "next_view", "inputs": {"name": "$in.thing"}, "next": "path"},
    "path": {"tool": "base_path", "inputs": {"goal": "$view"}, "next": "drive"},
    "drive": {"tool": "move", "inputs": {"path": "$path"}, "next": "success"}}}))
"""
REVIEW = "robot.review('graph1', True, 'It only looks.')"


def act(tmp_path, **options):
    return tampkit.act("T1", price=PRICE, seed=SEED, out=tmp_path / "run", **options)


def test_code_as_policies_solves_t1_without_the_planner(tmp_path, scripted_model):
    model = scripted_model(
        itertools.chain([script(CONNECT + POLICY)], itertools.repeat(shell("sleep 5")))
    )
    result = act(tmp_path, agent="codex", method="cap")
    assert result.episodes[0].outcome == "solved"
    assert "certify(" not in json.dumps(model.requests[0].body)
    page = tampkit.report(result.run, out=tmp_path / "report", videos=0).parent / "runs/0-T1-0.html"
    assert "segment &gt; grasps &gt; ik &gt; arm_path (apple)" in page.read_text()


def test_helpers_author_and_review_a_graph_before_it_moves_the_robot(tmp_path, scripted_model):
    run_it = script(CONNECT + "print(robot.run_graph('graph1', thing='room'))")
    model = scripted_model(
        [
            *(delegate("Author a graph that looks."), script(CONNECT + LOOK), say("graph1")),
            run_it,
            *(delegate("Review graph1."), script(CONNECT + REVIEW), say("Approved.")),
            run_it,
            script(CONNECT + "robot.give_up('That will do.')"),
        ]
    )
    (episode,) = act(tmp_path, method="gap").episodes
    assert (episode.steps, episode.detail) == (1, "That will do.")
    assert "Review graph1." in json.dumps(model.requests[5].body["messages"][0]), "a new agent"
    assert "is not approved" in "".join(model.outputs)
    assert "'exit': 'success'" in model.outputs[-1]
    assert episode.cost_usd == pytest.approx(REQUEST * len(model.requests))


def test_notes_carry_over_until_the_task_is_solved(tmp_path, scripted_model):
    (notes := tmp_path / "my notes").mkdir()
    (notes / "NOTES.md").write_text("Begin.\n")
    (notes / "private.txt").write_text("not for the agent")
    model = scripted_model(
        [
            script(CONNECT + "robot.give_up('Too hard.')\nrobot.status()"),
            *(
                shell("ls; cat NOTES.md; echo 'Try the table.' >> NOTES.md; touch left"),
                say("Noted."),
            ),
            *(
                shell("ls; cat NOTES.md"),
                script(WRITE_THE_PROBLEM + FIND_AND_CARRY + "robot.status()"),
            ),
            *(
                shell("rm NOTES.md; ln -s ../../../../../my\\ notes/private.txt NOTES.md"),
                say("Done."),
            ),
        ]
    )
    result = act(tmp_path, memory=notes, until_solved=3)
    assert [(each.outcome, each.tries) for each in result.episodes] == [("solved", 2)]
    assert "gave_up. Too hard." in json.dumps(model.requests[1].body)
    assert "private" not in model.outputs[1]
    assert model.outputs[2].split("\n")[-2:] == ["Begin.", "Try the table."]
    assert "left" not in model.outputs[2]
    assert (notes / "NOTES.md").read_text() == "Begin.\nTry the table.\n"
    assert result.cost_usd == pytest.approx(REQUEST * len(model.requests))
    (first,) = lines(result.run / "agents/T1/0/tries.jsonl")
    assert (first["seed"], first["output_tokens"]) == (result.episodes[0].seed, 300)
    page = tampkit.report(result.run, out=tmp_path / "report", videos=0).parent / "runs/0.html"
    assert '<td>1</td><td class="text">gave_up</td>' in page.read_text()


def test_an_agent_writes_a_program_for_the_home(tmp_path, scripted_model):
    lines_of = (WRITE_THE_PROBLEM + FIND_AND_CARRY).replace("Refused", "robot.Refused").splitlines()
    body = (f"    {line}" for line in lines_of if "import" not in line and "connect" not in line)
    source = "\n".join(["def act(robot):", *body])
    model = scripted_model(
        [
            script("from client import *\nprint(connect('t1', seed=77).status()['instruction'])"),
            shell(
                "echo 'def act(robot): robot.plan()' > approach.py;"
                "python try_program.py --episodes 1"
            ),
            shell(f"cat > approach.py <<'EOF'\n{source}\nEOF\ngit add -A; git commit -qm Carry"),
        ]
    )
    options = {"price": PRICE, "budget": 3.5 * REQUEST, "episodes": 1, "seed": SEED}
    result = tampkit.synthesize("T1", out=tmp_path / "run", **options)
    assert "Place the apple" in model.outputs[0]
    assert "T1, seed 0: crashed" in model.outputs[1]
    assert "There is no goal yet" in model.outputs[1]
    assert result.episodes[0].outcome == "solved"
    assert [each["seed"] for each in lines(result.run / "seeds.jsonl")] == [77, 0]
    assert list(manifest(result.run)["programs"]) == ["T1"]
    assert [each.solved for each in tampkit.revisions(result.run)] == [1]
