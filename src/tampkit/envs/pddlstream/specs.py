"""The benchmark's rows for these environments: counts and horizons as in arXiv 2609.30233."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tampkit.envs.protocol import Environment, EnvSpec

TASKS = Path(__file__).parent / "tasks"
SCENES = Path(__file__).parent / "pddl_scenes"
"""All that `--source` shows of tampkit. This table is outside it, as it has the held-out counts."""
LIBRARIES = ("example-robot-data", "pillow", "pybullet-arm64", "shapely")


def _load(name: str) -> Callable[[], Environment]:
    from tampkit.envs.pddlstream.adapter import load

    return load(name)


def _task(*parts: str) -> str:
    return "\n".join((TASKS / f"{part}.md").read_text(encoding="utf-8") for part in parts)


def _env(
    name: str,
    design: tuple[int, ...],
    held_out: tuple[int, ...],
    buildable: range,
    horizon: tuple[int, int],
    *shared_texts: str,
) -> EnvSpec:
    return EnvSpec(
        name=name,
        family="pddlstream",
        counts=design + held_out,
        design_counts=design,
        buildable=buildable,
        base_steps=horizon[0],
        steps_per_object=horizon[1],
        load=partial(_load, name),
        task=partial(_task, name, *shared_texts),
        source=LIBRARIES,
        source_paths=(str(SCENES),),
    )


SPECS = (
    # The plate is 3.857 blocks wide. Ten squares need 3.707, and the best known eleven 3.877.
    _env("PddlPacking", (1, 2, 3), (4, 5), range(1, 11), (120, 90), "pr2"),
    # Scattered at random, some 25 spares fill the far table.
    _env("PddlBlocked", (0, 1, 2), (3, 4), range(21), (320, 20), "pr2"),
    # Each objective has a mound to itself.
    _env("PddlRovers", (1, 2, 3), (4,), range(1, 5), (250, 60)),
)
