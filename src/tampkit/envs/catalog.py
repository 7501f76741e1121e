"""Environments and tasks by name."""

from functools import partial
from pathlib import Path

from tampkit.envs.definitions import of_task
from tampkit.envs.kinder.specs import SPECS as KINDER
from tampkit.envs.pddlstream.specs import SPECS as PDDLSTREAM
from tampkit.envs.protocol import EnvSpec, Spec, TaskSpec
from tampkit.errors import UsageError, unknown

TASKS = Path(__file__).parents[1] / "home" / "tasks"


def _task(name: str, family: str, file: Path) -> TaskSpec:
    return TaskSpec(name=name, family=family, file=file, definition=partial(of_task, file))


CATALOG: tuple[EnvSpec, ...] = (*KINDER, *PDDLSTREAM)
HOME = tuple(
    _task(f"T{n}", "kitchen" if n <= 10 else "house", TASKS / f"T{n}.toml") for n in range(1, 14)
)
EVERYTHING: tuple[Spec, ...] = (*CATALOG, *HOME)
SUITES: dict[str, tuple[Spec, ...]] = {
    **{
        family: tuple(spec for spec in EVERYTHING if spec.family == family)
        for family in dict.fromkeys(spec.family for spec in EVERYTHING)
    },
    "benchmark": CATALOG,
}


def find(name: str | Path) -> Spec:
    """One environment or task: a catalog name in any letter case, a task file or module:factory."""
    if not isinstance(name, str | Path):
        raise UsageError(f"{name!r} is not a name. Name your own environment as 'module:factory'.")
    if (name := str(name)).lower().endswith(".py"):
        raise UsageError(f"Name the class or function in that file too: {name}:FACTORY")
    if name.lower().endswith(".toml"):
        from tampkit.home.task import load_task

        file = Path(name).expanduser().absolute()
        return _task(load_task(file).name, "task file", file)
    if ":" in name:
        from tampkit.envs import user

        user.search(Path.cwd())
        return user.user_spec(name)
    for spec in EVERYTHING:
        if spec.name.lower() == name.lower():
            return spec
    if name.lower() in SUITES:
        raise not_one(name)
    raise unknown("environment", name, [*(spec.name for spec in EVERYTHING), *SUITES])


def not_one(suite: str) -> UsageError:
    names = ", ".join(spec.name for spec in SUITES[suite.lower()])
    return UsageError(f"{suite} is a suite, and this takes one environment: {names}.")


def lookup(name: str) -> EnvSpec:
    """As `find`, where a task in the home will not do, and a user's own has been searched for."""
    if ":" in name:
        from tampkit.envs import user

        return user.user_spec(name)
    if not isinstance(spec := find(name), EnvSpec):
        raise UsageError(f"{name} is a task in the home. Use tampkit act or tampkit evaluate.")
    return spec


def environments(name: str | Path | None = None) -> tuple[Spec, ...]:
    """The members of a suite, the one that `name` names, or by default the whole catalog."""
    return EVERYTHING if name is None else SUITES.get(str(name).lower()) or (find(name),)
