"""The real Claude Code and Codex, in the sandbox, against a scripted model."""

import itertools
import json
import os
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from tampkit.agents import ledger
from tampkit.agents.session import open_session
from tampkit.agents.settings import AgentSettings, Price
from tampkit.errors import TampkitError
from tampkit.sandbox.bubblewrap import Sandbox
from tampkit.sandbox.limits import AGENT, MIB
from tampkit.sandbox.mounts import Mount
from tests.scripted_model import KEY, error, say, shell, view

PRICE = Price(input=900, output=1000)  # a dollar for a scripted reply
both = pytest.mark.parametrize("agent", ["claude", "codex"])


def start(agent, root, budget=20.0, on_activity=lambda line: None, limits=AGENT):
    (workspace := Path(root, "workspace")).mkdir(exist_ok=True)
    sandbox = Sandbox((Mount(workspace, "/workspace", True),), cwd="/workspace", limits=limits)
    settings = AgentSettings(agent, budget=budget, price=PRICE)
    return open_session(settings, Path(root, "run"), sandbox, on_activity)


@both
def test_runs_commands_sees_pictures_and_continues_without_the_key(agent, tmp_path, scripted_model):
    model = scripted_model(
        [
            shell("python -c 'import numpy; print(6 * 7)'"),
            view("/workspace/state.png"),
            shell("env > seen.txt; kill -INT 1; kill -KILL 1"),
            say("first\n\x1b[31manswer"),
        ]
    )
    lines = []
    with start(agent, tmp_path, on_activity=lines.append) as session:
        Image.new("RGB", (64, 64), "red").save(tmp_path / "workspace/state.png")
        assert not session.resumed
        session.work("Opening prompt.")
        session.work("Second prompt.")
        assert session.resumed and not session.exhausted
        assert session.spent == ledger.total(tmp_path / "run") == 5
    assert "42" in model.outputs[0] and "[image]" in model.outputs[1]
    last = json.dumps(model.requests[-1].body)
    assert "Opening prompt." in last and "Second prompt." in last and '"effort": "high"' in last
    assert lines[0].startswith("$ python -c") and lines[-2:] == ["first [31manswer", "done"]
    assert KEY in str(model.requests[0].headers)
    assert "PATH=" in (tmp_path / "workspace/seen.txt").read_text()
    files = [path for path in tmp_path.rglob("*") if not path.is_symlink() and path.is_file()]
    assert not [path for path in files if KEY.encode() in path.read_bytes()]
    transcript = (tmp_path / "run/transcript.jsonl").read_text().splitlines()
    assert json.loads(transcript[0])["text"] == "Opening prompt."
    assert any("numpy" in json.dumps(json.loads(line)) for line in transcript)


@both
def test_an_endless_agent_finishes_its_last_paid_command_and_stops(agent, tmp_path, scripted_model):
    model = scripted_model(shell(f"sleep 0.2; echo {n} > last") for n in itertools.count(1))
    for _ in range(2):
        with start(agent, tmp_path, budget=2.5) as session:
            session.work("Go.")
            assert session.exhausted and session.spent == len(model.requests) == 3
    assert (tmp_path / "workspace/last").read_text() == "3\n"


def test_a_command_refused_for_lack_of_budget_still_finishes(tmp_path, scripted_model):
    call = (
        "import os, urllib.request as u; "
        "u.urlopen(os.environ['ANTHROPIC_BASE_URL'] + '/v1/messages', open('ask', 'rb').read())"
    )
    model = scripted_model([shell(f'python -c "{call}" 2> refused; sleep 0.3; touch finished')])
    with start("claude", tmp_path, budget=1) as session:
        (tmp_path / "workspace/ask").write_text('{"model": "claude-opus-5"}')
        session.work("Go.")
    assert "402" in (tmp_path / "workspace/refused").read_text()
    assert (tmp_path / "workspace/finished").exists() and len(model.requests) == 1


@both
def test_a_killed_host_keeps_its_conversation_and_its_spend(agent, tmp_path, scripted_model):
    hold = threading.Event()
    model = scripted_model([shell("sleep 0.3; echo remembered"), say("lost", hold=hold)])
    code = (
        "from tests.agents.test_session import start\n"
        f"with start({agent!r}, {str(tmp_path)!r}, 1e6) as session: session.work('Opening prompt.')"
    )
    with subprocess.Popen([sys.executable, "-c", code], cwd=Path(__file__).parents[2]) as host:
        while len(model.requests) < 2 and host.poll() is None:
            time.sleep(0.02)
        time.sleep(0.3)
        host.kill()
    hold.set()
    with start(agent, tmp_path, budget=1e6) as session:
        assert session.resumed and session.spent > 2
        session.work("Go on.")
    assert "Opening prompt." in json.dumps(model.requests[-1].body)
    states = [entry.state for entry in ledger.entries(tmp_path / "run")]
    assert states == ["metered", "estimated", "metered"]


@both
def test_a_lost_conversation_is_replaced(agent, tmp_path, scripted_model):
    model = scripted_model()
    lost = "01234567-89ab-4def-8123-456789abcdef"
    with start(agent, tmp_path) as session:
        (tmp_path / "run/conversation").write_text(lost)
        session.work("Go on.")
    assert len(model.requests) == 1 and (tmp_path / "run/conversation").read_text() != lost


@both
def test_outlasts_a_rate_limit_and_a_cut_stream(agent, tmp_path, scripted_model, monkeypatch):
    monkeypatch.setattr("tampkit.agents.faults.FIRST_WAIT", 0.01)
    scripted_model([error(429), say("half", cut=True), say("whole")])
    lines = []
    with start(agent, tmp_path, budget=1e6, on_activity=lines.append) as session:
        session.work("Go.")
    assert lines[0].startswith("rate limit") and lines[-1] == "whole"


@both
@pytest.mark.parametrize(
    ("reply", "cause"), [(error(401), "rejected the key"), (error(400, "too odd"), "too odd")]
)
def test_a_provider_error_is_raised_with_its_cause(agent, reply, cause, tmp_path, scripted_model):
    scripted_model(itertools.repeat(reply))
    with start(agent, tmp_path) as session, pytest.raises(TampkitError, match=cause):
        session.work("Go.")


def test_a_crash_is_raised(tmp_path, scripted_model):
    scripted_model([shell("kill -KILL $PPID")])
    with start("codex", tmp_path) as session, pytest.raises(TampkitError, match="exit code 137"):
        session.work("Go.")


def test_a_silent_program_is_stopped(tmp_path, scripted_model, monkeypatch):
    monkeypatch.setattr("tampkit.agents.session.SILENCE_SECONDS", 0.5)
    scripted_model([shell("sleep 30")])
    with start("codex", tmp_path) as session, pytest.raises(TampkitError, match="did nothing"):
        session.work("Go.")


def test_a_passed_sandbox_limit_is_raised(tmp_path, scripted_model):
    scripted_model([shell("sleep 30")])
    with (
        start("codex", tmp_path, limits=replace(AGENT, memory=MIB)) as session,
        pytest.raises(TampkitError, match="more than 1 MiB"),
    ):
        session.work("Go.")


def test_tests_start_without_any_provider_variable():
    prefixes = ("ANTHROPIC_", "OPENAI_", "CLAUDE", "CODEX")
    assert not [name for name in os.environ if name.startswith(prefixes)]
