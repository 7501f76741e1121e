"""The model proxy: the only way from untrusted code to a provider."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
from aiohttp import web

from tampkit.agents import faults
from tampkit.agents.ledger import Ledger
from tampkit.agents.providers import Provider
from tampkit.agents.screening import Json, Refusal
from tampkit.agents.upstream import CLIENT_SECONDS, Fault, Upstream
from tampkit.sandbox.limits import MIB
from tampkit.sandbox.scratch import scratch_folder

REQUEST_BYTES = 32 * MIB


class Proxy:
    """Serves one model of one provider until the budget is gone.

    Requests take turns. That is what holds the overshoot to one request, however many callers
    there are, without guessing what each will cost. Any thread may read the attributes.
    """

    def __init__(
        self, provider: Provider, ledger: Ledger, budget: float, on_wait: Callable[[str], None]
    ) -> None:
        self.provider, self.ledger, self.budget = provider, ledger, budget
        self.failure: str | None = None
        """Why no more requests can succeed."""
        self.stopped_at: float | None = None
        """When, on the monotonic clock, a request was first refused for lack of budget."""
        self.closed = False
        """Whether the work is over, so that what is left of the budget is not to be spent."""
        self.replies = 0
        """Requests that the provider has accepted."""
        self._endpoint = provider.endpoint()
        self._on_wait = on_wait
        self._turn = asyncio.Lock()
        self._outage: faults.Outage | None = None
        self._answered = False

    @property
    def exhausted(self) -> bool:
        return self.closed or self.ledger.spent >= self.budget

    @property
    def busy(self) -> bool:
        return self._turn.locked()

    @contextlib.contextmanager
    def serve(self) -> Iterator[Path]:
        """Listen, on a thread, at a Unix socket that is alone in its folder. Yields its path."""
        loop = asyncio.new_event_loop()
        thread = threading.Thread(target=loop.run_forever, name="model-proxy", daemon=True)
        with contextlib.ExitStack() as stack:
            socket = stack.enter_context(scratch_folder()) / "s"
            thread.start()
            stack.callback(loop.close)
            stack.callback(thread.join)
            stack.callback(loop.call_soon_threadsafe, loop.stop)
            runner = asyncio.run_coroutine_threadsafe(self._open(socket), loop).result()
            stack.callback(
                lambda: asyncio.run_coroutine_threadsafe(self._close(runner), loop).result()
            )
            yield socket

    async def _open(self, socket: Path) -> web.AppRunner:
        self._upstream = Upstream(self.provider, self._endpoint, self.ledger)
        app = web.Application(client_max_size=REQUEST_BYTES)
        app.router.add_route("*", "/{path:.*}", self._handle)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2, auto_decompress=False)
        await runner.setup()
        await web.UnixSite(runner, str(socket)).start()
        return runner

    async def _close(self, runner: web.AppRunner) -> None:
        await runner.cleanup()
        # A request whose client has gone is unknown to the runner, and must still be settled.
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self._upstream.close()

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        if (request.method, request.path) != ("POST", self.provider.route):
            return _error(404, f"Only POST {self.provider.route} is served.")
        async with self._turn:  # before reading, so that waiting requests hold no memory
            try:
                async with asyncio.timeout(CLIENT_SECONDS):
                    body = self._screen(await request.read())
            except web.HTTPRequestEntityTooLarge:
                return _error(413, f"A request may have at most {REQUEST_BYTES // MIB} MiB.")
            except (ConnectionError, TimeoutError):
                return _error(408, "The request did not arrive whole.")
            except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
                return _error(400, f"The request must be a JSON object: {error}.")
            except Refusal as refusal:
                return _error(400, str(refusal))
            try:
                return await self._forward(request, body)
            except Exception as error:  # such as a full disk: spend nothing that is not recorded
                self.failure = f"The model proxy failed: {type(error).__name__}: {error}"
                return self._stop()

    def _screen(self, data: bytes) -> Json:
        body = msgspec.json.decode(data, type=dict)
        if body.get("model") != (model := self.ledger.tariff.model):
            raise Refusal(f"The model {body.get('model')!r:.80} is not this run's. Use {model}.")
        self.provider.screen(body)
        return body

    async def _forward(self, request: web.Request, body: Json) -> web.StreamResponse:
        # Encoded afresh, so that the provider reads what was screened, even with repeated keys.
        payload = msgspec.json.encode(body)
        while not (self.failure or self.exhausted):
            if request.transport is None:
                return _error(408, "The client has gone.")
            result = await self._upstream.send(request, body, payload)
            if not isinstance(result, Fault):
                self._answered, self._outage = True, None
                self.replies += 1
                return result
            if (status := result.status) is not None:
                self._answered = True
                model = self.ledger.tariff.model
                self.failure = faults.fatal(self.provider, model, status, result.text)
                if self.failure:
                    break
                if not faults.transient(status):
                    self._outage = None
                    return web.json_response(text=result.text, status=status)
            await self._wait_out(result)
        return self._stop()

    async def _wait_out(self, fault: Fault) -> None:
        outage = self._outage = self._outage or faults.Outage()
        wait = outage.next_wait(fault.headers)
        cause = f"HTTP {fault.status}" if fault.status else "no answer"
        detail = f"{cause}: {' '.join(fault.text.split()):.300}"
        if not self._answered and outage.failures >= faults.FIRST_CONTACT_TRIES:
            self.failure = (
                f"The provider cannot be reached ({detail}). "
                f"Check the network and {self.provider.url_variable}."
            )
        elif wait is None:
            self.failure = (
                f"The provider is unavailable for more than {faults.PATIENCE / 60:.0f} minutes "
                f"({detail}). Try again later."
            )
        else:
            reason = "rate limit" if fault.status == 429 else "provider unavailable"
            self._on_wait(f"{reason} ({cause}): waiting {wait:.0f} s")
            await asyncio.sleep(wait)

    def _stop(self) -> web.Response:
        """The reply that makes a client give up at once."""
        message = "The provider cannot serve this run."
        if not self.failure:
            self.stopped_at = self.stopped_at or time.monotonic()
            message = (
                "The work is over." if self.closed else f"The budget of ${self.budget:g} is spent."
            )
        return _error(self.provider.stop_status, message, "insufficient_quota")


def _error(status: int, message: str, kind: str = "invalid_request_error") -> web.Response:
    """An error in a shape that the clients of both providers read."""
    error = {"type": kind, "code": kind, "message": f"tampkit: {message}"}
    headers = {"x-should-retry": "false"}
    return web.json_response({"type": "error", "error": error}, status=status, headers=headers)
