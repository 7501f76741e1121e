"""A model that follows a script, on loopback, in both Anthropic's and OpenAI's API.

model = scripted_model([shell("python probe.py"), say("done")])
...
assert "solved" in model.outputs[0]
"""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-scripted-0123456789abcdef"


@dataclass(frozen=True)
class Reply:
    """One step of a script. The helpers below take any of these fields as keywords."""

    kind: str
    text: str
    input_tokens: int = 1000
    """Without the cached ones."""
    output_tokens: int = 100
    cache_read: int = 0
    cache_write: int = 0
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut: bool = False
    """Drop the connection before the final usage."""
    hold: threading.Event | None = None
    """Wait for this before the final usage."""


def say(text, **options):
    return Reply("say", text, **options)


def shell(command, **options):
    return Reply("shell", command, **options)


def view(path, **options):
    """Look at a picture, given its absolute path in the sandbox."""
    return Reply("view", path, **options)


def delegate(prompt, **options):
    """Have Claude Code start a helper agent, which takes the script's next replies."""
    return Reply("delegate", prompt, **options)


def error(status, message="scripted error", **options):
    """An HTTP error; with status 200, an error event in the stream."""
    return Reply("error", message, status=status, **options)


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict
    body: dict


class ScriptedModel(ThreadingHTTPServer):
    """Answers each request with the script's next reply, and with "done" after its end."""

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = iter(script)
        self.requests = []
        self.lock = threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def variables(self):
        return {
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": KEY,
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_API_KEY": KEY,
        }

    @property
    def outputs(self):
        """The text that each tool call returned, in order. A picture reads `[image]`."""
        found = {}
        for request in list(self.requests):
            for message in request.body.get("messages", []):
                for block in message["content"]:
                    if isinstance(block, dict) and block["type"] == "tool_result":
                        found.setdefault(block["tool_use_id"], _text(block["content"]))
            for item in request.body.get("input", []):
                if isinstance(item, dict) and item.get("type", "").endswith("call_output"):
                    found.setdefault(item["call_id"], _text(item["output"]))
        return list(found.values())

    def close(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        with self.server.lock:
            self.server.requests.append(Request(self.path, headers, body))
            number = len(self.server.requests)
            reply = next(self.server.script, say("done"))
        self.close_connection = True
        speak = {"messages": _messages, "responses": _responses, "completions": _chat}[
            self.path.partition("?")[0].rpartition("/")[2]
        ]
        whole, events, last = speak(reply, f"{self.server.server_port}_{number}", body["model"])
        if reply.kind == "error":
            whole = {"type": "error", "error": {"type": "api_error", "message": reply.text}}
            events, last = [], [whole]
        streamed = body.get("stream") and reply.status == 200
        with contextlib.suppress(ConnectionError):
            self.send_response(reply.status)
            kind = "text/event-stream" if streamed else "application/json"
            fixed = {"content-type": kind, "transfer-encoding": "chunked", "connection": "close"}
            for name, value in (fixed | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            if streamed:
                self.send_events(events)
            if reply.hold:
                reply.hold.wait(60)
            if reply.cut:
                return
            if streamed:
                self.send_events(last)
            else:
                self.send_chunk(json.dumps(whole))
            self.send_chunk("")

    def send_events(self, events):
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.send_chunk(f"{name}data: {json.dumps(event)}\n\n")

    def send_chunk(self, text):
        self.wfile.write(f"{len(text):x}\r\n{text}\r\n".encode())


def _text(content):
    if isinstance(content, str):
        return content
    return "\n".join("[image]" if "image" in part["type"] else part["text"] for part in content)


def _messages(reply, name, model):
    """A reply whole, the events before its final usage, and those from there on."""
    if reply.kind in ("shell", "view", "delegate"):
        task = {"description": "Help", "prompt": reply.text, "run_in_background": False}
        tool, given = {
            "delegate": ("Agent", task),
            "shell": ("Bash", {"command": reply.text}),
            "view": ("Read", {"file_path": reply.text}),
        }[reply.kind]
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": tool, "input": given}
        empty, stop = block | {"input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
    else:
        block = {"type": "text", "text": reply.text}
        empty, stop = block | {"text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": reply.text}
    usage = {
        "input_tokens": reply.input_tokens,
        "cache_read_input_tokens": reply.cache_read,
        "cache_creation_input_tokens": reply.cache_write,
    }
    output = {"output_tokens": reply.output_tokens}
    message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "model": model}
    start = message | {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
    return (
        message | {"content": [block], "stop_reason": stop, "usage": usage | output},
        [
            {"type": "message_start", "message": start},
            {"type": "content_block_start", "index": 0, "content_block": empty},
            {"type": "content_block_delta", "index": 0, "delta": delta},
        ],
        [
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": output},
            {"type": "message_stop"},
        ],
    )


def _responses(reply, name, model):
    """As `_messages`. Codex's models call every tool through one that runs JavaScript."""
    if reply.kind in ("shell", "view"):
        text = json.dumps(reply.text)
        code = {
            "shell": (
                '// @exec: {"yield_time_ms": 120000}\n'
                f"let r = await tools.exec_command({{cmd: {text}}}), out = r.output;\n"
                "while (r.session_id) {\n"
                "  r = await tools.write_stdin({session_id: r.session_id}); out += r.output;\n"
                "}\ntext(out);"
            ),
            "view": f"image((await tools.view_image({{path: {text}}})).image_url);",
        }[reply.kind]
        item = {"type": "custom_tool_call", "call_id": f"c_{name}", "name": "exec", "input": code}
    else:
        content = [{"type": "output_text", "text": reply.text}]
        item = {"type": "message", "id": f"msg_{name}", "role": "assistant", "content": content}
    total = reply.input_tokens + reply.cache_read + reply.cache_write
    details = {"cached_tokens": reply.cache_read, "cache_write_tokens": reply.cache_write}
    usage = {
        "input_tokens": total,
        "input_tokens_details": details,
        "output_tokens": reply.output_tokens,
        "total_tokens": total + reply.output_tokens,
    }
    start = {"id": f"resp_{name}", "object": "response", "model": model, "usage": None}
    whole = start | {"status": "completed", "output": [item], "usage": usage}
    return (
        whole,
        [{"type": "response.created", "response": start}],
        [
            {"type": "response.output_item.done", "output_index": 0, "item": item},
            {"type": "response.completed", "response": whole},
        ],
    )


def _chat(reply, name, model):
    """As `_messages`, for a reply in words."""
    usage = {
        "prompt_tokens": reply.input_tokens + reply.cache_read,
        "prompt_tokens_details": {"cached_tokens": reply.cache_read},
        "completion_tokens": reply.output_tokens,
    }
    head = {"id": f"chat_{name}", "object": "chat.completion.chunk", "model": model}
    message = {"role": "assistant", "content": reply.text}
    return (
        head | {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage},
        [head | {"choices": [{"index": 0, "delta": message}]}],
        [
            head | {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]},
            head | {"choices": [], "usage": usage},
        ],
    )
