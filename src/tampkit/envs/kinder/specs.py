"""The benchmark's table: counts and horizons as in arXiv 2609.30233, and how to build each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

from tampkit.envs.protocol import Environment, EnvSpec

TASKS = Path(__file__).parent / "tasks"
Counts = tuple[int, ...]


@dataclass(frozen=True)
class Recipe:
    """Where KinDER keeps an environment, and its arguments for a count."""

    spec: EnvSpec
    module: str
    kind: str
    """The class's name, less `Env` and any `ObjectCentric`."""
    arguments: Callable[[int], dict[str, Any]]


RECIPES: dict[str, Recipe] = {}


def _load(name: str) -> Callable[[], Environment]:
    from tampkit.envs.kinder.adapter import load

    return load(name)


def _task(name: str, family: str) -> str:
    robot = ["gripper"] if family == "dynamic2d" and name != "DynPushT2D" else []
    parts = [name, *robot, family]
    return "\n".join((TASKS / f"{part}.md").read_text(encoding="utf-8") for part in parts)


def _defining_files(name: str) -> list[Path]:
    recipe = RECIPES[name]
    envs = Path(str(metadata.distribution("kindergarden").locate_file("kinder/envs")))
    family = envs / recipe.spec.family
    files = [family / f"{each}.py" for each in (recipe.module, "base_env", "object_types", "utils")]
    if task := recipe.arguments(max(recipe.spec.design_counts)).get("task_config_path"):
        return [family / task, *files, family / "robots" / "tidybot_robot_env.py"]
    return [*files, envs / "utils.py"]


def _env(
    family: str,
    name: str,
    module: str,
    arguments: str | Callable[[int], dict[str, Any]],
    design: Counts,
    held_out: Counts = (),
    buildable: range | Counts | None = None,
    horizon: tuple[int, int] = (300, 150),
    kind: str = "",
    **others: Any,
) -> EnvSpec:
    """`arguments` is the count's keyword, or a function from the count to all keywords."""
    base_steps, steps_per_object = horizon if held_out else (1000, 0)
    spec = EnvSpec(
        name=name,
        family=family,
        counts=design + held_out,
        design_counts=design,
        buildable=buildable or design + held_out,
        base_steps=base_steps,
        steps_per_object=steps_per_object,
        load=partial(_load, name),
        task=partial(_task, name, family),
        source=("kindergarden",),
        defining_files=partial(_defining_files, name),
        **others,
    )
    keywords = arguments if callable(arguments) else lambda count: {arguments: count}
    RECIPES[name] = Recipe(spec, module, kind or name, keywords)
    return spec


def _none(count: int) -> dict[str, Any]:
    return {}


def _halves(count: int) -> dict[str, Any]:
    return {"num_small_circles": count // 2, "num_small_squares": count - count // 2}


def _task_file(name: str, variant: str, count: int) -> dict[str, Any]:
    """KinDER finds a relative path in its own dynamic3d folder."""
    path = f"tasks/{name}/{name}-o{count}{variant}.json"
    return {"task_config_path": path, "num_objects": count, "scene_bg": False,
            "scene_render_camera": "task_view"}  # fmt: skip


def _d3(name: str, *counts: Any, variant: str = "", **others: Any) -> EnvSpec:
    others = {"horizon": (400, 400), "kind": "TidyBot3D"} | others
    arguments = partial(_task_file, name, variant)
    return _env("dynamic3d", name, "envs", arguments, *counts, **others)


_k2, _d2, _k3 = (partial(_env, family) for family in ("kinematic2d", "dynamic2d", "kinematic3d"))

# Each row: design counts, held-out counts, and those that reset in about a second or less.
# fmt: off
SPECS = (
    _k2("Motion2D", "motion2d", "num_passages", (0, 1, 2, 3), (4, 5), range(9)),
    _k2("Obstruction2D", "obstruction2d", "num_obstructions", (0, 1, 2), (3, 4), range(5)),
    _k2("ClutteredRetrieval2D", "clutteredretrieval2d", "num_obstructions",
        (1, 3, 5, 10), (15, 20, 25), range(41)),
    _k2("ClutteredStorage2D", "clutteredstorage2d", "num_blocks",
        (1, 3, 7), (11, 15), range(1, 32, 2)),
    _k2("StickButton2D", "stickbutton2d", "num_buttons", (1, 2, 3), (5, 10), range(1, 51)),
    _k2("PushPullHook2D", "pushpullhook2d", _none, (1,)),
    _d2("DynObstruction2D", "dyn_obstruction2d", "num_obstructions", (0, 1, 2), (3,), range(4)),
    _d2("DynPushPullHook2D", "dyn_pushpullhook2d", "num_obstructions",
        (0, 1, 2, 3), (5, 10), range(11)),
    _d2("DynPushT2D", "dyn_pusht2d", "num_tee", (1,)),
    _d2("DynScoopPour2D", "dyn_scooppour2d", _halves, (10, 20, 30), (50,), range(1, 101)),
    _k3("BaseMotion3D", "base_motion3d", _none, (1,)),
    _k3("Table3D", "table3d", "num_cubes", (1, 2, 3, 4), (6, 8, 10), range(1, 17)),
    _k3("Transport3D", "transport3d", lambda count: {"num_cubes": count, "num_boxes": 1},
        (1, 2), (3, 4), range(1, 11), horizon=(500, 400)),
    _k3("Obstruction3D", "obstruction3d", "num_obstructions", (0, 1, 2), (3, 4), range(11)),
    _k3("Packing3D", "packing3d", "num_parts", (1, 2), (3,), range(1, 5)),
    _d3("BalanceBeam3D", (3,)),
    _d3("ConstrainedCupboard3D", (1, 2, 3), (4, 5, 6)),
    _d3("Dynamo3D", (1, 3), (12,)),
    _d3("Rearrange3D", (2,), variant="-put_the_boxed_drink_and_the_can_next_to_the_bowl"),
    _d3("ScoopPour3D", (10,), (20, 30, 40, 50), (10, 20, 30, 40, 50, 100), horizon=(600, 20)),
    _d3("Shelf3D", (1, 2), (3, 4, 6, 8)),
    _d3("SortClutteredBlocks3D", (4,), (20,), horizon=(400, 200),
        variant="-sort_the_cluttered_blocks_into_bins"),
    _d3("SweepIntoDrawer3D", (5,)),
    _d3("SweepSimple3D", (1, 5), (10, 50), horizon=(600, 20),
        variant="-sweep_the_blocks_to_the_left_side_of_the_kitchen_island"),
    _d3("Tossing3D", (1,), (2,), short_action=11),
)
# fmt: on
