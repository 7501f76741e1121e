"""The gateway that serves a synthesis its simulators."""

import contextlib
import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from tampkit.envs import catalog
from tampkit.processes import Child
from tampkit.runs.folder import Run
from tampkit.sandbox import gateway
from tampkit.synthesis import routes

SOCKET = "simulator.sock"


@contextlib.contextmanager
def open_simulator(run: Run) -> Iterator[Path]:
    """Serve simulators for `run`. Yields the socket, which is elsewhere: its path must be short."""
    scratch = Path(tempfile.mkdtemp(prefix="tampkit-"))
    try:
        with Child() as child:
            child.begin(_bind, run=str(run.path), scratch=str(scratch))
            child.result()
            child.begin(_serve, run=str(run.path), scratch=str(scratch))
            yield scratch / SOCKET
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@cache
def _server(run: str, scratch: str) -> Callable[[], None]:
    opened = Run(run)
    settings = opened.manifest.settings
    spec = catalog.lookup(settings.env)
    spec.load()  # once here, so that a connection starts in milliseconds
    return gateway.listen(
        str(Path(scratch, SOCKET)),
        partial(routes.connect, opened, spec, Path(scratch)),
        greeting={"native": settings.source and spec.native_states},
        log=opened.path / "simulator.log",
    )


def _bind(run: str, scratch: str) -> None:
    _server(run, scratch)


def _serve(run: str, scratch: str) -> None:
    _server(run, scratch)()
