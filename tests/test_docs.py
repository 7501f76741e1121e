"""Each page's commands run in order, as typed but with few episodes."""

import contextlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests import kit

PAGES = [kit.ROOT / "README.md", *sorted((kit.ROOT / "docs").glob("*.md"))]
NEEDS_A_MODEL = re.compile(r"tampkit (synthesize|act) (?!.*--agent external)")
TOO_LONG = re.compile(r"evaluate (benchmark|kinematic2d)|evaluate T[2-9]\b")
"""These are only seen to start. Other tests play the same environments."""
FEW = {"evaluate T": " --episodes 1", "tampkit (evaluate|synthesize)": " --episodes 4"}
FEW["tampkit report"] = " --videos 1"
TESTED_ELSEWHERE = re.compile(r"tampkit doctor|--segmenter vision|--dry-run|localhost")


def blocks(page, language):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    return [text for kind, text in fenced if kind == language]


def commands(page):
    for line in "".join(blocks(page, "")).splitlines():
        line = line.partition(" # ")[0].strip().removeprefix("scripts/")
        if re.match(r"(\w+=\S+ )?tampkit ", line) and not TESTED_ELSEWHERE.search(line):
            few = next((option for verb, option in FEW.items() if re.search(verb, line)), "")
            yield re.sub(r"( &)?$", few + r"\1", line, count=1)


@pytest.fixture
def start(tmp_path):
    """Starts a line of shell beside the examples."""
    (tmp_path / "examples").symlink_to(kit.ROOT / "examples")
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}

    def end(process):
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)

    with contextlib.ExitStack() as stack:

        def start(line):
            options = {"cwd": tmp_path, "env": variables, "start_new_session": True}
            process = stack.enter_context(
                subprocess.Popen(["bash", "-c", line], **options, **pipes)
            )
            stack.callback(end, process)
            return process

        yield start


@pytest.mark.parametrize("page", [p for p in PAGES if any(commands(p))], ids=lambda page: page.name)
def test_the_commands_run(page, start):
    for line in commands(page):
        process = start(line.removesuffix("&"))
        if line.endswith("&") or TOO_LONG.search(line):
            assert process.stderr.readline().startswith("Run folder:"), line
            if not line.endswith("&"):
                process.terminate()
            continue
        errors = process.communicate()[1]
        if NEEDS_A_MODEL.search(line):
            assert (process.returncode, "_API_KEY" in errors) == (2, True), (line, errors)
        else:
            assert process.returncode == 0, (line, errors)


def test_the_python_runs(tmp_path):
    example = blocks(kit.ROOT / "docs" / "evaluation.md", "python")[0]
    subprocess.run([sys.executable, "-c", example], cwd=tmp_path, check=True)
    assert (tmp_path / "three.mp4").stat().st_size
    printed = subprocess.check_output([sys.executable, kit.ROOT / "examples" / "own_robot.py"])
    assert b"On(apple, plate)" in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
