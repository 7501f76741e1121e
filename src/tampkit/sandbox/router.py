"""Requests from untrusted code, checked against a fixed table of routes."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, get_type_hints

import msgspec

from tampkit.errors import UsageError, unknown

Routes = Mapping[str, Callable[..., dict[str, Any]]]


class Router:
    """A route's signature is its schema."""

    def __init__(self, routes: Routes) -> None:
        self._routes = routes
        self._schemas = {name: _schema(route) for name, route in routes.items()}

    def dispatch(self, request: dict[str, Any]) -> dict[str, Any]:
        """Call the route that `request` names with its other keys."""
        name = str(request.pop("route", None))[:100]
        if name not in self._routes:
            raise unknown("route", name, self._routes)
        try:
            arguments = msgspec.convert(request, self._schemas[name])
        except (msgspec.ValidationError, UnicodeError) as error:
            known = ", ".join(self._schemas[name].__struct_fields__) or "no arguments"
            raise UsageError(f"{name}: {error!s:.300}. It takes: {known}.") from None
        return self._routes[name](**msgspec.structs.asdict(arguments))


def _schema(route: Callable[..., Any]) -> type[msgspec.Struct]:
    hints = get_type_hints(route, include_extras=True)
    fields: list[Any] = [
        (name, hints[name]) if part.default is part.empty else (name, hints[name], part.default)
        for name, part in inspect.signature(route).parameters.items()
    ]
    return msgspec.defstruct("Arguments", fields, forbid_unknown_fields=True, kw_only=True)
