"""Training scenes, for experiments. `approach.py` cannot use this: it is handed its robot.

from client import connect

robot = connect("T1", seed=0)  # a new episode, which lasts until the script ends
print(robot.instruction, robot.status())
"""

import socket
from typing import Any

from tampkit.guest.client import ADDRESS, SimulatorError
from tampkit.guest.robot import Refused, Robot
from tampkit.guest.wire import Channel

__all__ = ["Refused", "connect", "try_program"]


class _Training(Channel):
    """Carries a robot's requests to the connection's episode."""

    def __init__(self, address: str) -> None:
        super().__init__(socket.socket(socket.AF_UNIX))
        self.socket.connect(address)
        self._reply()

    def send(self, message: dict[str, Any]) -> None:
        super().send({"route": "ask", "request": message})

    def call(self, route: str, **arguments: Any) -> dict[str, Any]:
        super().send({"route": route, **arguments})
        return self._reply()

    def _reply(self) -> dict[str, Any]:
        try:
            reply = self.receive()
        except EOFError:
            raise SimulatorError("This simulator died or hung.") from None
        if "error" in reply:
            raise SimulatorError(reply["error"])
        return reply


def connect(task: str, seed: int, address: str = ADDRESS) -> Robot:
    """Start an episode. The same task and seed always give the same scene."""
    channel = _Training(address)
    return Robot(channel, channel.call("begin", task=task, seed=seed))


def try_program(seed: int, task: str | None = None, address: str = ADDRESS) -> dict[str, Any]:
    """Run `approach.py` for one episode exactly as the evaluation will.

    Returns the record, with the end of its `log`. Without a `task`, the seed picks one.
    """
    channel = _Training(address)
    with channel.socket:
        return channel.call("trial", task=task, seed=seed)
