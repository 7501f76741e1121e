"""One paid exchange with the provider, from the ledger's first line on it to its last."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp import web

from tampkit.agents.ledger import Ledger
from tampkit.agents.meter import Meter
from tampkit.agents.pricing import Tokens
from tampkit.agents.providers import Endpoint, Provider
from tampkit.agents.screening import Json

AHEAD_SECONDS = 40.0
"""How much output, in seconds, a pending line of the ledger pays for in advance."""
CLIENT_SECONDS = 60.0
"""How long a client may take to send its request, or to accept a piece of the reply."""
TIMEOUT = aiohttp.ClientTimeout(total=None, connect=30, sock_read=900)
EVENT_BYTES = 2**24
NEVER_SENT = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)
BROKEN = (aiohttp.ClientError, aiohttp.http.HttpProcessingError, TimeoutError)


@dataclass(frozen=True)
class Fault:
    """A request that brought no reply to pass on."""

    status: int | None
    """None if the provider did not answer."""
    text: str
    headers: Mapping[str, str]


class Upstream:
    """The only holder of the key. Create it inside the event loop that uses it."""

    def __init__(self, provider: Provider, endpoint: Endpoint, ledger: Ledger) -> None:
        self._provider, self._endpoint, self._ledger = provider, endpoint, ledger
        url = urlsplit(endpoint.url)
        self._client = aiohttp.ClientSession(
            timeout=TIMEOUT,
            # A kept connection that the provider has closed would look like a cut, paid request.
            connector=aiohttp.TCPConnector(force_close=True),
            cookie_jar=aiohttp.DummyCookieJar(),
            read_bufsize=EVENT_BYTES,
            proxy=None if proxy_bypass(url.netloc) else getproxies().get(url.scheme),
        )

    async def close(self) -> None:
        await self._client.close()

    async def send(
        self, request: web.Request, body: Json, payload: bytes
    ) -> web.StreamResponse | Fault:
        """Send `payload`, the encoded `body`, once, and pass a good reply on to the client."""
        names = [name for name in self._provider.headers if name in request.headers]
        headers = {name: ",".join(request.headers.getall(name)) for name in names}
        name, prefix = self._provider.key_header
        headers |= {name: prefix + self._endpoint.key, "content-type": "application/json"}
        query = {"beta": "true"} if request.query.get("beta") == "true" else {}
        meter = Meter(self._provider, body, payload)
        self._ledger.record("pending", meter.estimate(AHEAD_SECONDS))
        renewal = asyncio.create_task(self._keep_ahead(meter))
        billed = True
        try:
            async with self._client.post(
                self._endpoint.url,
                data=payload,
                headers=headers,
                params=query,
                allow_redirects=False,
            ) as reply:
                if reply.status != 200:
                    billed = False
                    text = self._redact(await reply.read()).decode(errors="replace")
                    return Fault(reply.status, text, reply.headers)
                if reply.content_type == "text/event-stream":
                    return await self._relay(reply, request, meter)
                meter.read(whole := await reply.read())
                whole = whole if meter.complete else self._redact(whole)
                return web.Response(body=whole, content_type=reply.content_type)
        except BROKEN as error:
            billed &= not isinstance(error, NEVER_SENT)
            # Not the text of every error: some quote the request, key and all.
            return Fault(None, str(error) if isinstance(error, OSError) else "cut off", {})
        finally:
            renewal.cancel()
            self._ledger.record(*(meter.result() if billed else ("unbilled", Tokens())))

    async def _keep_ahead(self, meter: Meter) -> None:
        while True:
            await asyncio.sleep(AHEAD_SECONDS * 0.9)
            self._ledger.record("pending", meter.estimate(AHEAD_SECONDS))

    async def _relay(
        self, reply: aiohttp.ClientResponse, request: web.Request, meter: Meter
    ) -> web.StreamResponse:
        """Read a stream to its end, where the usage is, whether or not the client still listens."""
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        listening = True
        try:
            async for line in reply.content:
                if line.startswith(b"data:"):
                    meter.read(line[5:])
                try:
                    if listening:
                        async with asyncio.timeout(CLIENT_SECONDS):
                            await response.prepare(request)
                            await response.write(self._redact(line) if meter.failed else line)
                except (ConnectionError, TimeoutError):
                    listening = False
        except BROKEN:
            if request.transport:  # the client must not take half a reply for a whole one
                request.transport.close()
        return response

    def _redact(self, text: bytes) -> bytes:
        key = self._endpoint.key.encode()
        # A shorter one is a local server's placeholder, and may be part of any word.
        return text.replace(key, b"[key]") if len(key) >= 8 else text
