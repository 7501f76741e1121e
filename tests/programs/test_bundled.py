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
def test_it_solves_instances_in_bounds_as_it_does_over_stock_kinder(tmp_path, spec):
    folder = tampkit.export(spec.name, tmp_path / "program")
    counts = sorted({spec.counts[0], spec.design_counts[-1]})
    result = tampkit.evaluate(
        spec.name,
        program=folder,
        episodes=2,
        counts=counts,
        seed=4,
        workers=1,
        out=tmp_path / "run",
    )
    assert [(each.outcome, each.clipped_steps) for each in result.episodes] == [("solved", 0)] * 2

    call = [spec.name, folder, "--episodes", 2, "--seed", 4, "--counts", *counts]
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
