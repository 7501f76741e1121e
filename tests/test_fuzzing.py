"""Any request to a gateway's routes gets a reply or a refusal, and never an error of ours."""

import contextlib
import json

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import tampkit
from tampkit import processes
from tampkit.control import methods
from tampkit.control.controller import Controller
from tampkit.envs import catalog
from tampkit.runs.folder import Run
from tampkit.sandbox.router import Router
from tampkit.synthesis import routes
from tests.kit import SOLVER, WAYPOINTS
from tests.tools.rig import Rig

WORDS = (
    *("apple", "plate", "room", "drawer 2", "wall", "", " ", "\0", "\ud800", "2", "*", "$in.a"),
    *("r1", "r2", "r3", "r9", "open", "map", "movable", "graph1", "success", "start", "nodes"),
    *("On(apple, plate)", "Holding(apple)", "On(", "not Open(*)", "look(room)", "pick(apple)"),
    *("tool", "inputs", "next", "segment", "name", "text", "assume", "pose"),
)
TEXTS = st.sampled_from(WORDS) | st.text(max_size=6)
NUMBERS = st.integers(-2, 3) | st.integers() | st.floats() | st.sampled_from([2**63, 10**400])
ARRAYS = st.lists(st.floats(), max_size=3).map(np.array)
VALUES = st.recursive(
    TEXTS | NUMBERS | ARRAYS | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)
LIKELY = TEXTS | st.lists(TEXTS, max_size=2) | st.dictionaries(TEXTS, TEXTS, max_size=2) | VALUES
fuzz = settings(
    derandomize=True, deadline=None, max_examples=400, suppress_health_check=list(HealthCheck)
)


def requests(signatures, values):
    return st.one_of(
        st.fixed_dictionaries(
            {"route": st.just(name)} | dict.fromkeys(parameters[:1], values),
            optional=dict.fromkeys(parameters[1:], values),
        )
        for name, parameters in signatures.items()
    )


class Referee:
    def standing(self):
        return {"outcome": None, "seconds_left": 1}

    def concede(self, reason):
        pass


@pytest.mark.parametrize("method", methods.METHODS)
def test_the_robots_routes(method):
    with Rig("T1", 0) as rig:
        rig.look()
        answer = methods.answerer(method, Controller(rig.home.robot, rig.tools), Referee())
        cheap = {name: takes for name, takes in methods.signatures(method).items() if takes}
        del cheap["picture"], cheap["next_view"]

        @fuzz
        @given(requests(cheap, LIKELY))
        def ask(request):
            assert len(json.dumps(answer(dict(request)))) < 20_000

        ask()


def fuzz_the_simulator(run):
    signatures = {"reset": ["seed", "object_count"], "step": ["action"], "set_state": ["state"]}
    signatures |= {"picture": ["step"], "rollout": ["frames", "animated"]}
    replies, opened = [], Run(run)
    with routes.connect(opened, catalog.lookup(WAYPOINTS), opened.path) as table:
        router = Router(table)
        router.dispatch({"route": "reset"})

        @fuzz
        @given(
            requests(
                signatures, st.integers(0, 3) | st.lists(NUMBERS, min_size=2, max_size=2) | VALUES
            )
        )
        def ask(request):
            with contextlib.suppress(tampkit.UsageError):
                replies.append(router.dispatch(dict(request)))

        ask()
    return len(replies)


def test_the_simulators_routes(tmp_path):
    tampkit.evaluate(WAYPOINTS, program=SOLVER, episodes=1, out=tmp_path)
    assert processes.call(fuzz_the_simulator, run=str(tmp_path)) > 10
