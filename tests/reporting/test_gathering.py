"""What is pooled, and what is kept apart."""

import csv
import json
import shutil

import pytest

import tampkit
from tampkit.reporting.gathering import by_env, gather
from tampkit.reporting.tables import tabulate
from tests.reporting.made_up import run_of


def cells(*paths):
    found = tabulate(by_env(gather(paths))).cells["Motion2D"]
    return {name: (c.success, c.interval, c.runs, c.pooled.episodes) for name, c in found.items()}


def in_a_study(study, replicate, solved, **options):
    run = run_of(study / "Ours" / "Motion2D" / str(replicate), solved, **options)
    jobs = [{"folder": f"Ours/Motion2D/{n}", "method": "Ours"} for n in range(replicate + 1)]
    (study / "study.json").write_text(json.dumps({"jobs": jobs}))
    return run


def test_a_pilot_of_the_same_program_changes_nothing(tmp_path):
    other = run_of(tmp_path / "other", [1] * 10, sha="b").path
    full = run_of(tmp_path / "mine" / "full", [1, 1] + [0] * 8, sha="a").path
    run_of(tmp_path / "mine" / "pilot", [1], sha="a")
    assert cells(tmp_path / "mine") == cells(full)
    assert tampkit.compare(other, tmp_path / "mine").overall == tampkit.compare(other, full).overall


def test_runs_of_one_program_add_their_instances_and_average_one_that_varies(tmp_path):
    for name, (seed, solved) in enumerate([(1, [1, 1]), (1, [0, 1]), (1, [1]), (2, [0, 0])]):
        run_of(tmp_path / str(name), solved, seed=seed, sha="a")
    success, _, runs, _ = cells(tmp_path)["Bundled"]
    assert (success, runs) == (pytest.approx((2 / 3 + 1) / 4), 1)
    assert tampkit.compare(tmp_path, tmp_path).overall.success[0] == pytest.approx(success)


def test_a_copy_of_an_agents_run_is_no_replicate(tmp_path):
    run = run_of(tmp_path / "run", [1, 0, 1], model="m").path
    shutil.copytree(run, tmp_path / "copy")
    assert cells(tmp_path) == cells(run)


def test_access_to_the_source_or_the_host_is_another_method(tmp_path):
    for name, options in {"a": {}, "b": {"source": True}, "c": {"trust": True}}.items():
        run_of(tmp_path / name, [1], program="mine", sha="abcdef", **options)
    assert list(cells(tmp_path)) == ["mine abcdef", "mine abcdef+src", "mine abcdef (trust=True)"]


@pytest.mark.parametrize(("key", "values"), [("sha", "ab"), ("model", "mn"), ("model", "mm")])
def test_two_studies_share_a_name_only_for_the_same_method(tmp_path, key, values):
    for study, value in zip(("v1", "v2"), values, strict=True):
        in_a_study(tmp_path / study, 0, [1], **{key: value})
    assert list(cells(tmp_path)) == (["Ours"] if values == "mm" else ["Ours in v1", "Ours in v2"])


def test_runs_with_no_program_show_wherever_the_score_does(tmp_path):
    scored = in_a_study(study := tmp_path / "study", 0, [1], model="m")
    (lost := in_a_study(study, 1, [0], model="m")).update(status="synthesizing")
    (lost.path / "failure.json").write_text("{}")
    assert tampkit.compare(scored.path, study).no_program == (0, 1)
    for given, success in ((study, "1.0"), (lost.path, "")):
        folder = tampkit.report(given, out=tmp_path / "report", videos=0).parent
        (row,) = csv.DictReader((folder / "table.csv").read_text("utf-8-sig").splitlines())
        assert (row["success"], row["no_program"]) == (success, "1")
        assert "left no program, and are not counted: 1" in (folder / "table.tex").read_text()
