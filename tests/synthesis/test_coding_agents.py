"""The real Claude Code and Codex, from the extras, driven by a scripted model."""

import itertools
import json
import signal
import subprocess

import pytest

import tampkit
from tampkit.agents import ledger
from tests import kit
from tests.kit import SOLVER_SOURCE, WAYPOINTS, lines, manifest
from tests.scripted_model import KEY, say, shell, view

both = pytest.mark.parametrize("agent", ["claude", "codex"])
PRICE = "100,1000"
REQUEST = 0.2
"""Dollars for a scripted reply's 1,000 tokens in and 100 out, at that price."""

STRAIGHT = """
import numpy as np
class GeneratedApproach:
    def __init__(self, action_space, observation_space, primitives):
        self.high = action_space.high[:2]
    def reset(self, state, info):
        self.robot, self.goal = map(state.get_object_from_name, ["robot", "target_region"])
    def get_action(self, state):
        gap = [state.get(self.goal, a) + state.get(self.goal, b) / 2 - state.get(self.robot, a)
               for a, b in [("x", "width"), ("y", "height")]]
        return [*np.clip(gap, -self.high, self.high), 0, 0, 0]
"""
PROBE = """python - <<'EOF'
from client import make_env
env = make_env()
before, info = env.reset(seed=11, options={"object_count": 0})
after = env.step([0.01, 0, 0, 0, 0])[0]
robot = before.get_object_from_name("robot")
print("moved", round(float(after.get(robot, "x") - before.get(robot, "x")), 3))
env.save_picture("pictures/probe.png")
EOF"""


def write(source, message="A program"):
    return shell(
        f"cat > approach.py <<'EOF'\n{source}\nEOF\ngit add -A; git commit -qm '{message}'"
    )


def synthesize(tmp_path, agent="claude", **options):
    return tampkit.synthesize(
        WAYPOINTS, agent=agent, price=PRICE, episodes=3, out=tmp_path / "run", **options
    )


@both
def test_an_agent_probes_writes_commits_and_is_scored(tmp_path, scripted_model, agent):
    model = scripted_model(
        [
            shell(PROBE),
            view("/workspace/pictures/probe.png"),
            write(STRAIGHT, "Drive straight"),
            shell("python try_program.py --episodes 2 --counts 0"),
            shell("env; cat /proc/*/environ /proc/*/cmdline | tr '\\0' ' '"),
        ]
    )
    run = tmp_path / "run"
    options = [
        "--episodes",
        4,
        "--counts",
        0,
        "--seed",
        1,
        "--budget",
        6 * REQUEST - 0.01,
        "--price",
        PRICE,
    ]
    done = kit.cli("synthesize", "Motion2D", "--agent", agent, *options, "--out", run, "--json")
    printed = json.loads(done.stdout)
    assert printed["results"][0]["solved"] == 4
    assert printed["cost_usd"] == pytest.approx(6 * REQUEST)
    probed, picture, _, tried, variables = model.outputs
    assert "moved 0.01" in probed
    assert "[image]" in picture
    assert "Solved 2 of 2" in tried
    assert "HOME=" in variables
    assert KEY not in variables
    assert "[$0." in done.stderr

    assert [path.name for path in (run / "program").iterdir()] == ["approach.py"]
    subprocess.run(["git", "clone", "-q", run / "history.bundle", tmp_path / "clone"], check=True)
    log = subprocess.check_output(["git", "log", "--format=%s"], cwd=tmp_path / "clone", text=True)
    assert log.splitlines() == ["Drive straight", "The task"]
    assert {0, 1, 11} <= {used["seed"] for used in lines(run / "seeds.jsonl")}
    assert lines(run / "transcript.jsonl")
    files = (path for path in run.rglob("*") if path.is_file() and not path.is_symlink())
    assert not any(KEY.encode() in path.read_bytes() for path in files)


@both
def test_an_agent_that_never_stops_is_cut_off_and_its_last_program_scored(
    tmp_path, scripted_model, agent
):
    model = scripted_model(write(f"{SOLVER_SOURCE}\n# version {n}") for n in itertools.count(1))
    result = synthesize(tmp_path, agent, budget=0.7)
    assert len(model.requests) == 4
    assert 0.7 <= result.cost_usd < 0.7 + REQUEST
    assert (result.run / "program" / "approach.py").read_text().endswith("# version 4\n")
    assert result.results[0].solved == 3


@both
def test_an_agent_that_stops_early_is_asked_to_go_on(tmp_path, scripted_model, agent):
    broken = SOLVER_SOURCE.replace("pass", "raise KeyError('oops')")
    model = scripted_model([write(broken), say("done"), write(SOLVER_SOURCE), say("done")])
    assert synthesize(tmp_path, agent).results[0].solved == 3
    assert len(model.requests) == 4
    assert "KeyError: 'oops'" in json.dumps(model.requests[2].body)


def test_an_agent_that_leaves_no_program_is_an_error(tmp_path, scripted_model):
    model = scripted_model([])
    with pytest.raises(tampkit.TampkitError, match="no program") as caught:
        synthesize(tmp_path)
    assert caught.value.exit_code == 1
    assert len(model.requests) == 3
    assert not (tmp_path / "run" / "episodes.jsonl").exists()


def test_a_model_of_unknown_price_is_refused(tmp_path, scripted_model):
    model = scripted_model([])
    with pytest.raises(tampkit.UsageError, match="--price"):
        tampkit.synthesize(WAYPOINTS, model="no-such-model", out=tmp_path / "run")
    assert model.requests == []
    assert not (tmp_path / "run").exists()


@both
def test_a_killed_synthesis_resumes_on_the_same_budget(tmp_path, scripted_model, agent):
    script = [write(SOLVER_SOURCE), shell("touch working; sleep 600")]
    model = scripted_model(itertools.chain(script, itertools.repeat(shell("true"))))
    run = tmp_path / "run"
    options = ["--agent", agent, "--price", PRICE, "--budget", 0.9, "--episodes", 3]
    with kit.started("synthesize", WAYPOINTS, *options, "--out", run) as process:
        kit.until((run / "workspace" / "working").exists)
        family = kit.descendants(process.pid)
        process.send_signal(signal.SIGKILL)
    kit.until(lambda: not kit.alive(family), 10)
    assert ledger.total(run) == pytest.approx(2 * REQUEST)
    assert manifest(run)["seed"] is None

    result = tampkit.resume(run)
    assert len(model.requests) == 5
    assert "A program" in json.dumps(model.requests[2].body), "the conversation goes on"
    assert result.cost_usd == pytest.approx(5 * REQUEST)
    assert result.results[0].solved == 3
