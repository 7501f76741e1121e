"""The speed-ups change no bit. They patch a whole process, so only child processes apply them."""

import subprocess
import sys
from dataclasses import replace

import mujoco
import numpy as np
import pytest

from benchmarks.identical import Case, Comparison, Trace, compare, digest
from tampkit.envs import catalog
from tampkit.envs.kinder import speedups
from tampkit.envs.kinder.speedups.drawers import Drawers
from tampkit.errors import UsageError

STEPS = {"kinematic2d": 150, "dynamic2d": 150, "kinematic3d": 24, "dynamic3d": 8}
DRAWN = {"StickButton2D", "DynObstruction2D", "Table3D", "Shelf3D"}


def short_episodes(family):
    for spec in catalog.environments(family):
        count = spec.counts[0] if family == "dynamic3d" else spec.design_counts[-1]
        yield Case(spec.name, count, 0, STEPS[family], picture_at=2 if spec.name in DRAWN else None)
        if family != "dynamic3d":
            yield Case(spec.name, count, 1, STEPS[family] // 2, random=True)


@pytest.mark.parametrize("family", speedups.FAMILIES)
def test_patched_episodes_and_pictures_match_stock_ones(family):
    results = compare(short_episodes(family))
    assert results
    assert all(len(set(result.stock.digests)) > 1 for result in results)
    assert [(r.case, r.first_difference) for r in results if r.first_difference is not None] == []


def test_a_step_that_diverges_matches_the_stock_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    actions = [np.zeros(11), np.array([1e9] + [0.0] * 10), np.full(11, 0.05)]
    (result,) = compare([Case("Shelf3D", 1, 0, actions=actions)])
    assert "QACC" in (tmp_path / "MUJOCO_LOG.TXT").read_text()
    assert result.first_difference is None


def test_the_comparison_notices_one_bit_a_dtype_and_a_missing_step():
    value = np.array([1.0])
    others = [np.nextafter(value, 2), value.view(np.int64), value[None]]
    assert all(digest(other) != digest(value) for other in others)
    assert digest(value, -1.0, False) != digest(value, -1, False)
    whole = Trace(digests=["a", "b"])
    cut = Comparison(Case("Motion2D", 0, 0), whole, replace(whole, digests=["a"]))
    assert cut.first_difference == 1


CABINET = """
<mujoco><option gravity="0 0 0"/><worldbody>
  <body pos="0.25 0 0"><geom type="box" size=".1 .1 .1"/></body>
  <body><joint type="slide" axis="1 0 0"/><geom type="box" size=".1 .1 .1"/></body>
  <body pos="-1 0 0"><freejoint/><geom size=".1"/></body>
</worldbody></mujoco>
"""


def test_a_step_in_which_a_resting_drawer_is_hit_is_declared_void():
    model = mujoco.MjModel.from_xml_string(CABINET)
    full, spared, drawers = mujoco.MjData(model), mujoco.MjData(model), Drawers(model)
    for data in (full, spared):
        data.qvel[1] = 2.0
        mujoco.mj_forward(model, data)

    mujoco.mj_step(model, full, 100)
    assert drawers.advance(model, spared, 100)
    assert spared.qpos.tobytes() == full.qpos.tobytes()

    mujoco.mj_step(model, full, 300)
    assert not drawers.advance(model, spared, 300)
    assert full.qpos[0] < 0.06 < spared.qpos[0], "spared of its tests, it enters the cabinet"


def test_applying_twice_is_harmless_and_imports_only_the_family():
    script = (
        "import sys; from tampkit.envs.kinder.speedups import apply;"
        "apply('kinematic2d'); apply('kinematic2d');"
        "print(sorted({'matplotlib', 'mujoco', 'pybullet', 'pymunk'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_an_unknown_family_is_refused_with_the_known_ones():
    with pytest.raises(UsageError, match=r"'planar'.*kinematic2d"):
        speedups.apply("planar")
