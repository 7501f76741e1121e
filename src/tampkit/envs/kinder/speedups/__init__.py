"""Patches that make KinDER faster and leave every observation, reward and outcome as it was.

They are written against the pinned versions of KinDER and its helper libraries. Each patch says
why its result is identical, and `benchmarks/identical.py` checks that over whole episodes.
"""

from functools import cache
from importlib import import_module

from tampkit.errors import UsageError

FAMILIES = ("kinematic2d", "dynamic2d", "kinematic3d", "dynamic3d")


@cache
def apply(family: str) -> None:
    """Patch one family's simulator in this process. Call it before importing the family."""
    if family not in FAMILIES:
        raise UsageError(f"KinDER has no family {family!r}. It has {', '.join(FAMILIES)}.")
    import_module(f"{__name__}.{family}").install()
