"""Speed-ups of the dynamic 3D environments."""

from tampkit.envs.kinder.speedups import states


def install() -> None:
    """Patch the family."""
    states.install()
