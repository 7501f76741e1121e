"""Play one episode with the program in the working directory."""

import importlib
import random
import reprlib
import sys
import traceback
from pathlib import Path
from typing import Any

import numpy as np

from tampkit.guest import schema
from tampkit.guest.robot import Robot
from tampkit.guest.wire import Channel

LARGEST_ACTION = 10_000
TRACEBACK_CHARACTERS = 8000


def play(channel: Channel) -> None:
    """Run the program until the host ends it, or report the fault that ends the episode."""
    channel.send({"ready": True})
    message = channel.receive()
    # A program that forgets to seed its own generator still gets the same result every time.
    random.seed(0)
    np.random.seed(0)
    try:
        sys.path.insert(0, str(Path.cwd()))
        if "routes" in message:
            _entry_point("act")(Robot(channel, message))
            channel.send({"returned": True})
        else:
            _follow(channel, message)
    except BaseException as error:  # sys.exit() is a fault like any other
        fault = "out_of_memory" if isinstance(error, MemoryError) else "crashed"
        channel.send({"fault": fault, "detail": _traceback(error)})


def _follow(channel: Channel, message: dict[str, Any]) -> None:
    approach = _entry_point("GeneratedApproach")(
        schema.build_space(message["action_space"]),
        schema.build_space(message["observation_space"], channel.native),
        primitives={},
    )
    approach.reset(message["state"], message["info"])
    update = getattr(approach, "update", None)
    while True:
        channel.send(_as_reply(approach.get_action(message["state"])))
        message = channel.receive()
        if update:
            update(message["state"], message["reward"], False, message["info"])


def _entry_point(name: str) -> Any:
    module = importlib.import_module("approach")
    if not hasattr(module, name):
        raise ImportError(f"For this environment, approach.py must define {name}")
    return getattr(module, name)


def _as_reply(action: Any) -> dict[str, Any]:
    try:
        array = np.asarray(action)
        if array.dtype.kind in "biuf" and array.size <= LARGEST_ACTION:
            return {"action": array.astype(np.float64)}
    except (ValueError, TypeError):  # ragged
        pass
    detail = f"get_action returned {reprlib.repr(action)}, which is not an action."
    return {"fault": "invalid_action", "detail": detail}


def _traceback(error: BaseException) -> str:
    """The traceback without our own frames."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame
        for frame in report.stack
        if frame.filename != __file__ and "importlib" not in frame.filename
    ]
    return "".join(report.format()).replace(f"{Path.cwd()}/", "")[-TRACEBACK_CHARACTERS:].strip()
