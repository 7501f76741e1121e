import json
import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import tampkit
from tests import kit
from tests.kit import SOLVER_SOURCE, WAYPOINTS, lines
from tests.scripted_model import say

PLAIN = 'environments = ["Motion2D"]\n'


@pytest.fixture
def file(tmp_path):
    """Four jobs, slow enough to be interrupted, and with failures."""
    kit.program(tmp_path, on_reset="time.sleep(0.2); assert info['object_count'] < 4")
    (path := tmp_path / "my study.toml").write_text(
        f'environments = ["{WAYPOINTS}"]\nepisodes = 6\nseed = 3\n'
        '[methods.Mine]\nprogram = "my program é"\ntime_limit = [30, 40]\nreplicates = 2\n'
    )
    return path


def episodes(study):
    """All but the time, by job."""
    return {
        path.relative_to(study): sorted(
            (each | {"policy_seconds": 0} for each in lines(path)), key=lambda each: each["index"]
        )
        for path in study.rglob("episodes.jsonl")
    }


def test_episodes_are_the_same_locally_in_shards_and_on_a_cluster_that_loses_a_node(file, tmp_path):
    local = tampkit.study(file, out=tmp_path / "local", jobs=2)
    assert [(job.status, job.solved, job.episodes) for job in local.jobs] == [
        ("complete", 4, 6)
    ] * 4

    shard = ["study", file, "--out", tmp_path / "shards", "--json", "--shard"]
    with kit.started(*shard, "1/2") as first, kit.started(*shard, "2/2") as second:
        assert [len(json.load(each.stdout)["jobs"]) for each in (first, second)] == [2, 2]
    assert episodes(tmp_path / "shards") == episodes(local.folder)

    apart = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]
    variables = {"RAY_USAGE_STATS_ENABLED": "0", "PYTHONUNBUFFERED": "1"}
    variables |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    variables |= {"RAY_health_check_period_ms": "500", "PATH": f"{os.environ['PATH']}:/usr/sbin"}
    with tempfile.TemporaryDirectory() as scratch:  # short, as Ray's sockets go in it
        cluster = [sys.executable, "-m", "tests.studies.cluster", file, tmp_path / "ray", scratch]
        options = {"cwd": kit.ROOT, "env": os.environ | variables, "timeout": 240}
        done = subprocess.run([*apart, *cluster], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    assert Path(done.stdout.strip()).is_relative_to(tmp_path / "ray"), "it was killed midway"
    assert episodes(tmp_path / "ray") == episodes(local.folder)


def test_it_resumes_skips_what_is_done_and_refuses_a_changed_method(file, tmp_path):
    out = tmp_path / "study"
    with kit.started("study", file, "--out", out) as process:
        kit.until(lambda: len(list(out.glob("*/*/*/episodes.jsonl"))) == 2)
        family = kit.descendants(process.pid)
    kit.until(lambda: not kit.alive(family), 10)
    before = {path: path.read_bytes() for path in out.rglob("episodes.jsonl")}
    planned = tampkit.study(file, out=out, dry_run=True).jobs
    assert [job.status for job in planned] == ["complete", "unfinished", "waiting", "waiting"]
    assert [job.episodes for job in tampkit.study(file, out=out, jobs=2).jobs] == [6] * 4
    assert all(path.read_bytes().startswith(content) for path, content in before.items())
    kit.program(tmp_path)
    with pytest.raises(tampkit.UsageError, match=r"began .* with another program"):
        tampkit.study(file, out=out)


def test_syntheses_share_the_instances_and_one_with_no_program_has_no_score(
    tmp_path, scripted_model
):
    scripted_model([say("a"), say("b"), say(f"```python\n{SOLVER_SOURCE}```")])
    (file := tmp_path / "study.toml").write_text(
        f'environments = "{WAYPOINTS}"\nepisodes = 2\nreplicates = 2\n'
        f'[methods.Given]\nprogram = "{kit.SOLVER}"\n'
        '[methods.Shot]\nagent = "one-shot"\nbudget = 3\n'
    )
    result = tampkit.study(file, out=tmp_path / "study")
    assert [job.status for job in result.jobs] == ["complete", "complete", "no program"]
    assert tampkit.compare(result.folder / "Given", result.folder / "Shot").overall.instances == 2
    assert "no program" in tampkit.report(result.folder, out=tmp_path / "report").read_text()


def test_a_dry_run_prices_the_papers_study_with_no_key_and_makes_nothing(tmp_path):
    done = kit.cli("study", kit.ROOT / "examples" / "paper_study.toml", "--dry-run", cwd=tmp_path)
    assert "for at most $19,600.00" in done.stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (f"{PLAIN}episode = 3\n[methods.A]", "Did you mean episodes"),
        ('environments = ["Motoin2D"]\n[methods.A]', "Did you mean Motion2D"),
        (f'{PLAIN}[methods.A]\n[methods.B]\nagnt = "claude"', "Did you mean agent"),
        (f'{PLAIN}[methods.A]\n[methods.B]\nagent = "cluade"', "Did you mean claude"),
        (f'{PLAIN}[methods.A]\nagent = "codex"\neffort = ["low", "hihg"]', "Did you mean high"),
        (f'{PLAIN}[methods.A]\nagent = "codex"\nbudget = "20"', 'budget is "20". Expected `float`'),
        (f"{PLAIN}[methods.A]\nseed = 1", "at the top of the file"),
        (f"{PLAIN}counts = [99]\n[methods.A]", "cannot be built with object count 99"),
        (f'{PLAIN}[methods.A]\nprogram = "gone"', "no program at"),
        (f'{PLAIN}[methods."a b"]\n[methods.A-B]', "share the folder"),
        (PLAIN, "no methods"),
    ],
)
def test_a_mistake_is_refused_before_any_job_starts(tmp_path, text, advice):
    (file := tmp_path / "study.toml").write_text(text)
    with pytest.raises(tampkit.UsageError, match=advice):
        tampkit.study(file, out=tmp_path / "study")
    assert not (tmp_path / "study").exists()
