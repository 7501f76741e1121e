"""The proxy's guards, called directly as an agent's shell could call them."""

import contextlib
import http.client
import itertools
import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tampkit.agents import faults, ledger, proxy, upstream
from tampkit.agents.pricing import Tariff, Tokens
from tampkit.agents.providers import ANTHROPIC, OPENAI
from tampkit.agents.settings import Price
from tests.scripted_model import KEY, error, say

PRICE = Price(input=900, output=1000)  # a dollar for a scripted reply
both = pytest.mark.parametrize("provider", [ANTHROPIC, OPENAI], ids=lambda p: p.name)


class Client:
    def __init__(self, server, path, waits):
        self.proxy, self.path, self.waits = server, path, waits

    def send(self, route=None, headers=None, raw=None, method="POST", **fields):
        connection = http.client.HTTPConnection("proxy")
        connection.sock = socket.socket(socket.AF_UNIX)
        connection.sock.settimeout(20)
        connection.sock.connect(str(self.path))
        body = raw or json.dumps({"model": "m", "stream": True} | fields)
        connection.request(method, route or self.proxy.provider.route, body, headers or {})
        return connection

    def ask(self, **options):
        with contextlib.closing(self.send(**options)) as connection:
            reply = connection.getresponse()
            return reply.status, reply.read().decode()


@pytest.fixture
def serve(tmp_path, monkeypatch):
    monkeypatch.setattr(faults, "FIRST_WAIT", 0.001)

    @contextlib.contextmanager
    def serve(provider=ANTHROPIC, budget=1e6):
        waits = []
        book = ledger.Ledger(tmp_path, Tariff(provider.name, "m", PRICE))
        server = proxy.Proxy(provider, book, budget, waits.append)
        with server.serve() as path:
            yield Client(server, path, waits)

    return serve


