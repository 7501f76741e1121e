"""The report, in real Chromium."""

import csv
import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import tampkit
from tampkit.runs import journal
from tests import kit
from tests.reporting.made_up import run_of

MARKUP = '</pre><img src="x" onerror="document.title=1"><script>document.title=1</script>'
ONE_LOOK = """
def act(robot):
    robot.problem(goal=["On(apple, plate)"], inventory={"apple": "movable", "plate": "receptacle"})
    robot.plan(["look(room)"])
    robot.step()
"""
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page, problems = browser.new_context(offline=True).new_page(), []
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))
        yield page
        browser.close()
    assert problems == []


def test_the_table_figures_and_transcript_show_and_markup_stays_text(tmp_path, page):
    records = [
        {"type": "tampkit.prompt", "text": "Begin."},
        {"message": {"content": [{"type": "text", "text": MARKUP}, 7, {"type": "tool_use"}]}},
        {"type": "item.completed", "item": {"type": "command_execution", "command": "ls",
                                            "aggregated_output": "approach.py"}},
    ]  # fmt: skip
    revision = {"commit": "a" * 40, "subject": MARKUP, "sha256": "", "cost_usd": 1.5}
    files = {
        "transcript.jsonl": "".join(f"{json.dumps(each)}\n" for each in records).encode() + b'{"to',
        "revisions.jsonl": json.dumps(revision | {"episodes": 4, "solved": 3}).encode() + b"\n",
    }
    for env in ("Motion2D", "Table3D"):
        run_of(tmp_path / "runs" / f"a {env}", [1, 1, 1, 0] * 7, env, model=MARKUP, files=files)
        run_of(tmp_path / "runs" / f"b {env}", [1, 0] * 14, env, planner=True)
    run_of(tmp_path / "runs" / "c", [0] * 4, planner=True).update(status="evaluating")
    page.goto(tampkit.report(tmp_path / "runs", out=tmp_path / "é #1", videos=0).as_uri())
    assert page.locator("#ours th").all_inner_texts()[1:3] == [f"claude {MARKUP}", "Planner"]
    cells = page.locator("#ours td").all_inner_texts()
    assert cells[:2] == ["75.0 [56.6, 87.3]", "50.0 [32.6, 67.4]"]
    expect(page.locator("#theirs td").first).to_have_text("71")
    expect(page.get_by_text("left out of every figure: 1")).to_be_visible()
    expect(page.locator("#overview polyline")).to_have_count(4)

    page.get_by_role("link", name="a Motion2D").click()
    shown = page.locator(".transcript pre").all_text_contents()
    assert shown == ["Begin.", MARKUP, "ls", "approach.py"]
    expect(page.get_by_role("row", name="$1.50 3/4")).to_contain_text(MARKUP)
    expect(page.get_by_role("img", name="Success against Spent")).to_be_visible()
    expect(page.locator("img, script")).to_have_count(0)


def test_a_failure_has_its_traceback_and_a_video_that_plays(tmp_path, page):
    program = kit.program(tmp_path, on_action="assert (state[1:, 2] > 0).all(), '<b>oops</b>'")
    run = tampkit.evaluate(
        kit.WAYPOINTS, program=program, episodes=2, counts=[2], out=tmp_path / "r"
    )
    done = kit.cli("report", run.run, "--videos", 1, cwd=tmp_path)
    page.goto(f"file://{done.stdout.strip()}")
    page.locator("details a").click()
    expect(page.get_by_text("AssertionError: <b>oops</b>")).to_have_count(2)
    kit.until(lambda: page.locator("video").evaluate("video => video.duration > 0.4"), 20)


def test_an_episode_in_the_home_is_stepped_through(tmp_path, page):
    run = tampkit.evaluate("T4", episodes=1, seed=3, clock="motion", out=tmp_path / "run").run
    page.goto(tampkit.report(run, out=tmp_path / "report").as_uri())
    page.locator("details a").click()
    page.locator(".steps a").click()
    step = page.locator(".step:visible")
    expect(step.locator("h2")).to_contain_text("1. ")
    step.get_by_role("link", name="Next").click()
    expect(step.locator("h2")).to_contain_text("2. ")
    page.locator("nav a.failed[title='pick(apple)']").first.click()
    expect(step.locator("rect.failed")).to_have_count(1)
    expect(step.locator("rect.untried").first).to_be_visible()
    expect(step).to_contain_text("In the way: cup")
    page.locator("nav a:not(.failed)[title='pick(cup)']").first.click()
    expect(step.locator("svg")).to_contain_text("SweptFree (arm_path): certified")
    expect(step.get_by_role("listitem").first).to_contain_text("cup")
    kit.until(lambda: step.locator("img").evaluate("image => image.naturalWidth > 100"), 20)


def test_a_failure_in_the_home_has_both_a_video_and_the_cameras_pictures(tmp_path):
    program = tmp_path / "approach.py"
    program.write_text(ONE_LOOK)
    run = tampkit.evaluate("T1", program=program, episodes=1, seed=0, out=tmp_path / "run").run
    (media,) = tampkit.report(run, out=tmp_path / "report").parent.glob("media/*")
    assert sorted(file.name for file in media.iterdir()) == ["0.png", "1.png", "video.mp4"]
    assert (media / "0.png").read_bytes() != (media / "1.png").read_bytes()


def test_exports_keep_a_formula_as_text(tmp_path):
    name = '=HYPERLINK("x")&\\input{y}_50%'
    run = run_of(tmp_path / "study" / "m" / "Motion2D" / "0", [1, 0]).path
    jobs = [{"folder": "m/Motion2D/0", "method": name}]
    (tmp_path / "study" / "study.json").write_text(json.dumps({"jobs": jobs}))
    folder = tampkit.report(run, out=tmp_path / "report", videos=0).parent
    for table in ("table.csv", "counts.csv"):
        first, *_ = csv.DictReader((folder / table).read_text("utf-8-sig").splitlines())
        assert (first["env"], first["method"]) == ("Motion2D", f"'{name}")
    latex = (folder / "table.tex").read_text()
    assert r"\&\textbackslash{}input\{y\}\_50\%" in latex
    assert r"Motion2D & 50.0 {\scriptsize [9.5, 90.5]} \\" in latex


def test_it_replaces_a_report_and_nothing_else(tmp_path):
    run = run_of(tmp_path / "run", [1]).path
    assert len({tampkit.report(run, out=tmp_path / "report") for _ in range(2)}) == 1
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(tampkit.UsageError, match="--out"):
        tampkit.report(run, out=tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine"


def test_only_a_whole_report_replaces_the_pages_of_the_last(tmp_path):
    class Interrupted(tampkit.Progress):
        def note(self, text):
            raise KeyboardInterrupt

    def contents():
        files = (path for path in out.rglob("*") if path.is_file())
        return {str(file.relative_to(out)): file.read_bytes() for file in files}

    a, b = (run_of(tmp_path / name, [0], model=name).path for name in "ab")
    tampkit.report(a, b, out=(out := tmp_path / "report"), videos=0)
    journal.write_tree(out, {"media/1-T1-0/3.png": b"", "runs/mine/run.json": b"the user's"})
    before = contents()
    with pytest.raises(KeyboardInterrupt):
        tampkit.report(b, out=out, progress=Interrupted())
    assert contents() == before
    tampkit.report(b, out=out, videos=0)
    assert contents().keys() == before.keys() - {"runs/1.html", "media/1-T1-0/3.png"}
    assert b"claude b" in contents()["runs/0.html"]
