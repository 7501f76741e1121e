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
from tampkit.guest.wire import Channel

LARGEST_ACTION = 10_000
TRACEBACK_CHARACTERS = 8000


def play(channel: Channel) -> None:
    """Answer each observation with an action, or with the fault that ends the episode."""
    channel.send({"ready": True})
    message = channel.receive()
    # A program that forgets to seed its own generator still gets the same result every time.
    random.seed(0)
    np.random.seed(0)
    try:
        approach = _construct(message, channel.native)
        approach.reset(message["state"], message["info"])
        update = getattr(approach, "update", None)
        while True:
            channel.send(_as_reply(approach.get_action(message["state"])))
            message = channel.receive()
            if update:
                update(message["state"], message["reward"], False, message["info"])
    except BaseException as error:  # sys.exit() is a fault like any other
        fault = "out_of_memory" if isinstance(error, MemoryError) else "crashed"
        channel.send({"fault": fault, "detail": _traceback(error)})


def _construct(message: dict[str, Any], native: bool) -> Any:
    sys.path.insert(0, str(Path.cwd()))
    module = importlib.import_module("approach")
    if not hasattr(module, "GeneratedApproach"):
        raise ImportError("approach.py must define a class named GeneratedApproach")
    return module.GeneratedApproach(
        schema.build_space(message["action_space"]),
        schema.build_space(message["observation_space"], native),
        primitives={},
    )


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
