"""Messages over a socket: JSON, with arrays and states as raw bytes after it. Nothing is pickled.

A frame is two little-endian 32-bit lengths, then that much JSON and that many bytes. An array is
`{"$array": [dtype, shape, offset]}`. A state is `{"$state": [layout, offset]}`, where the layout
(types and objects) is null when it is the same as in the connection's previous state.
"""

import json
import math
import socket
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tampkit.guest import schema

HEADER = struct.Struct("<II")
NUMBERS = {code: np.dtype(code) for code in "?bBhHiIlLqQefd"}


class WireError(Exception):
    """The peer sent something that is not a message."""


class Channel:
    """One end of a connection. Raises `EOFError` when the peer has gone."""

    def __init__(self, sock: socket.socket, limit: int = 2**31, native: bool = False) -> None:
        """`limit` is the largest message to accept, in bytes. `native`: see `schema.classes`."""
        self.socket = sock
        self.limit = limit
        self.native = native
        self._received = bytearray()
        self._blob = bytearray()
        self._unread = 0
        self._sent_layout: list[tuple[str, str, str]] | None = None
        self._types: dict[Any, list[str]] = {}
        self._rows: list[tuple[Any, str, int]] = []
        self._encoder = json.JSONEncoder(default=self._encode, check_circular=False)
        self._decoder = json.JSONDecoder(object_hook=self._decode)

    def frame(self, message: dict[str, Any]) -> bytes:
        """The bytes that carry `message`. Every frame made must be sent, in order."""
        self._blob = bytearray()
        text = self._encoder.encode(message).encode()
        return HEADER.pack(len(text), len(self._blob)) + text + self._blob

    def send(self, message: dict[str, Any]) -> None:
        try:
            self.socket.sendall(self.frame(message))
        except ConnectionError as error:
            raise EOFError from error

    def receive(self) -> dict[str, Any]:
        """Wait for the next message."""
        while (message := self.take()) is None:
            self.fill()
        return message

    def fill(self) -> None:
        """Read once from the socket."""
        try:
            chunk = self.socket.recv(2**16)
        except ConnectionError as error:
            raise EOFError from error
        if not chunk:
            raise EOFError
        self._received += chunk

    def take(self) -> dict[str, Any] | None:
        """The next message, if all of it has been read."""
        if len(self._received) < HEADER.size:
            return None
        text_size, blob_size = HEADER.unpack_from(self._received)
        if (size := text_size + blob_size) > self.limit:
            raise WireError(f"a message of {size} bytes is over the limit of {self.limit}")
        if len(self._received) < (end := HEADER.size + size):
            return None
        text = self._received[HEADER.size : end - blob_size]
        self._blob = self._received[end - blob_size : end]
        del self._received[:end]
        self._unread = blob_size
        try:
            message = self._decoder.decode(text.decode())
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
            raise WireError(f"malformed message: {error!r:.200}") from error
        except (RecursionError, AssertionError) as error:
            raise WireError("malformed message") from error
        if not isinstance(message, dict):
            raise WireError("a message must be a JSON object")
        return message

    def _encode(self, value: Any) -> Any:
        offset = len(self._blob)
        if isinstance(value, np.ndarray) and value.dtype.char in NUMBERS:
            self._blob += value.tobytes()
            return {"$array": [value.dtype.char, value.shape, offset]}
        if isinstance(value, np.generic):
            return value.item()
        if not hasattr(value, "type_features"):
            raise TypeError(f"Cannot send a {type(value).__name__}: only numbers and states.")
        objects = []
        for obj, features in value.data.items():
            row = np.asarray(features)
            objects.append((obj.name, obj.type.name, row.dtype.char))
            self._blob += row.tobytes()
        if objects == self._sent_layout:
            return {"$state": [None, offset]}
        self._sent_layout = objects
        return {"$state": [[schema.describe_types(value.type_features), objects], offset]}

    def _decode(self, value: dict[str, Any]) -> Any:
        if "$array" in value:
            code, shape, offset = value["$array"]
            if len(shape) > 8 or not all(type(side) is int and side >= 0 for side in shape):
                raise ValueError("bad shape")
            return self._numbers(code, math.prod(shape), offset).reshape(shape)
        if "$state" not in value:
            return value
        layout, offset = value["$state"]
        if layout is not None:
            self._types = schema.build_types(layout[0], self.native)
            objects = schema.build_objects(layout[1], self._types, self.native)
            self._rows = [
                (obj, row[2], len(self._types[obj.type]))
                for obj, row in zip(objects, layout[1], strict=True)
            ]
        data = {}
        for obj, code, size in self._rows:
            data[obj] = row = self._numbers(code, size, offset)
            offset += row.nbytes
        return schema.classes(self.native).ObjectCentricState(data, self._types)

    def _numbers(self, code: str, count: int, offset: int) -> NDArray[Any]:
        view = np.frombuffer(self._blob, NUMBERS[code], count, offset)
        self._unread -= view.nbytes
        if self._unread < 0:  # or a small message could name the same bytes until memory ran out
            raise ValueError("arrays overlap")
        return view.copy()
