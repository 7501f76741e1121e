"""A user's own Gymnasium environment, named as `module:factory` or `path/to/file.py:factory`."""

import importlib
import inspect
import os
import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import msgspec

from tampkit import processes
from tampkit.envs.definitions import of_loaded_code
from tampkit.envs.protocol import EnvSpec
from tampkit.envs.user_adapter import UserEnvironment
from tampkit.errors import UsageError

Count = Annotated[int, msgspec.Meta(ge=0)]
Counts = Annotated[tuple[Count, ...], msgspec.Meta(min_length=1)]
DEFAULT_HORIZON = 1000
DIRECTORY = "TAMPKIT_DIRECTORY"

_imported: dict[str, dict[str, Any]] = {}


class Metadata(msgspec.Struct, forbid_unknown_fields=True):
    """What an environment may say about itself in `metadata["tampkit"]`."""

    task: str = ""
    counts: Counts | None = None
    design_counts: Counts | None = None
    max_count: Count | None = None
    horizon: Annotated[int, msgspec.Meta(ge=1)] | None = None
    steps_per_object: Count = 0


def search(directory: Path) -> None:
    """Have the children started from now on look there, or here if it has been moved away."""
    os.environ[DIRECTORY] = str(directory if directory.is_dir() else Path.cwd())


def user_spec(name: str) -> EnvSpec:
    """The spec of `module:factory`, read from an environment that the factory builds."""
    # A child imports the first that it is asked for, and no other: their modules may share names.
    if processes.in_child() and (name in _imported or not _imported):
        facts = _imported[name] = _imported.get(name) or _read(name)
    else:
        facts = processes.call(_read, name=name)
    said = msgspec.convert(facts["metadata"], Metadata)
    counts = said.counts or said.design_counts or (1,)
    design_counts = said.design_counts or counts
    known = sorted({*counts, *design_counts})
    counted = bool(said.counts or said.design_counts)
    return EnvSpec(
        name=name,
        family="user",
        definition=lambda: facts["definition"],
        counts=counts,
        design_counts=design_counts,
        buildable=range(known[0], max(known[-1], said.max_count or 0) + 1)
        if said.max_count
        else tuple(known),
        base_steps=said.horizon or facts["max_episode_steps"] or DEFAULT_HORIZON,
        steps_per_object=said.steps_per_object,
        load=lambda: partial(UserEnvironment, _factory(name), counted),
        task=lambda: inspect.cleandoc(said.task) or facts["docstring"],
        sets_states=facts["sets_states"],
        source=("gymnasium",),
        source_paths=(facts["path"],),
    )


def _factory(name: str) -> Callable[[], Any]:
    module, _, attribute = name.rpartition(":")
    directory, file = os.environ.get(DIRECTORY, str(Path.cwd())), None
    if directory not in sys.path:
        sys.path.append(directory)  # Last, so that it hides no installed module.
    if module.endswith(".py"):
        if not (file := Path(directory, Path(module).expanduser()).resolve()).is_file():
            raise UsageError(f"There is no file {module} in {directory}.")
        if str(file.parent) not in sys.path[:1]:
            sys.path.insert(0, str(file.parent))
        module = file.stem
    if module in ("", "__main__"):
        raise UsageError(f"{name!r} must name a module that other processes can import.")
    try:
        imported = importlib.import_module(module)
    except Exception as error:
        in_package = file and file.with_name("__init__.py").exists()
        hint = f"\nName a module of a package as PACKAGE.{module}:{attribute}" * bool(in_package)
        raise UsageError(f"Cannot import {module}: {error!r}{hint}") from error
    if file and Path(getattr(imported, "__file__", None) or "").resolve() != file:
        raise UsageError(f"Python has another module named {module}. Rename {file}.")
    factory = getattr(imported, attribute, None)
    if not callable(factory):
        raise UsageError(f"{module} has no function or class named {attribute!r}.")
    return factory


def _read(name: str) -> dict[str, Any]:
    factory = _factory(name)
    try:
        with processes.simulator_deadline():
            env = factory()
    except Exception as error:
        raise UsageError(f"{name} failed when called:\n{traceback.format_exc(-3)}") from error
    _require_interface(name, env)
    try:
        said = msgspec.convert(getattr(env, "metadata", {}).get("tampkit", {}), Metadata)
    except msgspec.ValidationError as error:
        keys = ", ".join(Metadata.__struct_fields__)
        raise UsageError(f'metadata["tampkit"] of {name}: {error}. Keys: {keys}.') from error
    limit = _time_limit(env)
    if limit and said.horizon and limit < said.horizon:
        raise UsageError(
            f"{name} has a horizon of {said.horizon}, and a TimeLimit that ends it after {limit} "
            "steps. Remove one of them."
        )
    kind = type(getattr(env, "unwrapped", env))
    top = sys.modules[kind.__module__.partition(".")[0]]
    packages = {top.__name__, str(getattr(factory, "__module__", "")).partition(".")[0]}
    facts = {
        "sets_states": hasattr(env, "set_state"),
        "definition": of_loaded_code(packages),
        "metadata": msgspec.to_builtins(said),
        "max_episode_steps": limit,
        "docstring": inspect.cleandoc(kind.__doc__ or ""),
        "path": next(iter(getattr(top, "__path__", [])), top.__file__),
    }
    env.close()
    return facts


def _time_limit(env: Any) -> int | None:
    """The steps that its tightest TimeLimit wrapper allows, or else its registration."""
    limits, registered = [], getattr(getattr(env, "spec", None), "max_episode_steps", None)
    while env is not None:
        own = getattr(env, "__dict__", {})
        limits.append(own.get("_max_episode_steps"))
        env = own.get("env")
    return min(filter(None, limits), default=registered)


def _require_interface(name: str, env: Any) -> None:
    needed = ("reset", "step", "close", "action_space", "observation_space")
    if missing := [part for part in needed if not hasattr(env, part)]:
        raise UsageError(
            f"{name} returned no Gymnasium environment: it lacks {', '.join(missing)}."
        )
    if not hasattr(env.action_space, "low"):
        raise UsageError(f"The action space of {name} is {env.action_space}; it must be a Box.")
    if not any(hasattr(env.observation_space, part) for part in ("low", "type_features")):
        raise UsageError(
            f"The observation space of {name} is {env.observation_space}. It must be a Box (see "
            "gymnasium.wrappers.FlattenObservation), or object-centric with `type_features`."
        )
