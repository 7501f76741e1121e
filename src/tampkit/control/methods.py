"""The three methods of acting: each one's routes, and the handbook that tells of them."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tampkit.control.controller import Controller, Refusal
from tampkit.control.direct import DirectRoutes
from tampkit.control.graphs import GraphRoutes
from tampkit.control.planning import PlannerRoutes
from tampkit.control.routes import Referee, Reply, Routes
from tampkit.errors import UsageError
from tampkit.home.task import load_task
from tampkit.runs.records import Method
from tampkit.sandbox.router import Router
from tampkit.templating import fill

METHODS: dict[str, type[Routes]] = {
    "tampagent": PlannerRoutes,
    "cap": DirectRoutes,
    "gap": GraphRoutes,
}
MOVING = ("step", "execute", "move", "start", "proceed")
"""The routes that may move the robot."""


def table(method: Method) -> dict[str, Callable[..., Reply]]:
    """The routes by name, unbound."""
    names = (name for kind in (METHODS[method], Routes) for name in vars(kind) if name[0] != "_")
    return {name: getattr(METHODS[method], name) for name in names}


def answerer(method: Method, controller: Controller, referee: Referee) -> Callable[[Reply], Reply]:
    """A function from a request to its reply. A refusal is a reply too."""
    bound = METHODS[method](controller, referee)
    router = Router({name: getattr(bound, name) for name in table(method)})

    def answer(request: dict[str, Any]) -> Reply:
        try:
            return router.dispatch(request)
        except Refusal as refusal:
            return {"error": str(refusal), **refusal.details}
        except UsageError as error:
            return {"error": str(error)}

    return answer


def signatures(method: Method) -> dict[str, list[str]]:
    """Each route's parameters in order, so that a client can take them by position."""
    return {n: list(inspect.signature(route).parameters)[1:] for n, route in table(method).items()}


def handbook(
    task_file: Path | None, method: Method = "tampagent", clock: str | None = "all", **more: Any
) -> str:
    """All that an agent is told. With no task, it is for writing a program."""
    task = load_task(task_file) if task_file else None
    values = {"task": task, "counts_idle": clock == "all", "notes": None} | more
    template = Path(__file__).with_name("templates") / f"{method}.md"
    return fill(template, routes=_reference(method), **values)


def _reference(method: Method) -> str:
    lines = []
    for name, route in table(method).items():
        parts = list(inspect.signature(route).parameters.values())[1:]
        shown = (p.name if p.default is p.empty else f"{p.name}={p.default!r}" for p in parts)
        lines.append(f"- `{name}({', '.join(shown)})` {' '.join(str(route.__doc__).split())}")
    return "\n".join(lines)
