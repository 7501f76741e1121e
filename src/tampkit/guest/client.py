"""Your connection to the simulator. It is for experiments: `approach.py` cannot use it.

    from client import make_env

    with make_env() as env:
        state, info = env.reset(seed=0, options={"object_count": 2})
        state, reward, terminated, truncated, info = env.step(env.action_space.sample())
        env.save_picture("pictures/now.png")
        env.save_rollout("pictures/so_far.png")

Each connection has a simulator of its own, so scripts can run side by side.
"""

import contextlib
import socket
from pathlib import Path
from typing import Any, Self

import numpy as np

from tampkit.guest.schema import build_space
from tampkit.guest.wire import Channel

ADDRESS = "/run/simulator.sock"


class SimulatorError(Exception):
    """The simulator refused a request, or died."""


class RemoteEnv:
    """A simulator with Gymnasium's interface, under the same action rules as the evaluation."""

    seed: int
    """The seed of the current episode."""
    horizon: int
    """The steps that the evaluation would allow the current episode."""

    def __init__(self, address: str = ADDRESS, native: bool = True) -> None:
        """With `native`, states are the simulator's own classes where its source is in view."""
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(address)
        self._channel = Channel(connection)
        self._channel.native = self._receive()["native"] and native
        self._spaces: dict[str, Any] = {}

    @property
    def action_space(self) -> Any:
        return self._space("action_space")

    @property
    def observation_space(self) -> Any:
        return self._space("observation_space")

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Start an episode. The same seed and count always give the same instance.

        `options={"object_count": k}` pins the count; otherwise the seed picks a small one.
        """
        reply = self._call("reset", seed=seed, **(options or {}))
        self.seed, self.horizon, self._spaces = reply["seed"], reply["horizon"], {}
        return reply["state"], reply["info"]

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Returns state, reward, terminated (solved), truncated (at the horizon) and info.

        Unlike in the evaluation, you may go on stepping after either.
        """
        reply = self._call("step", action=np.asarray(action, dtype=np.float64))
        return reply["state"], reply["reward"], reply["solved"], reply["truncated"], reply["info"]

    def set_state(self, state: Any) -> None:
        """Put the simulator in `state`. Only in a run that shows you the simulator's source."""
        self._call("set_state", state=state)

    def save_picture(self, path: str | Path, step: int | None = None) -> None:
        """Draw the current state, or the one after `step` steps of this episode, as a PNG."""
        self._save(path, self._call("picture", step=step))

    def save_rollout(self, path: str | Path, frames: int = 12) -> None:
        """Draw this episode so far: as one labelled sheet for a .png, or animated for a .gif."""
        self._save(path, self._call("rollout", frames=frames, animated=str(path).endswith(".gif")))

    def try_program(self, seed: int, object_count: int | None = None) -> dict[str, Any]:
        """Run `approach.py` for one episode exactly as the evaluation will. Returns the record.

        Its `state` is the last one. That episode becomes the current one, so you can draw it
        or step on from its end.
        """
        self._spaces = {}
        return self._call("trial", seed=seed, object_count=object_count)

    def close(self) -> None:
        self._channel.socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _space(self, name: str) -> Any:
        if not self._spaces:
            spaces = self._call("spaces").items()
            self._spaces = {key: build_space(value, self._channel.native) for key, value in spaces}
        return self._spaces[name]

    def _call(self, route: str, **arguments: Any) -> dict[str, Any]:
        with contextlib.suppress(EOFError):  # the reason may be waiting to be read
            self._channel.send({"route": route, **arguments})
        return self._receive()

    def _receive(self) -> dict[str, Any]:
        try:
            reply = self._channel.receive()
        except EOFError:
            raise SimulatorError("This simulator died or hung. Call make_env() again.") from None
        if "error" in reply:
            raise SimulatorError(reply["error"])
        return reply

    @staticmethod
    def _save(path: str | Path, reply: dict[str, Any]) -> None:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(reply["file"].tobytes())


def make_env() -> RemoteEnv:
    """Connect to a new simulator."""
    return RemoteEnv()
