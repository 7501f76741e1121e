"""The robot moves only under a single-use grant for the exact motion that was certified.

The routes, the planner and the episode are the real ones. The tools and the robot are stand-ins
that remember where each motion came from, so that thousands of orders can be tried.
"""

import contextlib
import itertools
import tempfile
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from tampkit import TampkitError
from tampkit.control import episode, methods
from tampkit.envs.catalog import find
from tampkit.robots.protocol import Motion
from tampkit.runs.records import Instance
from tampkit.tools.protocol import Unsatisfied

TOOLS = [
    *("segment", "recall", "next_view", "stance", "base_path", "grasps"),
    *("placements", "handle", "pushes", "ik", "arm_path"),
]
PROBLEM = {
    "goal": ["On(apple, plate)"],
    "inventory": {"apple": "movable", "cup": "movable", "plate": "receptacle", "table": "surface"},
}


@dataclass
class Found:
    history: list
    """Each tool call that led here: its name, its words, and the motions made before it."""
    motion: Motion

    def summary(self):
        return {}


class World:
    """The home, its robot and its tools in one."""

    outcome, motion_seconds, segmenter, model = None, 0.0, None, None

    def __init__(self):
        self.robot, self.moves, self.found = self, [], {}
        self.blocked, self.unobserved, self.effects_hold = set(), set(), True

    def __getattr__(self, tool):
        assert tool in TOOLS

        def run(**inputs):
            history = [call for v in inputs.values() for call in getattr(v, "history", [])]
            history.append((tool, inputs.get("name"), len(self.moves)))
            if inputs.get("name") in self.unobserved:
                raise Unsatisfied("Not seen.", unseen=True)
            if (tool, history[0][1]) in self.blocked:
                raise Unsatisfied("No room.", blockers=["cup"])
            found = Found(history, Motion.from_table(np.full((2, 4), float(len(self.found)))))
            self.found[found.motion] = found
            return found

        return run

    def execute(self, motion):
        self.moves.append(motion)
        return []

    def absorb(self, course, frames):
        pass

    def holds(self, *atom):
        return self.effects_hold

    def seen(self):
        return []

    glimpsed = seen


@contextlib.contextmanager
def stand_in_episode(method):
    world, settings = (
        World(),
        SimpleNamespace(clock="motion", robot="rby1", method=method, segmenter=None),
    )
    run = SimpleNamespace(
        manifest=SimpleNamespace(settings=settings), task_file=lambda env: find(env).file
    )
    with tempfile.TemporaryDirectory() as folder:
        with mock.patch.multiple(episode, Home=lambda *_: world, Toolkit=lambda *_: world):
            played = episode.HomeEpisode(run, Instance("T1", 0, 0, 1), Path(folder, "log"))
        with played._log:
            yield played, world


class Session:
    def __init__(self):
        self.stack, self.ids = contextlib.ExitStack(), map(str, itertools.count())
        self.episode, self.world = self.stack.enter_context(stand_in_episode("tampagent"))
        self.ask("problem", **PROBLEM)

    def ask(self, route, **arguments):
        return self.episode.answer({"route": route, "id": next(self.ids), **arguments})

    def up_to_the_pick(self):
        self.ask("plan")
        assert [self.ask("step")["done"] for _ in range(2)] == ["detect(apple)", "move(apple)"]
        self.world.moves.clear()

    def close(self):
        self.stack.close()


junk = st.none() | st.integers() | st.text(max_size=5) | st.lists(st.text(max_size=2), max_size=2)
names = st.sampled_from(["apple", "cup", "plate", "room"])
recent = st.integers(0, 6)


