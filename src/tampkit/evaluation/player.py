"""The host's side of one episode's program: its clock, its output and its faults."""

import os
import select
import socket
import time
from typing import Any

from tampkit.guest.wire import Channel, WireError
from tampkit.runs.records import Outcome
from tampkit.sandbox import limits

START_SECONDS = 120
OUTPUT_TAIL_BYTES = 2000
DETAIL_CHARACTERS = 8000
ADMITTED_FAULTS = ("crashed", "invalid_action", "out_of_memory")


class ProgramFault(Exception):
    """The program has lost this episode."""

    def __init__(self, outcome: Outcome, detail: str) -> None:
        self.outcome = outcome
        self.detail = detail[-DETAIL_CHARACTERS:].encode(errors="replace").decode()


class ProgramGone(Exception):
    """The program's process has ended without a word."""


class Player:
    """One episode's process. Its time is all the time that the host spends waiting for it."""

    def __init__(self, connection: socket.socket, output: int, time_limit: float) -> None:
        self.seconds = 0.0
        self.printed = b""
        self._printed_size = 0
        self._time_limit = time_limit
        self._output = output
        self._channel = Channel(connection, limit=limits.MESSAGE_BYTES)
        self._poll = select.poll()
        self._poll.register(connection, select.POLLIN)
        self._poll.register(output, select.POLLIN)

    def await_start(self) -> None:
        """Wait for the process to exist. None of the program has run yet."""
        self._channel.socket.settimeout(START_SECONDS)
        self._channel.receive()

    def ask(self, message: dict[str, Any]) -> dict[str, Any]:
        """Give the program a message, and wait for its next one."""
        frame = self._channel.frame(message)
        start = time.perf_counter()
        try:
            reply = self._exchange(frame, deadline=start + self._time_limit - self.seconds)
        except TimeoutError:
            detail = f"It used up its {self._time_limit:g} s, which include loading it."
            raise ProgramFault("timeout", detail) from None
        except WireError as error:
            raise ProgramFault("crashed", f"It wrote to the host's connection: {error}.") from None
        except (EOFError, ConnectionError):
            raise ProgramGone from None
        finally:
            self.seconds += time.perf_counter() - start
        if isinstance(fault := reply.get("fault"), str) and fault in ADMITTED_FAULTS:
            raise ProgramFault(fault, str(reply.get("detail")))  # type: ignore[arg-type]
        return reply

    def _exchange(self, frame: bytes, deadline: float) -> dict[str, Any]:
        self._channel.socket.settimeout(_left(deadline))
        self._channel.socket.sendall(frame)
        while (reply := self._channel.take()) is None:
            # Output first, so that a program's last prints are kept.
            ready = dict(self._poll.poll(min(_left(deadline), 1) * 1000))
            if ready.pop(self._output, None):
                self._read_output()
            if ready:
                self._channel.fill()
        _left(deadline)
        return reply

    def _read_output(self) -> None:
        if not (chunk := os.read(self._output, 2**16)):
            self._poll.unregister(self._output)
        self.printed = (self.printed + chunk)[-OUTPUT_TAIL_BYTES:]
        self._printed_size += len(chunk)
        if self._printed_size > limits.OUTPUT_BYTES:
            limit = limits.OUTPUT_BYTES // limits.MIB
            raise ProgramFault("crashed", f"It printed more than {limit} MiB in one episode.")


def _left(deadline: float) -> float:
    if (seconds := deadline - time.perf_counter()) <= 0:
        raise TimeoutError
    return seconds
