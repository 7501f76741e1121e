"""Which requests may reach a provider: none that browses or is billed outside the meter.

Everything is an allow-list, so a feature that a provider adds tomorrow is refused.
"""

from collections.abc import Collection
from typing import Any

Json = dict[str, Any]

SHARED_FIELDS = {"model", "stream", "tools", "tool_choice", "metadata", "temperature", "top_p"}
MESSAGES_FIELDS = SHARED_FIELDS | {
    *("messages", "system", "max_tokens", "thinking", "output_config", "context_management"),
    *("top_k", "stop_sequences", "cache_control", "service_tier", "speed"),
}
MESSAGES_BLOCKS = {
    *("text", "image", "document", "thinking", "redacted_thinking"),
    *("tool_use", "tool_result", "tool_reference"),
}
RESPONSES_FIELDS = SHARED_FIELDS | {
    *("input", "instructions", "max_output_tokens", "reasoning", "text", "include", "truncation"),
    *("parallel_tool_calls", "stream_options", "prompt_cache_key", "client_metadata"),
    *("service_tier", "store", "background"),
}
RESPONSES_ITEMS = {
    *("message", "agent_message", "reasoning", "additional_tools"),
    *("function_call", "function_call_output", "custom_tool_call", "custom_tool_call_output"),
    *("tool_search_call", "tool_search_output"),
}
RESPONSES_PARTS = {
    *("input_text", "output_text", "reasoning_text", "text", "refusal", "encrypted_content"),
    *("input_image", "input_file"),
}
CHAT_FIELDS = {"model", "messages", "stream", "stream_options", "reasoning_effort", "service_tier"}


class Refusal(Exception):
    """Why a request is not passed on."""


def screen_messages(body: Json) -> None:
    """Check a request to Anthropic's Messages API."""
    _fields(body, MESSAGES_FIELDS)
    _allow("service_tier", body.get("service_tier"), (None, "auto", "standard_only"))
    _allow("speed", body.get("speed"), (None, "standard"))
    for tool in _objects(body.get("tools")):
        _allow("tool type", tool.get("type"), (None, "custom"))
    for management in _objects(body.get("context_management")):
        for edit in _objects(management.get("edits")):
            # Compaction at the provider is billed apart from the usage that a reply reports.
            kind = str(edit.get("type")).rstrip("_0123456789")
            _allow("context edit", kind, ("clear_thinking", "clear_tool_uses"))
    _blocks(body.get("system"))
    for message in _objects(body.get("messages")):
        _blocks(message.get("content"))


def screen_responses(body: Json) -> None:
    """Check a request to OpenAI's Responses API, and pin what an account could set otherwise."""
    _fields(body, RESPONSES_FIELDS)
    _allow("service_tier", body.get("service_tier"), (None, "auto", "default"))
    _allow("store", body.get("store"), (None, False))
    _allow("background", body.get("background"), (None, False))
    body.update(store=False, service_tier="default")
    _client_tools(body.get("tools"))
    for choice in _objects(body.get("tool_choice")):
        _allow("tool choice", choice.get("type"), ("function", "custom"))
    for item in _objects(body.get("instructions")) + _objects(body.get("input")):
        kind = item.get("type") or ("message" if "role" in item else "item_reference")
        _allow("input item", kind, RESPONSES_ITEMS)
        _client_tools(item.get("tools"))
        for part in _objects(item.get("content")) + _objects(item.get("output")):
            _allow("content type", part.get("type"), RESPONSES_PARTS)
            inline = str(part.get("image_url") or "data:").startswith("data:")
            if part.get("file_id") or part.get("file_url") or not inline:
                raise Refusal("An input by URL or file id is not allowed. Send its data inline.")


def screen_chat(body: Json) -> None:
    """Check a request to OpenAI's Chat Completions API, of which only plain text is needed."""
    _fields(body, CHAT_FIELDS)
    _allow("service_tier", body.get("service_tier"), (None, "default"))
    for message in _objects(body.get("messages")):
        for part in _objects(message.get("content")):
            _allow("content type", part.get("type"), ("text",))


def _blocks(content: Any) -> None:
    for block in _objects(content):
        _allow("content type", block.get("type"), MESSAGES_BLOCKS)
        _blocks(block.get("content"))
        for source in _objects(block.get("source")):
            _allow("source type", source.get("type"), ("base64", "text", "content"))
            _blocks(source.get("content"))


def _client_tools(tools: Any) -> None:
    for tool in _objects(tools):
        if (tool.get("type"), tool.get("execution")) != ("tool_search", "client"):
            _allow("tool type", tool.get("type"), ("function", "custom", "namespace"))
        _client_tools(tool.get("tools"))


def _fields(body: Json, allowed: Collection[str]) -> None:
    for name, value in body.items():
        if value is not None:
            _allow("field", name, allowed)


def _allow(what: str, value: Any, allowed: Collection[Any]) -> None:
    if value not in tuple(allowed):
        good = ", ".join(sorted(str(choice) for choice in allowed if choice is not None))
        raise Refusal(
            f"The {what} {value!r:.80} is not allowed: it could reach the web or be billed outside "
            f"the budget. Allowed: {good}."
        )


def _objects(value: Any) -> list[Json]:
    """The JSON objects in a place that may hold one, a list of them, or text."""
    if isinstance(value, list):
        return [found for item in value for found in _objects(item)]
    return [value] if isinstance(value, dict) else []
