"""The paper's second setting, in which the simulator's code is in view."""

from tampkit.envs.protocol import EnvSpec
from tampkit.sandbox.bubblewrap import Sandbox
from tampkit.sandbox.mounts import library_mounts


def with_source(sandbox: Sandbox, spec: EnvSpec) -> Sandbox:
    """`sandbox`, with the simulator and the libraries that it needs importable, offline."""
    variables = {"DISABLE_AUTO_DYNAMIC3D_SCENES_DOWNLOAD": "1"}
    return sandbox.extend(library_mounts(spec.source, spec.source_paths), variables)
