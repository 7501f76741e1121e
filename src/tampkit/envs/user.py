"""A user's own Gymnasium environment, named as `module:factory` or `path/to/file.py:factory`."""

import contextlib
import importlib
import inspect
import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from tampkit import processes
from tampkit.envs.definitions import of_loaded_code
from tampkit.envs.protocol import EnvSpec
from tampkit.errors import UsageError

Count = Annotated[int, msgspec.Meta(ge=0)]
Counts = Annotated[tuple[Count, ...], msgspec.Meta(min_length=1)]
DEFAULT_HORIZON = 1000
NO_PICTURE = (
    "The environment draws no picture. Give it a render() that returns an RGB array of uint8, as "
    'Gymnasium\'s do with render_mode="rgb_array".'
)

_imported: dict[str, dict[str, Any]] = {}


class Metadata(msgspec.Struct, forbid_unknown_fields=True):
    """What an environment may say about itself in `metadata["tampkit"]`."""

    task: str = ""
    counts: Counts | None = None
    design_counts: Counts | None = None
    max_count: Count | None = None
    horizon: Annotated[int, msgspec.Meta(ge=1)] | None = None
    steps_per_object: Count = 0


class UserEnvironment:
    """Holds a Gymnasium environment to our protocol, in which `terminated` means solved."""

    def __init__(self, factory: Callable[[], Any], counted: bool) -> None:
        self._env, self._counted = factory(), counted

    def __getattr__(self, name: str) -> Any:
        return getattr(self._env, name)

    def reset(self, *, seed: int, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        state, info = self._env.reset(seed=seed, options=options if self._counted else None)
        return self._observation(state), info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        state, reward, terminated, truncated, info = self._env.step(action)
        # Gymnasium also terminates on failure; its convention for telling which is `is_success`.
        solved = info.get("is_success", info.get("success", terminated))
        return self._observation(state), reward, solved, truncated or terminated, info

    def render(self) -> Any:
        core = getattr(self._env, "unwrapped", self._env)
        modes = getattr(core, "metadata", {}).get("render_modes", ())
        if "rgb_array" in modes and getattr(core, "render_mode", None) is None:
            core.render_mode = "rgb_array"
        frame: Any = None
        with contextlib.suppress(NotImplementedError):
            frame = self._env.render() if hasattr(self._env, "render") else None
        if np.ndim(frame) != 3 or np.asarray(frame).dtype.kind not in "ui":
            raise UsageError(NO_PICTURE)
        return frame

    def _observation(self, state: Any) -> Any:
        return state if hasattr(state, "type_features") else np.asarray(state)


def search(directory: Path) -> None:
    """Let `user_spec` find modules in `directory`, without hiding any installed one."""
    if str(directory) not in sys.path:
        sys.path.append(str(directory))


def user_spec(name: str) -> EnvSpec:
    """The spec of `module:factory`, read from an environment that the factory builds."""
    # A child imports the first that it is asked for, and no other: their modules may share names.
    if processes.in_child() and (name in _imported or not _imported):
        facts = _imported[name] = _imported.get(name) or _read(name)
    else:
        search(Path.cwd())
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
        source=("gymnasium",),
        source_paths=(facts["path"],),
    )


def _factory(name: str) -> Callable[[], Any]:
    module, _, attribute = name.rpartition(":")
    if module.endswith(".py"):
        files = (Path(folder, module) for folder in (str(Path.cwd()), *reversed(sys.path)))
        if (file := next(filter(Path.is_file, files), None)) is None:
            raise UsageError(f"There is no file {module}.")
        if (folder := str(file.resolve().parent)) not in sys.path[:1]:
            sys.path.insert(0, folder)
        module = file.stem
    if module in ("", "__main__"):
        raise UsageError(f"{name!r} must name a module that other processes can import.")
    try:
        factory = getattr(importlib.import_module(module), attribute, None)
    except Exception as error:
        raise UsageError(f"Cannot import {module}: {error!r}") from error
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
    kind = type(getattr(env, "unwrapped", env))
    top = sys.modules[kind.__module__.partition(".")[0]]
    packages = {top.__name__, str(getattr(factory, "__module__", "")).partition(".")[0]}
    facts = {
        "definition": of_loaded_code(packages),
        "metadata": msgspec.to_builtins(said),
        "max_episode_steps": getattr(getattr(env, "spec", None), "max_episode_steps", None),
        "docstring": inspect.cleandoc(kind.__doc__ or ""),
        "path": next(iter(getattr(top, "__path__", [])), top.__file__),
    }
    env.close()
    return facts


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
