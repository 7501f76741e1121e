"""Share episodes among worker processes, and retry the ones lost to a fault of ours."""

import contextlib
import select
from collections import Counter, deque
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
from numpy.typing import NDArray

from tampkit.errors import TampkitError
from tampkit.evaluation import worker
from tampkit.processes import Child
from tampkit.runs.folder import Run
from tampkit.runs.records import Episode, Fault, Instance

ATTEMPTS = 3
FAULTS_IN_A_ROW = 9
"""After this many, an environment is taken to be broken and the rest of it is not tried."""


@dataclass
class _Busy:
    child: Child
    instance: Instance


class Pool:
    """Workers for one run. Each holds one environment, because simulators keep global state."""

    def __init__(self, run: Run, instances: Iterable[Instance]) -> None:
        self._run = run
        self._waiting: dict[str, deque[Instance]] = {}
        # Large counts first: they take longest, and a worker rebuilds when the count changes.
        for instance in sorted(instances, key=lambda instance: -instance.count):
            self._waiting.setdefault(instance.env, deque()).append(instance)
        self._busy: dict[int, _Busy] = {}
        self._poll = select.poll()
        self._attempts: Counter[Instance] = Counter()
        self._faults_in_a_row: Counter[str] = Counter()

    def results(self) -> Generator[tuple[Episode, NDArray[Any]] | Fault, None, None]:
        """Each episode with its actions, and each fault of ours, as they happen."""
        try:
            while self._staff():
                for descriptor, _ in self._poll.poll():
                    self._poll.unregister(descriptor)
                    yield self._collect(self._busy.pop(descriptor))
        finally:
            for busy in self._busy.values():
                busy.child.close()

    def _staff(self) -> bool:
        """Fill the free places, each with the environment that has fewest workers on it."""
        while len(self._busy) < self._run.manifest.settings.workers:
            staffed = Counter(busy.instance.env for busy in self._busy.values())
            open_envs = [env for env, queue in self._waiting.items() if queue]
            if not open_envs:
                break
            self._assign(Child(), min(open_envs, key=lambda env: staffed[env]))
        return bool(self._busy)

    def _assign(self, child: Child, env: str) -> None:
        instance = self._waiting[env].popleft()
        self._busy[child.fileno()] = _Busy(child, instance)
        self._poll.register(child, select.POLLIN)
        child.begin(worker.work, run=str(self._run.path), instance=msgspec.to_builtins(instance))

    def _collect(self, busy: _Busy) -> tuple[Episode, NDArray[Any]] | Fault:
        env = busy.instance.env
        with contextlib.ExitStack() as dismiss:
            dismiss.enter_context(busy.child)
            try:
                reply = busy.child.result()
            except TampkitError as error:
                return self._fault(busy.instance, error)
            self._faults_in_a_row[env] = 0
            if self._waiting[env] and not reply["retire"]:
                dismiss.pop_all()
                self._assign(busy.child, env)
        return msgspec.convert(reply["episode"], Episode), reply["actions"]

    def _fault(self, instance: Instance, error: TampkitError) -> Fault:
        self._attempts[instance] += 1
        self._faults_in_a_row[instance.env] += 1
        if self._faults_in_a_row[instance.env] >= FAULTS_IN_A_ROW:
            self._waiting[instance.env].clear()
        elif self._attempts[instance] < ATTEMPTS:
            self._waiting[instance.env].appendleft(instance)
        return Fault(**msgspec.structs.asdict(instance), error=str(error))
