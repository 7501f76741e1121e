"""A live episode: its world, served from a child process, and the agent's workspace."""

import contextlib
import socket
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from tampkit.agents.workplace import sandbox_around
from tampkit.guest import robot
from tampkit.processes import Child
from tampkit.runs import journal
from tampkit.runs.folder import Run
from tampkit.runs.records import Instance
from tampkit.sandbox import gateway
from tampkit.sandbox.bubblewrap import Sandbox
from tampkit.sandbox.mounts import Mount


@dataclass(frozen=True)
class Stage:
    address: Path
    played: Future[dict[str, Any]]
    """The episode's record and motions, once it has ended."""

    def ask(self, route: str, **arguments: Any) -> dict[str, Any]:
        """Make a request as the agent would. The reply is empty if the episode is over."""
        with (
            contextlib.suppress(SystemExit, robot.Refused),
            contextlib.closing(robot.connect(str(self.address))) as client,
        ):
            return getattr(client, route)(**arguments)
        return {}


@contextlib.contextmanager
def open_stage(
    run: Run, instance: Instance, on_end: Callable[[dict[str, Any]], None]
) -> Iterator[Stage]:
    """Build the instance's world, and serve it until the episode ends."""

    def outcome() -> dict[str, Any]:
        on_end(played := child.result())
        return played

    with gateway.socket_path() as address, ThreadPoolExecutor(1) as waiter, Child() as child:
        where = {"run": str(run.path), "address": str(address), **msgspec.to_builtins(instance)}
        child.begin(_build, **where)
        child.result()
        child.begin(_serve, **where)
        yield Stage(address, waiter.submit(outcome))


def lay_workspace(run: Run, text: str) -> None:
    """A new workspace, with the handbook and the client."""
    client = Path(robot.__file__).read_bytes()
    journal.write_tree(run.workspace, {"HANDBOOK.md": text.encode(), "robot.py": client})


def robot_sandbox(run: Run, address: Path) -> Sandbox:
    """All that an agent can see: its workspace and the way to the robot."""
    return sandbox_around(run.workspace).extend([Mount(address, robot.ADDRESS)])


@cache
def _world(run: str, address: str, **instance: Any) -> tuple[Any, socket.socket]:
    from tampkit.control.episode import HomeEpisode

    episode = HomeEpisode(Run(run), Instance(**instance))
    return episode, socket.create_server(address, family=socket.AF_UNIX)


def _build(**where: Any) -> None:
    _world(**where)


def _serve(**where: Any) -> dict[str, Any]:
    episode, listener = _world(**where)
    with listener:
        gateway.serve_in_turn(listener, episode.greeting(), episode.answer, until=episode.outcome)
    return episode.close()
