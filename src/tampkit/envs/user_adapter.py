"""A user's Gymnasium environment behind the `Environment` protocol."""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np

from tampkit.errors import UsageError

NO_PICTURE = (
    "The environment draws no picture. Give it a render() that returns an RGB array of uint8, as "
    'Gymnasium\'s do with render_mode="rgb_array".'
)


class UserEnvironment:
    """Holds a Gymnasium environment to our protocol, in which `terminated` means solved."""

    def __init__(self, factory: Callable[[], Any], counted: bool) -> None:
        self._env, self._counted = factory(), counted
        self.judged_by = "terminated"
        """What said whether the last step solved it: that flag, or its "info"."""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._env, name)

    def reset(self, *, seed: int, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        state, info = self._env.reset(seed=seed, options=options if self._counted else None)
        return self._observation(state), info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if len(stepped := self._env.step(action)) != 5:
            raise UsageError(
                f"step() returned {len(stepped)} values. As in Gymnasium, it must return the "
                "observation, reward, terminated, truncated and info."
            )
        state, reward, terminated, truncated, info = stepped
        # Gymnasium also terminates on failure; its convention for telling which is `is_success`.
        said = info.get("is_success", info.get("success"))
        self.judged_by, solved = ("terminated", terminated) if said is None else ("info", said)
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
