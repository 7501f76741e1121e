"""Graph as Policy, on stand-in tools: what validation refuses, and how a graph runs."""

import os
from types import SimpleNamespace

import pytest

from tampkit.guest.robot import Refused, Robot
from tests.control.test_grants import stand_in_episode

LOOK = {
    "view": {"tool": "next_view", "next": "path"},
    "path": {"tool": "base_path", "inputs": {"goal": "$view"}, "next": "drive"},
    "drive": {"tool": "move", "inputs": {"path": "$path"}, "next": "success"},
}


@pytest.fixture
def robot():
    with stand_in_episode("gap") as (episode, world):
        replies = []
        channel = SimpleNamespace(
            send=lambda request: replies.append(episode.answer(request)), receive=replies.pop
        )
        robot = Robot(channel, episode.greeting())
        vars(robot).update(world=world, episode=episode)
        yield robot


def approved(robot, start, nodes, inputs=()):
    name = robot.submit({"start": start, "nodes": nodes, "inputs": list(inputs)})["graph"]
    return robot.review(name, True, "Fine.")["graph"]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"view": {"tool": "next_veiw", "next": "path"}}, "Did you mean next_view"),
        ({"view": {"tool": "start", "next": "path"}}, "Unknown tool"),
        ({"view": {"tool": "next_view", "script": "", "next": "path"}}, "exactly one"),
        ({"view": {"tool": "next_view", "next": "paht"}}, "no node"),
        ({"view": {"tool": "recall", "next": "path"}}, "missing a required argument"),
        ({"view": {"tool": "status", "next": "path"}}, "calls stance or next_view"),
        ({"view": {"tool": "next_view", "next": "drive", "error": "path"}}, "before path has run"),
        ({"view": {"subgraph": "graph9", "next": "path"}}, "not an approved graph"),
        ({"view": {"router": "$in.x", "next": "path"}}, "not among the graph's inputs"),
        ({"drive": {"tool": "move", "inputs": {"path": "r2"}, "next": "success"}}, "must refer"),
        ({"drive": {"tool": "status", "next": "view"}}, "to success"),
        ({"spare": {"tool": "status", "next": "success"}}, "no path leads to it"),
        ({"drive": {"tool": "status", "next": "drive", "error": "drive"}}, "to an exit"),
    ],
)
def test_validation_names_what_is_wrong(robot, change, problem):
    with pytest.raises(Refused, match=problem):
        robot.submit({"start": "view", "nodes": LOOK | change})


def test_nothing_but_an_approved_graph_moves_the_robot(robot):
    path = robot.base_path(robot.next_view())["receipt"]
    for route in ("move", "step", "execute"):
        reply = robot.episode.answer({"route": route, "id": route, "path": path})
        assert "Unknown route" in reply["error"]
    name = robot.submit({"start": "view", "nodes": LOOK})["graph"]
    robot.review(name, False, "No.")
    for call in (lambda: robot.run_graph(name), robot.proceed):
        with pytest.raises(Refused):
            call()
    assert robot.world.moves == []
    robot.review(name, True, "Yes.")
    assert robot.run_graph(name)["exit"] == "success"
    assert len(robot.world.moves) == 1


def test_scripts_routers_subgraphs_and_error_edges_make_a_loop(robot):
    look = approved(robot, "view", LOOK)
    nodes = {
        "look": {"subgraph": look, "next": "count"},
        "count": {"script": "import os; result = os.read(pipe, 1).decode()",
                  "inputs": {"pipe": "$in.pipe"}, "next": "route"},
        "route": {"router": "$count.result", "cases": {"+": "look"}, "next": "fail"},
        "fail": {"script": "1 / 0", "next": "success", "error": "report"},
        "report": {"script": "result = why", "inputs": {"why": "$fail.error"}, "next": "error"},
    }  # fmt: skip
    pipe, end = os.pipe()
    os.write(end, b"++.")
    reply = robot.run_graph(approved(robot, "look", nodes, ["pipe"]), pipe=pipe)
    assert len(robot.world.moves) == 3
    assert reply["exit"] == "error"
    assert "ZeroDivisionError" in reply["output"]["result"]


def test_a_graph_that_never_ends_is_stopped(robot):
    nodes = {"spin": {"tool": "status", "next": "spin", "error": "success"}}
    with pytest.raises(Refused, match="1000 nodes"):
        robot.run_graph(approved(robot, "spin", nodes))
