"""The sandbox's one way out: a Unix socket with fixed routes, and a process for each connection."""

import contextlib
import inspect
import socket
import socketserver
import sys
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from tampkit.errors import TampkitError, UsageError, unknown
from tampkit.guest.wire import Channel, WireError
from tampkit.sandbox.limits import MESSAGE_BYTES, SIMULATORS

Routes = Mapping[str, Callable[..., dict[str, Any]]]
Connect = Callable[[], contextlib.AbstractContextManager[Routes]]


def listen(
    address: str, connect: Connect, greeting: dict[str, Any], log: Path
) -> Callable[[], None]:
    """Bind `address`, and return the function that serves it forever.

    Each connection is served by a fork of this process, which calls `connect` for its routes. A
    route's signature is its schema. Tracebacks show the simulator's code, so they go to `log`.
    """

    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            server.socket.close()
            channel = Channel(self.request, MESSAGE_BYTES, native=greeting["native"])
            with contextlib.suppress(EOFError), connect() as routes:
                channel.send(greeting)
                _converse(channel, routes, log)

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


def _converse(channel: Channel, routes: Routes, log: Path) -> None:
    schemas = {name: _schema(route) for name, route in routes.items()}
    while True:
        try:
            request = channel.receive()
        except WireError as error:
            channel.send({"error": f"The connection is closed: {error}."})
            return
        try:
            name = str(request.pop("route", None))[:100]
            if name not in routes:
                raise unknown("route", name, routes)
            try:
                arguments = msgspec.convert(request, schemas[name])
            except msgspec.ValidationError as error:
                known = ", ".join(schemas[name].__struct_fields__)
                raise UsageError(f"{name}: {error}. It takes: {known}.") from None
            reply = routes[name](**msgspec.structs.asdict(arguments))
        except TampkitError as error:
            reply = {"error": str(error)}
        except Exception:
            reply = {"error": _logged_failure(log)}
        channel.send(reply)


def _schema(route: Callable[..., Any]) -> type[msgspec.Struct]:
    hints = get_type_hints(route, include_extras=True)
    fields: list[Any] = [
        (name, hints[name]) if part.default is part.empty else (name, hints[name], part.default)
        for name, part in inspect.signature(route).parameters.items()
    ]
    return msgspec.defstruct("Arguments", fields, forbid_unknown_fields=True, kw_only=True)


def _logged_failure(log: Path) -> str:
    with log.open("a") as file:
        traceback.print_exc(file=file)
    return f"The simulator raised {type(sys.exception()).__name__}. Reset before going on."


def _refuse(connection: socket.socket, reason: str) -> None:
    with contextlib.suppress(EOFError):
        Channel(connection).send({"error": reason})
