"""Share calls among child processes that work side by side."""

import contextlib
import select
from collections import Counter, deque
from collections.abc import Callable, Generator, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from tampkit.errors import TampkitError
from tampkit.processes import Child
from tampkit.sandbox.limits import MIB

T = TypeVar("T")
RETIRE_BYTES = 1100 * MIB
"""A child this large is replaced, which keeps even a leaking simulator under 1.5 GB."""


@dataclass(frozen=True)
class Call(Generic[T]):
    about: T
    """What the caller knows it by."""
    kind: Hashable
    """A child takes calls of one kind only, because simulators keep global state."""
    function: Callable[..., Any]
    arguments: dict[str, Any]


class Crew(Generic[T]):
    def __init__(self, calls: Iterable[Call[T]], size: int, extra_bytes: int = 0) -> None:
        """At most `size` children, each of which may hold `extra_bytes` beside its simulator."""
        self._size, self._retire_bytes = size, RETIRE_BYTES + extra_bytes
        self.waiting: dict[Hashable, deque[Call[T]]] = {}
        """By kind. It may be changed between results."""
        for call in calls:
            self.waiting.setdefault(call.kind, deque()).append(call)
        self._busy: dict[int, tuple[Child, Call[T]]] = {}
        self._poll = select.poll()

    @contextlib.contextmanager
    def at_work(self) -> Generator[Iterable[tuple[Call[T], Any]], None, None]:
        """Each call as it ends, with its result or its `TampkitError`. No child outlives this."""
        try:
            yield self._results()
        finally:
            for child, _ in self._busy.values():
                child.close()

    def _results(self) -> Iterable[tuple[Call[T], Any]]:
        while self._staff():
            for descriptor, _ in self._poll.poll():
                self._poll.unregister(descriptor)
                child, call = self._busy.pop(descriptor)
                yield call, self._collect(child, call.kind)

    def _staff(self) -> bool:
        """Fill the free places, each with the kind that has fewest children on it."""
        while len(self._busy) < self._size:
            staffed = Counter(call.kind for _, call in self._busy.values())
            open_kinds = [kind for kind, queue in self.waiting.items() if queue]
            if not open_kinds:
                break
            self._assign(Child(), min(open_kinds, key=lambda kind: staffed[kind]))
        return bool(self._busy)

    def _assign(self, child: Child, kind: Hashable) -> None:
        call = self.waiting[kind].popleft()
        self._busy[child.fileno()] = child, call
        self._poll.register(child, select.POLLIN)
        child.begin(call.function, **call.arguments)

    def _collect(self, child: Child, kind: Hashable) -> Any:
        with contextlib.ExitStack() as dismiss:
            dismiss.enter_context(child)
            try:
                result = child.result()
            except TampkitError as error:
                return error
            if self.waiting[kind] and child.peak_bytes <= self._retire_bytes:
                dismiss.pop_all()
                self._assign(child, kind)
        return result
