"""Speed-ups of the dynamic 2D environments."""

from tampkit.envs.kinder.speedups import collisions, shapes, states


def install() -> None:
    """Patch the family."""
    states.install()
    shapes.install()
    collisions.install()
