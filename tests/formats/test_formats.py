"""Run folders of every released format open, whole, and are left as they were."""

import shutil
from pathlib import Path

import pytest

import tampkit
from tampkit.runs.records import FORMAT
from tests.kit import lines

ARCHIVES = [Path(__file__).with_name(f"format-{n}.zip") for n in range(1, FORMAT + 1)]
KINDS = ("evaluate", "evaluate-home", "synthesize", "attempts", "act", "study/Bundled/Motion2D/0")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.stem)
def runs(request, tmp_path):
    shutil.unpack_archive(request.param, folder := tmp_path / "runs")
    before = contents(folder)
    yield folder
    assert contents(folder) == before


@pytest.mark.parametrize("kind", KINDS)
def test_every_field_of_every_episode_comes_back(runs, kind):
    recorded = sorted(lines(runs / kind / "episodes.jsonl"), key=lambda line: line["index"])
    assert recorded
    for line, episode in zip(recorded, tampkit.resume(runs / kind).episodes, strict=True):
        assert {key: getattr(episode, key) for key in line} == line


@pytest.mark.parametrize("kind", ["synthesize", "attempts", "act"])
def test_the_spend_comes_back(runs, kind):
    ledgers = map(lines, (runs / kind).rglob("ledger.jsonl"))
    paid = sum(line["cost_usd"] for each in ledgers for line in each if line["state"] == "metered")
    assert tampkit.resume(runs / kind).cost_usd == pytest.approx(paid) != 0


def test_they_report_compare_replay_and_give_their_programs(runs, tmp_path):
    report = tampkit.report(runs, out=tmp_path / "report", videos=0).parent
    pages = "".join(page.read_text() for page in report.rglob("*.html"))
    assert all(text in pages for text in ("git commit", "A program", "Both are on the dining"))
    assert tampkit.compare(runs / "evaluate", runs / "synthesize")
    assert len(tampkit.replay(runs / "evaluate")) == 2
    assert [revision.subject for revision in tampkit.revisions(runs / "synthesize")] == [
        "A program"
    ]
    options = {"episodes": 2, "seed": 1, "out": tmp_path / "again"}
    again = tampkit.evaluate("Motion2D", program=runs / "evaluate", **options)
    assert again.results[0].solved == 2
