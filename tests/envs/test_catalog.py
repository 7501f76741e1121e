import re
import subprocess
import sys

import pytest

from tampkit.envs import catalog
from tampkit.errors import UsageError

# From arXiv 2609.30233: name, design counts, held-out counts, and the horizon a + b n.
PAPER = {
    "kinematic2d": [
        ("Motion2D", (0, 1, 2, 3), (4, 5), 300, 150),
        ("Obstruction2D", (0, 1, 2), (3, 4), 300, 150),
        ("ClutteredRetrieval2D", (1, 3, 5, 10), (15, 20, 25), 300, 150),
        ("ClutteredStorage2D", (1, 3, 7), (11, 15), 300, 150),
        ("StickButton2D", (1, 2, 3), (5, 10), 300, 150),
        ("PushPullHook2D", (1,), (), 1000, 0),
    ],
    "dynamic2d": [
        ("DynObstruction2D", (0, 1, 2), (3,), 300, 150),
        ("DynPushPullHook2D", (0, 1, 2, 3), (5, 10), 300, 150),
        ("DynPushT2D", (1,), (), 1000, 0),
        ("DynScoopPour2D", (10, 20, 30), (50,), 300, 150),
    ],
    "kinematic3d": [
        ("BaseMotion3D", (1,), (), 1000, 0),
        ("Table3D", (1, 2, 3, 4), (6, 8, 10), 300, 150),
        ("Transport3D", (1, 2), (3, 4), 500, 400),
        ("Obstruction3D", (0, 1, 2), (3, 4), 300, 150),
        ("Packing3D", (1, 2), (3,), 300, 150),
    ],
    "dynamic3d": [
        ("BalanceBeam3D", (3,), (), 1000, 0),
        ("ConstrainedCupboard3D", (1, 2, 3), (4, 5, 6), 400, 400),
        ("Dynamo3D", (1, 3), (12,), 400, 400),
        ("Rearrange3D", (2,), (), 1000, 0),
        ("ScoopPour3D", (10,), (20, 30, 40, 50), 600, 20),
        ("Shelf3D", (1, 2), (3, 4, 6, 8), 400, 400),
        ("SortClutteredBlocks3D", (4,), (20,), 400, 200),
        ("SweepIntoDrawer3D", (5,), (), 1000, 0),
        ("SweepSimple3D", (1, 5), (10, 50), 600, 20),
        ("Tossing3D", (1,), (2,), 400, 400),
    ],
    "pddlstream": [
        ("PddlPacking", (1, 2, 3), (4, 5), 120, 90),
        ("PddlBlocked", (0, 1, 2), (3, 4), 320, 20),
        ("PddlRovers", (1, 2, 3), (4,), 250, 60),
    ],
}
ROWS = [row for rows in PAPER.values() for row in rows]


def test_suites_list_the_environments_in_the_papers_order():
    for family, rows in PAPER.items():
        assert [spec.name for spec in catalog.SUITES[family]] == [row[0] for row in rows]
    assert [spec.name for spec in catalog.SUITES["benchmark"]] == [row[0] for row in ROWS]


@pytest.mark.parametrize(("name", "design", "held_out", "base", "per_object"), ROWS)
def test_counts_and_horizons_are_the_papers(name, design, held_out, base, per_object):
    spec = catalog.lookup(name)
    assert (spec.design_counts, spec.counts) == (design, design + held_out)
    assert (spec.base_steps, spec.steps_per_object) == (base, per_object)
    assert set(spec.counts) <= set(spec.buildable)
    assert spec.fixed == (not held_out)


@pytest.mark.parametrize("name", [row[0] for row in ROWS])
def test_a_task_text_has_each_section_once(name):
    headings = re.findall(r"^#+ .*", catalog.lookup(name).task(), re.MULTILINE)
    assert {"## Task", "## Goal", "## Robot", "## Actions"} <= set(headings)
    assert len(headings) == len(set(headings))


def test_names_are_found_in_any_letter_case():
    assert catalog.lookup("shelf3d").name == "Shelf3D"
    assert catalog.environments("SHELF3D") == (catalog.lookup("Shelf3D"),)
    assert catalog.environments("Dynamic2D") == catalog.SUITES["dynamic2d"]


@pytest.mark.parametrize(
    ("name", "message"), [("Shelf3", "Did you mean Shelf3D"), ("dynamic2d", "is a suite")]
)
def test_a_name_of_no_single_environment_is_refused(name, message):
    with pytest.raises(UsageError, match=message):
        catalog.lookup(name)


def test_the_catalog_imports_no_simulator():
    code = "import sys, tampkit.envs.catalog; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "gymnasium", "kinder", "pybullet"} & set(loaded)
