"""Environments by name."""

from tampkit.envs.kinder.specs import SPECS
from tampkit.envs.protocol import EnvSpec
from tampkit.errors import UsageError, unknown

CATALOG: tuple[EnvSpec, ...] = SPECS
SUITES: dict[str, tuple[EnvSpec, ...]] = {
    **{
        family: tuple(spec for spec in CATALOG if spec.family == family)
        for family in dict.fromkeys(spec.family for spec in CATALOG)
    },
    "benchmark": CATALOG,
}


def lookup(name: str) -> EnvSpec:
    """One environment: a catalog name in any letter case, or `module:factory`."""
    if ":" in name:
        from tampkit.envs.user import user_spec

        return user_spec(name)
    for spec in CATALOG:
        if spec.name.lower() == name.lower():
            return spec
    if suite := SUITES.get(name.lower()):
        names = ", ".join(spec.name for spec in suite)
        raise UsageError(f"{name} is a suite, and this takes one environment: {names}.")
    raise unknown("environment", name, [*(spec.name for spec in CATALOG), *SUITES])


def environments(name: str = "benchmark") -> tuple[EnvSpec, ...]:
    """The environments of a suite, or the one that `name` names."""
    return SUITES.get(name.lower()) or (lookup(name),)
