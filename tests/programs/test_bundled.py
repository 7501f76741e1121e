"""Every bundled program, exported, under the rules of any other program."""

import ast
import json
import subprocess
import sys

import pytest

import tampkit
from tampkit.envs.protocol import PROGRAMS
from tests.kit import ROOT

BUNDLED = [spec for spec in tampkit.environments("benchmark") if spec.bundled_module()]
CLOCKS_AND_FILES = {"time", "datetime", "os", "sys", "pathlib", "importlib", "subprocess"}


@pytest.mark.parametrize("spec", BUNDLED, ids=lambda spec: spec.name)
def test_it_solves_an_instance_in_bounds(tmp_path, spec):
    count = spec.counts[0] if spec.family == "dynamic3d" else spec.design_counts[-1]
    (episode,) = tampkit.evaluate(
        spec.name, episodes=1, counts=[count], seed=4, workers=1, out=tmp_path
    ).episodes
    assert (episode.outcome, episode.clipped_steps) == ("solved", 0)


@pytest.mark.parametrize("env", ["Motion2D", "DynPushT2D", "Table3D", "Dynamo3D", "PddlBlocked"])
def test_exported_it_does_the_same_over_the_stock_simulator(tmp_path, env):
    folder = tampkit.export(env, tmp_path / "program")
    result = tampkit.evaluate(
        env, program=folder, episodes=2, seed=4, workers=1, out=tmp_path / "r"
    )
    call = [env, folder, "--episodes", 2, "--seed", 4]
    command = [sys.executable, ROOT / "benchmarks" / "plain_loop.py", *map(str, call)]
    plain = json.loads(subprocess.check_output(command).splitlines()[-1])
    assert [(e["solved"], e["steps"]) for e in plain] == [(True, e.steps) for e in result.episodes]


def test_programs_import_only_each_other_and_plain_libraries():
    allowed = (set(sys.stdlib_module_names) - CLOCKS_AND_FILES) | {"numpy", "scipy"}
    imported = set()
    for path in PROGRAMS.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module)
    assert "numpy" in imported
    assert {name.partition(".")[0] for name in imported} <= allowed


def test_export_never_overwrites(tmp_path):
    (tmp_path / "approach.py").write_text("mine")
    with pytest.raises(tampkit.UsageError, match="not an empty folder"):
        tampkit.export("Motion2D", tmp_path)
    assert (tmp_path / "approach.py").read_text() == "mine"
