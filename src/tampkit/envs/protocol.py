"""What an environment is. Nothing heavy is imported here, so that `tampkit list` is instant."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from tampkit.errors import UsageError

if TYPE_CHECKING:
    from numpy.typing import NDArray

PROGRAMS = Path(__file__).parents[1] / "programs"


class Environment(Protocol):
    """A Gymnasium environment whose instance depends on a seed and an object count alone.

    An observation is an array, or an object-centric state (`data` and `type_features`, as in
    `relational_structs`). Both spaces are read after each reset, so they may follow the count.
    """

    @property
    def action_space(self) -> Any:
        """A `Box`."""

    @property
    def observation_space(self) -> Any:
        """A `Box`, or an object-centric space with `types` and `type_features`."""

    def reset(self, *, seed: int, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        """Start the instance of `seed` and `options["object_count"]`."""

    def step(self, action: NDArray[Any]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Apply an action that is inside the space. `terminated` means solved."""

    def render(self) -> NDArray[Any]:
        """The current state as an RGB picture, (height, width, 3), uint8. Changes nothing."""

    def close(self) -> None:
        """Release the simulator."""


@dataclass(frozen=True, kw_only=True)
class Spec:
    """A family of problems, whose instances are told apart by a seed and an object count."""

    name: str
    family: str
    counts: tuple[int, ...] = (1,)
    """The object counts that evaluation cycles through."""
    buildable: range | tuple[int, ...] = (1,)
    """Every count for which the simulator builds an instance in reasonable time."""
    definition: Callable[[], str | None] = lambda: None
    """A fingerprint of what defines it, where a user can change that."""

    @property
    def fixed(self) -> bool:
        """Whether there is just one object count."""
        return len(self.buildable) == 1

    def bundled_module(self) -> Path | None:
        """The file that defines the bundled program, if there is one."""
        path = PROGRAMS / self.family / f"{self.name.lower()}.py"
        return path if self.family != "user" and path.is_file() else None

    def require_count(self, count: int) -> None:
        """Refuse a count that the simulator cannot build."""
        if count in self.buildable:
            return
        valid = self.buildable
        shown = [valid[0], valid[1], "...", valid[-1]] if len(valid) > 8 else valid
        raise UsageError(
            f"{self.name} cannot be built with object count {count}. "
            f"It takes {', '.join(map(str, shown))}."
        )


@dataclass(frozen=True, kw_only=True)
class EnvSpec(Spec):
    """An `Environment`: fully observed, and driven by an action at every step."""

    design_counts: tuple[int, ...]
    """The counts that an unpinned reset draws from during synthesis."""
    base_steps: int
    steps_per_object: int = 0
    load: Callable[[], Callable[[], Environment]]
    """Imports the simulator and returns its factory. The process may fork between the two."""
    task: Callable[[], str]
    """Markdown on the task, observation, actions and goal; no counts, horizon or time limit."""
    source: tuple[str, ...] = ()
    """The distributions that `--source` reveals, with all that they require."""
    source_paths: tuple[str, ...] = ()
    """Modules or packages outside any distribution that `--source` reveals."""
    defining_files: Callable[[], list[Path]] | None = None
    """The files to show a model that cannot browse. By default, the Python in `source_paths`."""
    sets_states: bool = True
    """Whether it has a `set_state`."""
    short_action: int | None = None
    """A shorter action length that is also accepted, and padded with zeros."""

    @property
    def native_states(self) -> bool:
        """Whether code that sees the source gets KinDER's own state classes, to pass to it."""
        return "kindergarden" in self.source

    def horizon(self, count: int) -> int:
        """The most steps that an episode with `count` objects may take."""
        return self.base_steps + self.steps_per_object * count


@dataclass(frozen=True, kw_only=True)
class TaskSpec(Spec):
    """A task in the home: seen through a camera, and carried out through the certifying planner."""

    file: Path

    def bundled_module(self) -> Path:
        return PROGRAMS / "home" / "household.py"
