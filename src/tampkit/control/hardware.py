"""The planner and the tools on a robot of your own, in this process, with no referee or clock."""

from collections import deque
from typing import Any

from tampkit.control import methods
from tampkit.control.controller import Controller
from tampkit.control.routes import Reply
from tampkit.guest import robot as client
from tampkit.robots.protocol import Robot, Segmenter
from tampkit.tools.toolkit import Toolkit


def connect(robot: Robot, segmenter: Segmenter, instruction: str = "") -> client.Robot:
    """The `robot` of the handbook, for a script or a program's `act`. It moves only under grants.

    The caller is not sandboxed. `give_up` raises `SystemExit` with its reason.
    """
    line: Any = _Line(Controller(robot, Toolkit(robot, segmenter)), instruction)
    greeting = {"instruction": instruction, "routes": methods.signatures("tampagent")}
    return client.Robot(line, greeting)


class _Line:
    """Stands in for the client's channel, and for the routes' referee."""

    def __init__(self, controller: Controller, instruction: str) -> None:
        self._instruction, self._replies = instruction, deque[Reply]()
        self._answer = methods.answerer("tampagent", controller, self)

    def send(self, request: dict[str, Any]) -> None:
        del request["id"]
        self._replies.append(self._answer(request))

    def receive(self) -> Reply:
        return self._replies.popleft()

    def standing(self) -> Reply:
        return {"instruction": self._instruction, "outcome": None, "seconds_left": None}

    def concede(self, reason: str) -> None:
        raise SystemExit(reason)
