"""The sandbox's one way out: a Unix socket with fixed routes."""

import contextlib
import select
import socket
import socketserver
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tampkit.errors import TampkitError
from tampkit.guest.wire import Channel, WireError
from tampkit.sandbox.limits import CONNECTIONS, MESSAGE_BYTES, SIMULATORS
from tampkit.sandbox.router import Router, Routes
from tampkit.sandbox.scratch import scratch_folder

POLL_SECONDS = 0.2
STALLED_SECONDS = 10
Connect = Callable[[], contextlib.AbstractContextManager[Routes]]


def listen(
    address: str, connect: Connect, greeting: dict[str, Any], log: Path
) -> Callable[[], None]:
    """Bind `address`, and return the function that serves it forever.

    Each connection is served by a fork of this process, which calls `connect` for its routes.
    Tracebacks show the simulator's code, so they go to `log`.
    """

    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            server.socket.close()
            channel = Channel(self.request, MESSAGE_BYTES, native=greeting["native"])
            with contextlib.suppress(EOFError), connect() as routes:
                channel.send(greeting)
                _converse(channel, Router(routes), log)

    class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
        request_queue_size = 4 * SIMULATORS

        def verify_request(self, request: Any, client_address: Any) -> bool:
            self.collect_children()
            if len(self.active_children or ()) < SIMULATORS:
                return True
            _refuse(request, f"{SIMULATORS} simulators are open, which is the limit. Close one.")
            return False

        def handle_error(self, request: Any, client_address: Any) -> None:
            _refuse(request, _logged_failure(log))

    server = Server(address, Handler)
    return server.serve_forever


def serve_in_turn(
    listener: socket.socket,
    greeting: dict[str, Any],
    answer: Callable[[dict[str, Any]], dict[str, Any]],
    until: Callable[[], object],
) -> None:
    """Serve one shared thing to every connection, a request at a time, `until` it says stop."""
    channels: dict[Any, Channel] = {}
    while not until():
        for ready in select.select([listener, *channels], [], [], POLL_SECONDS)[0]:
            try:
                if ready is listener:
                    ready = listener.accept()[0]
                    ready.settimeout(STALLED_SECONDS)
                    channels[ready] = Channel(ready, MESSAGE_BYTES)
                    if len(channels) > CONNECTIONS:
                        raise WireError(f"{CONNECTIONS} are open, which is the limit")
                    channels[ready].send(greeting)
                    continue
                channels[ready].fill()
                while (request := channels[ready].take()) is not None:
                    channels[ready].send(answer(request))
            except (WireError, EOFError, TimeoutError) as error:
                if isinstance(error, WireError):
                    _refuse(ready, f"The connection is closed: {error}.")
                channels.pop(ready).socket.close()
    for connection in channels:
        connection.close()


def _converse(channel: Channel, router: Router, log: Path) -> None:
    while True:
        try:
            request = channel.receive()
        except WireError as error:
            channel.send({"error": f"The connection is closed: {error}."})
            return
        try:
            reply = router.dispatch(request)
        except TampkitError as error:
            reply = {"error": str(error)}
        except Exception:
            reply = {"error": _logged_failure(log)}
        channel.send(reply)


def _logged_failure(log: Path) -> str:
    with log.open("a") as file:
        traceback.print_exc(file=file)
    return f"The simulator raised {type(sys.exception()).__name__}. Reset before going on."


def _refuse(connection: socket.socket, reason: str) -> None:
    with contextlib.suppress(EOFError):
        Channel(connection).send({"error": reason})


@contextlib.contextmanager
def socket_path() -> Iterator[Path]:
    """Somewhere private to bind a socket. Not in the run folder: the path must be short."""
    with scratch_folder() as folder:
        yield folder / "gateway.sock"
