"""`--agent external`, which is also the plainest way to test what any agent can and cannot do."""

import contextlib
import json
import shutil
import signal
import socket
import subprocess

import numpy as np
import pytest

import tampkit
from tampkit.envs import catalog
from tampkit.envs.source import with_source
from tampkit.sandbox.bubblewrap import Sandbox
from tampkit.sandbox.mounts import PYTHON
from tests import kit
from tests.kit import ROOT, SOLVER_SOURCE, WAYPOINTS, cli, lines, manifest, odd_env


class Waiting:
    def __init__(self, run, process):
        self.run, self.process = run, process

    def shell(self, script, stdin=""):
        return cli("exec", self.run, "--", "bash", "-c", script, input=stdin)

    def python(self, code):
        prelude = "from client import *\nimport numpy as np\n"
        done = cli("exec", self.run, "--", "python", "-", input=prelude + code)
        return done.stdout + done.stderr


@contextlib.contextmanager
def waiting(run, env=WAYPOINTS, *options):
    call = ["synthesize", env, "--agent", "external", "--episodes", 3, "--out", run, "--json"]
    with kit.started(*call, *options) as process:
        kit.until((run / "run.json").exists)
        yield Waiting(run, process)
        process.terminate()
        process.wait()


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    run = tmp_path_factory.mktemp("é " * 40) / "run"
    with waiting(run, odd_env("Fragile"), "--seed", 987654321) as agent:
        yield agent


def test_work_through_exec_is_frozen_and_scored_on_unseen_seeds(tmp_path):
    rng = np.random.default_rng(7)
    draws = [int(rng.integers(0, 2**63)) for _ in range(5)]
    with waiting(tmp_path / "run", WAYPOINTS, "--seed", 7) as agent:
        assert agent.shell("cat > approach.py; exit 5", SOLVER_SOURCE).returncode == 5
        agent.python(f"env = make_env(); env.reset({draws[0]}); env.try_program({draws[2]})")
        with kit.started("exec", agent.run, "--", "sh", "-c", "touch on; sleep 600") as straggler:
            kit.until((agent.run / "workspace" / "on").exists)
            finished = json.loads(cli("finish", agent.run, "--json").stdout)
            assert straggler.wait(30) == 1
        assert json.loads(agent.process.communicate()[0]) == finished
    assert (finished["results"][0]["solved"], finished["cost_usd"]) == (3, None)
    assert manifest(agent.run)["agent"]["enforced"] is False
    assert "frozen" in agent.shell("true").stderr

    unseen = [draws[1], draws[3], draws[4]]
    assert [each.seed for each in tampkit.resume(agent.run).episodes] == unseen
    for n, program in enumerate([agent.run, agent.run / "program"]):
        again = tampkit.evaluate(
            WAYPOINTS, program=program, seed=7, episodes=3, out=tmp_path / f"{n}"
        )
        assert [each.seed for each in again.episodes] == unseen


def test_the_host_obeys_no_git_setting_and_follows_no_link(tmp_path):
    (secret := tmp_path / "secret").write_text("the host's secret")
    with waiting(tmp_path / "run") as agent:
        agent.shell("cat > approach.py", SOLVER_SOURCE)
        planted = agent.shell(
            f"""set -e
            ln -s {secret} stolen.py; ln -s {tmp_path} folder; ln -sf {secret} TASK.md
            mkdir -p .git/hooks
            printf '#!/bin/sh\\ntouch {tmp_path}/obeyed' > .git/hooks/pre-commit
            chmod +x .git/hooks/pre-commit
            git config core.fsmonitor 'touch {tmp_path}/obeyed'"""
        )
        assert planted.returncode == 0
        assert tampkit.finish(agent.run).results[0].solved == 3
    subprocess.run(["git", "status"], cwd=agent.run / "workspace", capture_output=True, check=True)
    assert not (tmp_path / "obeyed").exists()
    assert secret.read_text() == "the host's secret"
    assert [path.name for path in (agent.run / "program").iterdir()] == ["approach.py"]


def test_a_killed_run_keeps_its_workspace_and_no_program_is_no_score(tmp_path):
    with waiting(tmp_path / "run") as agent:
        agent.shell("cat > draft.py", SOLVER_SOURCE)
        gateway = (agent.run / ".waiting").read_text()
        agent.process.send_signal(signal.SIGKILL)
        agent.process.wait()
    shutil.rmtree(gateway.rpartition("/")[0], ignore_errors=True)
    assert "tampkit resume" in agent.shell("true").stderr
    early = cli("finish", agent.run)
    assert (early.returncode, "no program" in early.stderr) == (1, True)
    assert (agent.run / "failure.json").exists()

    with kit.started("resume", agent.run) as resumed:
        kit.until(lambda: agent.shell("mv draft.py approach.py").returncode == 0)
        assert "3/3" in cli("finish", agent.run).stdout
        assert resumed.wait(30) == 0
    assert not (agent.run / "failure.json").exists()


def test_the_agent_sees_no_host_file_source_program_or_seed(agent):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        assert "refused" in agent.shell(f"echo > /dev/tcp/127.0.0.1/{port}").stderr
    assert agent.shell(f"ls '{agent.run}/run.json' || ls {ROOT}/pyproject.toml").returncode
    names = "-name kinder -o -name odd_envs.py -o -name 'motion2d*' -o -name run.json"
    found = agent.shell(f"find / -path /proc -prune -o \\( {names} -o -name TASK.md \\) -print")
    assert found.stdout == "/workspace/TASK.md\n"
    assert agent.shell("grep -rs 98765432[1] /workspace /proc/*/{cmdline,environ}").stdout == ""
    assert "cannot be set" in agent.python("env = make_env(); env.set_state(env.reset()[0])")


