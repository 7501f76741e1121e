"""Run a command for which a loopback port leads to a Unix socket.

Usage: python -m tampkit.guest.forwarder SOCKET PORT COMMAND...

Coding agents speak HTTP over TCP, and a sandbox has no network but its own loopback.
"""

import contextlib
import os
import signal
import socket
import sys
import threading


def pump(source: socket.socket, sink: socket.socket) -> None:
    """Copy bytes until `source` ends, then pass the end on."""
    with contextlib.suppress(OSError):
        while data := source.recv(2**16):
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def connect(client: socket.socket, path: str) -> None:
    with client, socket.socket(socket.AF_UNIX) as host, contextlib.suppress(OSError):
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        host.connect(path)
        requests = threading.Thread(target=pump, args=(client, host), daemon=True)
        requests.start()
        pump(host, client)
        requests.join()


def serve(listener: socket.socket, path: str) -> None:
    while True:
        client, _ = listener.accept()
        threading.Thread(target=connect, args=(client, path), daemon=True).start()


def main(path: str, port: str, *command: str) -> int:
    """Returns the command's exit code, as a shell would."""
    # Process 1 gets only the signals that it handles, and Python handles this one.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    listener = socket.create_server(("127.0.0.1", int(port)))
    child = os.posix_spawn(command[0], command, os.environ, setsigdef=[signal.SIGPIPE])
    threading.Thread(target=serve, args=(listener, path), daemon=True).start()
    while True:
        ended, status = os.wait()  # process 1 inherits every orphan
        if ended == child:
            code = os.waitstatus_to_exitcode(status)
            return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
