"""Write a small run folder of each kind into format-N.zip. Do it once for each new format.

python -m tests.formats.record
"""

import itertools
import os
import shutil
import tempfile
from pathlib import Path

import tampkit
from tampkit.runs.records import FORMAT
from tests.acting.test_act import WRITE_THE_PROBLEM, script
from tests.conftest import pytest_configure
from tests.scripted_model import ScriptedModel, say
from tests.synthesis.test_coding_agents import STRAIGHT, write

STUDY = 'environments = ["Motion2D"]\nepisodes = 2\nseed = 1\n[methods.Bundled]\n'
LOOK = script(WRITE_THE_PROBLEM + "robot.plan(['look(room)']); robot.step(); robot.give_up('No.')")


def with_agent(verb, env, steps, **options):
    model = ScriptedModel(itertools.cycle(steps))
    os.environ.update(model.variables, no_proxy="127.0.0.1")
    try:
        return verb(env, agent="claude", price="100,1000", seed=1, **options)
    finally:
        model.close()


def record():
    tampkit.evaluate("Motion2D", episodes=2, seed=1, out="runs/evaluate")
    tampkit.evaluate("T1", episodes=1, seed=1, out="runs/evaluate-home")
    writing = [write(STRAIGHT), say("Done.")]
    for name, attempts in (("synthesize", 1), ("attempts", 2)):
        options = {"episodes": 2, "attempts": attempts, "budget": 0.4 * attempts}
        with_agent(tampkit.synthesize, "Motion2D", writing, out=f"runs/{name}", **options)
    tampkit.revisions("runs/synthesize")
    with_agent(tampkit.act, "T1", [LOOK, say("Done.")], until_solved=2, out="runs/act")
    Path("study.toml").write_text(STUDY)
    tampkit.study("study.toml", out="runs/study")
    for home in list(Path("runs").rglob("agent-home")):  # The agent program's caches.
        shutil.rmtree(home)


if __name__ == "__main__":
    pytest_configure()
    archive = Path(__file__).with_name(f"format-{FORMAT}").absolute()
    assert not archive.with_suffix(".zip").exists(), "A released format's archive never changes."
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        record()
        shutil.make_archive(str(archive), "zip", "runs")
