import json

import numpy as np
import pytest
from scipy.stats import binomtest

import tampkit
from tampkit.reporting import resampling
from tampkit.reporting.gathering import by_env, gather
from tampkit.reporting.tables import tabulate
from tests import kit
from tests.reporting.made_up import run_of


def test_two_runs_get_mcnemars_exact_test_and_their_own_instances(tmp_path):
    a = run_of(tmp_path / "a", [1] * 9 + [0] * 2 + [1] * 5 + [0] * 4)
    b = run_of(tmp_path / "b", [0] * 9 + [1] * 2 + [1] * 5 + [0] * 4 + [1] * 7, model="m")
    (result,) = json.loads(kit.cli("compare", a.path, b.path, "--json").stdout)["results"]
    assert (result["instances"], result["success"]) == (20, [0.7, 0.35])
    assert result["p_value"] == pytest.approx(binomtest(2, 11).pvalue)
    assert result["interval"][0] < result["difference"] < result["interval"][1]
    assert [each["index"] for each in result["only_a"]] == list(range(9))
    assert [each["seed"] for each in result["only_b"]] == [e.seed for e in b.episodes()[9:11]]
    assert "Only B solves 2" in kit.cli("compare", a.path, b.path).stdout


def test_runs_that_agree_do_not_claim_certainty(tmp_path):
    a, b = (run_of(tmp_path / name, [1] * 10).path for name in "ab")
    result = tampkit.compare(a, b).overall
    assert (result.difference, result.p_value) == (0, 1)
    assert result.interval[0] < -0.1


def test_one_lucky_synthesis_is_not_a_significant_difference(tmp_path):
    for number, solved in enumerate([100, 50, 50, 50, 50]):
        run_of(tmp_path / "a" / str(number), np.arange(100) < solved, model="a")
        run_of(tmp_path / "b" / str(number), np.arange(100) < 50, model="b")
    result = tampkit.compare(tmp_path / "a", tmp_path / "b").overall
    assert (result.runs, result.difference) == ((5, 5), pytest.approx(0.1))
    assert result.p_value > 0.3
    cell = tabulate(by_env(gather([tmp_path / "a"]))).cells["Motion2D"]["claude a"]
    assert cell.interval[1] - cell.interval[0] > 0.35, "500 independent draws would give 0.09"


def test_resampled_intervals_cover_the_truth():
    rng, covered = np.random.default_rng(0), []
    for _ in range(150):
        grid = (rng.random((5, 100)) < rng.beta(3, 2, (5, 1))).astype(float)
        low, high = resampling.widened([], *resampling.bootstrap([grid], rng))
        covered.append(low < 0.6 < high)
    assert np.mean(covered) > 0.85


def test_what_cannot_be_compared_is_refused(tmp_path):
    a = run_of(tmp_path / "a", [1]).path
    unfinished = run_of(tmp_path / "unfinished", [1])
    unfinished.update(status="evaluating")
    run_of(tmp_path / "two" / "x", [1])
    run_of(tmp_path / "two" / "y", [1], time_limit=5)
    for other, advice in {
        run_of(tmp_path / "seed", [1], seed=2).path: "--seed",
        run_of(tmp_path / "env", [1], env="Table3D").path: "has Table3D",
        unfinished.path: "tampkit resume",
        tmp_path / "two": r"Bundled, Bundled \(time_limit=5",
        tmp_path / "nothing": "no run",
    }.items():
        with pytest.raises(tampkit.UsageError, match=advice):
            tampkit.compare(a, other)
