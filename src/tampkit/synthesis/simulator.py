"""The gateway that serves a synthesis its simulators."""

import contextlib
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from tampkit.envs import catalog
from tampkit.processes import Child
from tampkit.runs.folder import Run
from tampkit.sandbox import gateway
from tampkit.synthesis import routes


@contextlib.contextmanager
def open_simulator(run: Run) -> Iterator[Path]:
    """Serve simulators for `run`. Yields the socket."""
    with gateway.socket_path() as address, Child() as child:
        child.begin(_bind, run=str(run.path), address=str(address))
        child.result()
        child.begin(_serve, run=str(run.path), address=str(address))
        yield address


@cache
def _server(run: str, address: str) -> Callable[[], None]:
    opened = Run(run)
    settings = opened.manifest.settings
    scratch, native = Path(address).parent, False
    # The simulator is imported once here, so that a connection starts in milliseconds.
    if settings.robot:
        from tampkit.synthesis import home_routes

        connect = partial(home_routes.connect, opened, scratch)
    else:
        (spec := catalog.lookup(settings.env)).load()
        connect = partial(routes.connect, opened, spec, scratch)
        native = settings.source and spec.native_states
    return gateway.listen(address, connect, {"native": native}, opened.path / "simulator.log")


def _bind(run: str, address: str) -> None:
    _server(run, address)


def _serve(run: str, address: str) -> None:
    _server(run, address)()
