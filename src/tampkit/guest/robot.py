"""Your connection to the robot. HANDBOOK.md lists its routes, which are all methods here.

from robot import Refused, connect

robot = connect()
print(robot.status())
"""

import os
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tampkit.guest.wire import Channel

ADDRESS = "/run/robot.sock"
OVER = "The episode is over. There is nothing more to do."


class Refused(Exception):
    """A request was refused, and the robot has not moved. The message says why."""

    def __init__(self, reply: dict[str, Any]) -> None:
        super().__init__(reply["error"])
        self.blockers: list[str] = reply.get("blockers", [])
        """The things in the way that can be moved or shut, the one most worth it first."""
        self.unseen: bool = reply.get("unseen", False)
        """Whether an observation is missing: of a thing, or of the space to move in."""
        self.receipt: str | None = reply.get("receipt")
        """For facts to cite. None if the request itself was wrong."""
        self.action: str | None = reply.get("action")
        self.constraint: str | None = reply.get("constraint")


class Robot:
    Refused = Refused
    """For a frozen program, which is handed its robot and imports nothing of ours."""

    def __init__(self, channel: Channel, greeting: dict[str, Any]) -> None:
        self._channel = channel
        self._routes: dict[str, list[str]] = greeting["routes"]
        self.instruction: str = greeting["instruction"]

    def run(self) -> bool:
        """Take steps and print each, until one is refused or fails. True if the plan was ended."""
        try:
            while True:
                reply = self.step()
                print(_summary(reply) + "\n", end="", flush=True)
                if reply["outcome"] or not reply["next"]:
                    return reply["confirmed"]
        except Refused as refusal:
            print(refusal, flush=True)
            return False

    def run_graph(self, graph: str, /, **inputs: Any) -> dict[str, Any]:
        """Run an approved graph to its `exit` or the episode's `outcome`. Scripts run here."""
        reply = self.start(graph, inputs)
        while "exit" not in reply and not reply.get("outcome"):
            answer, variables = {}, reply.get("inputs", {})
            try:
                exec(reply.get("script", ""), variables)
                answer["result"] = variables.get("result")
            except Exception as error:
                answer["failure"] = repr(error)[:500]
            reply = self.proceed(**answer)
        ending = "success" if reply["outcome"] == "solved" else "error"
        return reply if "exit" in reply else {"exit": ending, "trace": [], "output": reply} | reply

    def picture(self, kind: str = "camera", path: str | None = None) -> dict[str, Any]:
        content = self._call("picture", kind=kind)["file"].tobytes()
        file = Path(path or f"pictures/{kind}{len(list(Path().glob('pictures/*.png'))) + 1}.png")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        return {"path": str(file)}

    def close(self) -> None:
        self._channel.socket.close()

    def __getattr__(self, route: str) -> Callable[..., dict[str, Any]]:
        if route not in self._routes:
            raise AttributeError(f"No route {route!r}. There are: {', '.join(self._routes)}.")

        def call(*values: Any, **arguments: Any) -> dict[str, Any]:
            if len(values) > len(names := self._routes[route]):
                raise TypeError(f"Too many arguments: it is {route}({', '.join(names)}).")
            return self._call(route, **dict(zip(names, values, strict=False)), **arguments)

        return call

    def _call(self, route: str, **arguments: Any) -> dict[str, Any]:
        try:
            self._channel.send({"route": route, "id": os.urandom(8).hex(), **_ids(arguments)})
            reply = self._channel.receive()
        except EOFError:
            raise SystemExit(OVER) from None
        if "error" in reply:
            raise Refused(reply)
        return reply


def connect(address: str = ADDRESS) -> Robot:
    """Connect to the robot. Its belief and its plan last from one script to the next."""
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.connect(address)
        channel = Channel(connection)
        greeting = channel.receive()
    except (ConnectionError, EOFError):
        connection.close()
        raise SystemExit(OVER) from None
    if "error" in greeting:
        raise Refused(greeting)
    return Robot(channel, greeting)


def _ids(value: Any) -> Any:
    """A reply or a refusal stands for the receipt, certificate or grant in it."""
    if isinstance(value, Refused):
        return value.receipt
    if not isinstance(value, dict):
        return value
    arguments = {}
    for name, each in value.items():
        held = isinstance(each, dict) and (
            each.get("receipt") or each.get("certificate") or each.get("grant")
        )
        arguments[name] = each if name in ("graph", "inputs", "result") else held or _ids(each)
    return arguments


def _summary(reply: dict[str, Any]) -> str:
    parts = [f"{reply['done']}: {'done' if reply['confirmed'] else 'NOT confirmed; plan again'}"]
    if reply["newly_seen"]:
        parts.append(f"newly seen: {', '.join(reply['newly_seen'])}")
    if reply["glimpsed"]:
        parts += [f"glimpsed: {name} at {place}" for name, place in reply["glimpsed"].items()]
    if reply["seconds_left"] is not None:
        parts.append(f"{reply['seconds_left']} s left")
    if reply["outcome"]:
        parts.append(f"the episode is over: {reply['outcome']}")
    return "; ".join(parts)
