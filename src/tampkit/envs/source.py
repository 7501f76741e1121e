"""Sandboxes with the simulator's code in view: the paper's second setting, and the planner's."""

from importlib.metadata import distribution
from pathlib import Path

from tampkit.envs.protocol import EnvSpec
from tampkit.sandbox.bubblewrap import Sandbox
from tampkit.sandbox.mounts import PACKAGE, SITE, Detour, Mount, library_mounts

MESHES = "kinder/envs/dynamic3d/models/assets"
"""A reset writes the meshes that it generates under here."""
CATALOG = ("envs", "errors.py", "toml.py")
"""All of tampkit that the catalog imports."""


def with_source(sandbox: Sandbox, spec: EnvSpec) -> Sandbox:
    """`sandbox`, with the simulator and the libraries that it needs importable, offline."""
    variables = {"DISABLE_AUTO_DYNAMIC3D_SCENES_DOWNLOAD": "1"}
    mounts = library_mounts(spec.source, spec.source_paths)
    if spec.family == "dynamic3d":
        assets = Path(str(distribution("kindergarden").locate_file(MESHES)))
        mounts += (Detour(assets, f"{SITE}/{MESHES}", name=".tmp"),)
    return sandbox.extend(mounts, variables)


def with_planning(sandbox: Sandbox) -> Sandbox:
    """`sandbox`, with the planner's library, and our environments for it to simulate with.

    These hold the held-out counts, so this is never for an agent or its program.
    """
    ours = (Mount(PACKAGE / name, f"{SITE}/tampkit/{name}") for name in CATALOG)
    libraries = library_mounts(["bilevel-planning"], [])
    return sandbox.extend(mount for mount in (*ours, *libraries) if mount not in sandbox.mounts)