def until(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def states(folder):
    return [entry.state for entry in ledger.entries(folder)]


@both
@pytest.mark.parametrize("stream", [True, False])
def test_meters_every_kind_of_token(provider, stream, serve, scripted_model, tmp_path):
    scripted_model([say("hello", input_tokens=10, output_tokens=7, cache_read=200, cache_write=30)])
    with serve(provider) as client:
        status, text = client.ask(stream=stream)
    assert status == 200 and "hello" in text
    [entry] = ledger.entries(tmp_path)
    assert (entry.state, entry.tokens) == ("metered", Tokens(240, 7, 200, 30))


@both
def test_meters_a_reply_whose_client_has_gone(provider, serve, scripted_model, tmp_path):
    scripted_model([say("hello", hold=(hold := threading.Event()))])
    with serve(provider) as client:
        connection = client.send()
        connection.getresponse().close()
        connection.close()
        client.ask(route="/")  # by its answer, the proxy has seen the client go
        hold.set()
        until(lambda: client.proxy.ledger.spent)
    assert states(tmp_path) == ["metered"] and ledger.total(tmp_path) == 1


@both
@pytest.mark.parametrize("stream", [True, False])
def test_a_reply_that_is_cut_is_not_free(provider, stream, serve, scripted_model, tmp_path):
    scripted_model([say("half", cut=True)])
    with serve(provider) as client, contextlib.suppress(http.client.IncompleteRead):
        client.ask(stream=stream, metadata={"padding": "word " * 1000})
    first = ledger.entries(tmp_path)[0]
    assert first.state == "estimated" and first.tokens.input >= 1000 and first.tokens.output > 0


def test_a_request_is_paid_ahead_for_as_long_as_it_runs(
    serve, scripted_model, tmp_path, monkeypatch
):
    monkeypatch.setattr(upstream, "AHEAD_SECONDS", 0.02)
    model = scripted_model([say("slow", hold=(hold := threading.Event()))])
    with serve(OPENAI) as client, contextlib.closing(client.send()):
        until(lambda: model.requests)
        ahead = ledger.total(tmp_path)
        until(lambda: ledger.total(tmp_path) > ahead > 0)
    hold.set()
    assert states(tmp_path) == ["estimated"]


@both
def test_parallel_callers_and_resumes_pass_the_budget_by_one_request(
    provider, serve, scripted_model
):
    model = scripted_model()
    for served in (3, 0):
        with serve(provider, budget=2.5) as client, ThreadPoolExecutor(12) as pool:
            replies = list(pool.map(lambda _: client.ask(), range(12)))
        assert [status for status, _ in replies].count(200) == served
        assert sum("budget of $2.5 is spent" in text for _, text in replies) == 12 - served
    assert len(model.requests) == 3


def test_nothing_is_bought_for_a_client_that_left_the_queue(serve, scripted_model):
    model = scripted_model([error(429, headers={"retry-after": "0.3"})])
    with serve() as client:
        with contextlib.closing(client.send()):
            until(lambda: client.waits)
        until(lambda: not client.proxy.busy)
    assert len(model.requests) == 1


def user(block):
    return {"messages": [{"role": "user", "content": [block]}]}


def part(content):
    return {"input": [{"role": "user", "content": [content]}]}


URL = "https://example.invalid/a"
BY_URL = {"type": "image", "source": {"type": "url", "url": URL}}
SEARCH = {"type": "web_search"}
FORBIDDEN = {
    "anthropic": [
        ("'other'", {"model": "other"}),
        ("web_search", {"tools": [{"type": "web_search_20250305", "name": "web_search"}]}),
        ("mcp_servers", {"mcp_servers": [{"type": "url", "url": URL}]}),
        ("container", {"container": "c"}),
        ("priority", {"service_tier": "priority"}),
        ("fast", {"speed": "fast"}),
        ("compact", {"context_management": {"edits": [{"type": "compact_20260112"}]}}),
        ("'url'", user(BY_URL)),
        ("'url'", {"system": [BY_URL]}),
        ("'url'", user({"type": "tool_result", "content": [BY_URL]})),
        ("'url'", user({"type": "document", "source": {"type": "content", "content": [BY_URL]}})),
        ("'file'", user({"type": "document", "source": {"type": "file", "file_id": "f"}})),
        ("container_upload", user({"type": "container_upload", "file_id": "f"})),
    ],
    "openai": [
        ("'other'", {"model": "other"}),
        ("web_search", {"tools": [SEARCH]}),
        ("web_search", {"tool_choice": SEARCH}),
        ("web_search", {"tools": [{"type": "namespace", "tools": [SEARCH]}]}),
        ("web_search", {"input": [{"type": "additional_tools", "tools": [SEARCH]}]}),
        ("mcp", {"tools": [{"type": "mcp", "server_url": URL}]}),
        ("tool_search", {"tools": [{"type": "tool_search"}]}),
        ("background", {"background": True}),
        ("priority", {"service_tier": "priority"}),
        ("store", {"store": True}),
        ("previous_response_id", {"previous_response_id": "r"}),
        ("conversation", {"conversation": "c"}),
        ("item_reference", {"input": [{"id": "i"}]}),
        ("input_audio", part({"type": "input_audio"})),
        ("URL", part({"type": "input_image", "image_url": URL})),
        ("URL", part({"type": "input_file", "file_url": URL})),
        ("URL", part({"type": "input_file", "file_id": "f"})),
    ],
}


@both
def test_refuses_the_web_and_spend_outside_the_meter(provider, serve, scripted_model):
    model = scripted_model()
    with serve(provider) as client:
        for named, fields in FORBIDDEN[provider.name]:
            status, text = client.ask(**fields)
            assert status == 400 and named in text, fields
    assert not model.requests


def test_a_tool_call_may_mention_what_a_request_may_not_hold(serve, scripted_model):
    scripted_model()
    with serve() as client:
        assert client.ask(**user({"type": "tool_use", "input": BY_URL}))[0] == 200


def test_refuses_other_routes_and_bad_or_large_bodies(serve, scripted_model, monkeypatch):
    monkeypatch.setattr(proxy, "REQUEST_BYTES", 1000)
    model = scripted_model()
    with serve() as client:
        for route in ("/v1/messages/batches", "/v1/responses", "/v1/files"):
            assert client.ask(route=route)[0] == 404
        assert client.ask(method="DELETE")[0] == 404
        for raw in (b"{", b"[]", b'{"model": "\xff"}'):
            assert client.ask(raw=raw)[0] == 400
        assert client.ask(system="x" * 1000)[0] == 413
    assert not model.requests


def test_the_provider_gets_only_what_was_screened(serve, scripted_model):
    model = scripted_model()
    headers = {"authorization": "Bearer x", "openai-project": "p", "originator": "codex"}
    with serve(OPENAI) as client:
        client.ask(route="/v1/responses?x=1", headers=headers)
    [request] = model.requests
    assert request.path == "/v1/responses" and "openai-project" not in request.headers
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert request.headers["originator"] == "codex"
    assert request.body["store"] is False and request.body["service_tier"] == "default"


@pytest.mark.parametrize("status", [200, 400, 401, 403])
def test_no_error_shows_the_key(status, serve, scripted_model, tmp_path):
    scripted_model([error(status, f"bad request with {KEY}")])
    with serve() as client:
        _, text = client.ask()
    assert "error" in text and KEY not in text + str(client.proxy.failure)
    assert states(tmp_path) == ["unbilled"]


def test_waits_out_busy_providers_for_free(serve, scripted_model, tmp_path):
    scripted_model([error(429), error(529), error(500), error(503)])
    with serve() as client:
        assert client.ask()[0] == 200
    assert len(client.waits) == 4 and ledger.total(tmp_path) == 1


def test_waits_as_long_as_told_and_backs_off_within_bounds():
    outage = faults.Outage()
    assert outage.next_wait({"retry-after": "77"}) == 77
    assert outage.next_wait({"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}) is None
    waits = [outage.next_wait({"retry-after": "soon"}) for _ in range(20)]
    assert waits[0] < waits[2] < waits[-1] and max(waits) <= faults.LONGEST_WAIT


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(401), "rejected the key in ANTHROPIC_API_KEY"),
        (error(404), "does not know the model 'm'"),
        (error(429, "insufficient_quota"), "no credit"),
        (error(400, "Your credit balance is too low"), "no credit"),
        (error(307, headers={"location": "/v1/messages"}), "redirects"),
        (error(503, headers={"retry-after": "9999"}), "unavailable for more than"),
    ],
)
def test_gives_up_on_what_waiting_cannot_mend(reply, cause, serve, scripted_model):
    model = scripted_model(itertools.repeat(reply))
    with serve() as client:
        assert client.ask()[0] == client.ask()[0] == 402
    assert cause in client.proxy.failure and len(model.requests) == 1


def test_an_endpoint_that_never_answered_fails_soon(serve, scripted_model, tmp_path, monkeypatch):
    scripted_model()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with serve() as client:
            client.ask()
    assert "ANTHROPIC_BASE_URL" in client.proxy.failure and ledger.total(tmp_path) == 0


def test_spends_nothing_that_it_cannot_record(serve, scripted_model, tmp_path):
    model = scripted_model()
    with serve() as client:
        (tmp_path / ledger.FILE).mkdir()
        client.ask()
    assert "proxy failed" in client.proxy.failure and not model.requests