def test_each_connection_has_its_own_simulator_and_a_crash_harms_no_other(agent):
    printed = agent.python("""
a, b, c = make_env(), make_env(), make_env()
start = a.reset(1)[0]
b.reset(2)
for env, count in ((b, 7), (c, 8)):
    try:
        env.reset(0, {"object_count": count})
    except SimulatorError as error:
        print(error)
print(np.array_equal(a.step([0, 0])[0], start), np.array_equal(b.reset(1)[0], start))
""")
    assert printed.splitlines() == [
        "The simulator raised ValueError. Reset before going on.",
        "This simulator died or hung. Call make_env() again.",
        "True True",
    ]
    assert "secret source" in (agent.run / "simulator.log").read_text()


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("env.step([0, 0])", "Call reset() first"),
        ("env.reset(); env.step([np.nan, 0])", "invalid_action"),
        ("env.reset(options={'object_count': 10**9})", "cannot be built"),
        ("env.reset(options={'init_state': 1})", "It takes: seed, object_count"),
        ("env.reset(-1)", ">= 0"),
        ("env._call('close')", "Unknown route"),
        ("env.reset(); env.step(np.zeros(10**6))", "over the limit"),
        ("envs = [make_env() for _ in range(8)]", "8 simulators are open"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(agent, code, message):
    assert message in agent.python(f"env = make_env(); {code}").splitlines()[-1]


def test_unpinned_resets_draw_design_counts(agent):
    code = "env = make_env(); print({env.reset(s)[1]['object_count'] for s in range(9)})"
    assert agent.python(code) == "{1, 2}\n"
    assert {used["seed"] for used in lines(agent.run / "seeds.jsonl")} >= set(range(9))


def test_drawing_leaves_the_episode_where_it_was(agent):
    printed = agent.python("""
env = make_env(); env.reset(3)
for _ in range(4):
    state = env.step([0.02, 0.01])[0]
env.save_picture("pictures/a.png", step=0); env.save_picture("pictures/b.png")
env.save_rollout("pictures/c.png"); env.save_rollout("pictures/d.gif")
print(np.array_equal(env.step([0, 0])[0], state))
""")
    assert printed == "True\n"
    assert len({path.read_bytes() for path in agent.run.glob("workspace/pictures/?.*")}) == 4


def test_the_trial_script_applies_the_evaluations_rules(agent):
    agent.shell("cat > approach.py", "import client\n" + SOLVER_SOURCE)
    tried = agent.shell("python try_program.py --episodes 2")
    assert tried.returncode == 1
    assert "No module named 'client'" in tried.stdout
    assert (agent.run / "workspace" / "pictures" / "seed0_n1.png").exists()


def test_with_source_a_simulator_that_writes_into_its_package_still_resets():
    code = (
        "import os; os.environ['MUJOCO_GL'] = 'disable'\n"
        "from kinder.envs.dynamic3d.objects.generated_objects import GeneratedBowl\n"
        "print(os.path.realpath(GeneratedBowl('bowl', None, {}).mesh_file))"
    )
    sandbox = with_source(Sandbox(), catalog.lookup("BalanceBeam3D"))
    assert sandbox.run([PYTHON, "-c", code])[1].splitlines()[-1].startswith("/tmp/")


def test_with_source_the_agent_imports_the_simulator_and_sets_states(tmp_path):
    with waiting(tmp_path / "run", "Motion2D", "--source", "--counts", 0) as agent:
        printed = agent.python("""
from kinder.envs.kinematic2d.object_types import CRVRobotType
env = make_env()
state, _ = env.reset(0)
(robot,) = state.get_objects(CRVRobotType)
state.set(robot, "y", 1.25)
env.set_state(state)
print(env.step(np.zeros(5))[0].get(robot, "y"))
import tampkit.programs
""")
        assert printed.startswith("1.25\n")
        assert "No module named 'tampkit.programs'" in printed
        source = """
from kinder.envs.kinematic2d.object_types import CRVRobotType
class GeneratedApproach:
    def __init__(self, *spaces, primitives): pass
    def reset(self, state, info): assert state.get_objects(CRVRobotType)
    def get_action(self, state): raise KeyError("reached")
"""
        agent.shell("cat > approach.py", source)
        assert all("reached" in each.detail for each in tampkit.finish(agent.run).episodes)


def test_exec_waits_for_a_run_that_is_only_just_starting(tmp_path, monkeypatch):
    monkeypatch.setattr("tampkit.continuing.START_SECONDS", 90)
    with kit.started("synthesize", WAYPOINTS, "--agent", "external", "--out", tmp_path / "run"):
        assert tampkit.execute(tmp_path / "run", ["test", "-f", "TASK.md"]) == 0


def test_an_environment_that_does_not_draw_still_shows_an_agent_its_failures(tmp_path):
    with waiting(tmp_path / "run", odd_env("DoesNotDraw")) as run:
        tried = run.shell("echo 1/0 > approach.py; python try_program.py --episodes 1").stdout
    assert all(text in tried for text in ("ZeroDivisionError", "draws no", "Solved 0 of 1"))