class AnyOrder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.session = Session()
        self.world = self.session.world
        self.tokens = {"receipt": ["r0"], "certificate": ["c0"], "grant": ["g0"]}
        self.valid, self.sent = {}, []
        self.ask("plan", steps=["look(room)", "pick(cup)"])

    def teardown(self):
        self.session.close()

    def token(self, kind, back):
        return self.tokens[kind][max(0, len(self.tokens[kind]) - 1 - back)]

    def ask(self, route, **arguments):
        request = {"route": route, "id": next(self.session.ids), **arguments}
        before = len(self.world.moves)
        reply = self.session.episode.answer(dict(request))
        moved = len(self.world.moves) - before
        granted = route == "execute" and str(arguments.get("grant")) in self.valid
        assert moved <= ("error" not in reply and (granted or route == "step"))
        if moved:
            self.check_motion(reply["done"], before)
        if "done" in reply:
            self.sent.append((request, reply))
        if "error" not in reply and route in ("step", "execute", "plan", "problem"):
            self.valid.clear()
        for kind, tokens in self.tokens.items():
            tokens += [reply[kind]] if kind in reply else []
        if "grant" in reply:
            self.valid[reply["grant"]] = True
        return reply

    def check_motion(self, action, moves_before):
        """It came from a path tool, for this action's thing, with nothing stale on the way."""
        history = self.world.found[self.world.moves[-1]].history
        assert history[-1][0] == ("base_path" if action[:4] in ("look", "move") else "arm_path")
        assert action.partition("(")[2].startswith(history[0][1])
        assert {moves for _, _, moves in history} == {moves_before}

    @rule(tool=st.sampled_from(TOOLS), name=names, first=recent, second=recent)
    def call_a_tool(self, tool, name, first, second):
        values = {"name": name, "to": "open", "support": self.token("receipt", second)}
        parameters = methods.signatures("tampagent")[tool]
        self.ask(tool, **{p: values.get(p, self.token("receipt", first)) for p in parameters})

    @rule(name=names)
    def plan_a_drive(self, name):
        self.ask("base_path", goal=self.ask("next_view", name=name)["receipt"])

    @rule(st_bindings=st.dictionaries(st.sampled_from(["pose", "goal", "grasp", "path"]), recent))
    def certify(self, st_bindings):
        bindings = {name: self.token("receipt", back) for name, back in st_bindings.items()}
        self.ask("certify", bindings=bindings)

    @rule()
    def get_a_grant(self):
        self.ask("grant", certificate=self.ask("certify").get("certificate"))

    @rule(back=recent)
    def grant(self, back):
        self.ask("grant", certificate=self.token("certificate", back))

    @rule(kind=st.sampled_from(["grant", "grant", "certificate", "receipt"]), back=recent)
    def execute(self, kind, back):
        self.ask("execute", grant=self.token(kind, back // 2))

    @rule(number=st.integers(0, 30))
    def forge(self, number):
        self.ask("execute", grant=f"g{number}")

    @rule(effects_hold=st.booleans())
    def step(self, effects_hold):
        self.world.effects_hold = effects_hold
        self.ask("step")

    @rule(steps=st.lists(st.sampled_from(["look(room)", "look(cup)", "pick(cup)"]), max_size=2))
    def plan(self, steps):
        self.ask("plan", steps=steps)

    @rule(
        route=st.sampled_from(sorted({*methods.table("tampagent")} - {"give_up", "picture"})),
        value=junk,
    )
    def send_nonsense(self, route, value):
        self.ask(
            route, **dict.fromkeys(methods.signatures("tampagent")[route][:1] or ["extra"], value)
        )

    @rule(back=recent)
    def repeat_a_request(self, back):
        if self.sent:
            request, reply = self.sent[-1 - back % len(self.sent)]
            before = len(self.world.moves)
            assert self.session.episode.answer(dict(request)) == reply
            assert len(self.world.moves) == before

    @invariant()
    def no_motion_is_made_twice(self):
        assert len(set(self.world.moves)) == len(self.world.moves)


TestAnyOrder = AnyOrder.TestCase
TestAnyOrder.settings = settings(
    derandomize=True, deadline=None, max_examples=100, stateful_step_count=50, database=None
)


@pytest.fixture
def session():
    with contextlib.closing(Session()) as made:
        yield made


def test_a_stale_receipt_certifies_nothing(session):
    session.ask("plan", steps=["look(room)", "look(room)"])
    bindings = session.ask("certify")["bindings"]
    session.ask("step")
    assert "stale" in session.ask("certify", bindings=bindings)["error"]


def test_a_path_for_another_thing_certifies_nothing(session):
    session.ask("plan", steps=["look(room)"])
    goal = session.ask("next_view", name="cup")["receipt"]
    path = session.ask("base_path", goal=goal)["receipt"]
    for bindings in ({"path": path}, {"goal": goal, "path": path}):
        assert "must come from" in session.ask("certify", bindings=bindings)["error"]


def test_a_motion_that_changed_after_its_certificate_is_not_made(session):
    session.ask("plan", steps=["look(room)"])
    grant = session.ask("grant", certificate=session.ask("certify")["certificate"])["grant"]
    list(session.world.found)[-1].joints[-1] += 1
    with pytest.raises(TampkitError, match="changed since it was certified"):
        session.ask("execute", grant=grant)
    assert session.world.moves == []


def test_a_pick_is_refused_if_its_grasp_allows_no_placement(session):
    session.up_to_the_pick()
    session.world.blocked.add(("placements", "apple"))
    refusal = session.ask("step")
    assert (refusal["constraint"], refusal["blockers"]) == ("Placeable", ("cup",))
    assert "is a refusal" in session.ask("ik", target=refusal["receipt"])["error"]
    assert session.world.moves == []

    assert (
        "does not show"
        in session.ask("problem", facts={"Blocks(table, plate)": refusal["receipt"]})["error"]
    )
    session.ask("problem", facts={"Blocks(cup, plate)": refusal["receipt"]})
    assert session.ask("plan")["plan"][2:4] == ["pick(cup)", "detect(table)"]


def test_a_destination_that_nobody_has_seen_is_a_gap_and_the_pick_goes_ahead(session):
    session.up_to_the_pick()
    session.world.unobserved.add("plate")
    assert session.ask("certify")["deferred"] == ("Known", "Placeable")
    assert session.ask("step")["done"] == "pick(apple)"
    assert session.ask("step")["error"].startswith("Epistemic gap: detect(plate)")


def test_an_effect_that_the_sensors_deny_is_not_believed(session):
    session.up_to_the_pick()
    session.world.effects_hold = False
    assert session.ask("step")["confirmed"] is False
    status = session.ask("status")
    assert (status["facts"], status["plan"]) == (["Located(apple)"], [])


def test_the_clock_counts_motion_against_the_tasks_budget(session):
    session.world.motion_seconds = 15 * 60 + 1
    assert session.ask("status")["outcome"] == "timeout"
