"""Share episodes among worker processes, and retry the ones lost to a fault of ours."""

import shlex
from collections import Counter
from collections.abc import Generator, Iterable
from typing import Any

import msgspec
from numpy.typing import NDArray

from tampkit.crew import Call, Crew
from tampkit.errors import TampkitError, UsageError
from tampkit.evaluation import worker
from tampkit.runs.folder import Run
from tampkit.runs.records import Episode, Fault, Instance
from tampkit.vision import choice

ATTEMPTS = 3
FAULTS_IN_A_ROW = 9
"""After this many, an environment is taken to be broken and the rest of it is not tried."""


def play_all(
    run: Run, instances: Iterable[Instance]
) -> Generator[tuple[Episode, NDArray[Any]] | Fault, None, None]:
    """Each episode with its actions, and each fault of ours, as they happen."""
    settings, path = run.manifest.settings, str(run.path)
    # Large counts first: they take longest, and a worker rebuilds when the count changes.
    calls = (
        Call(each, each.env, worker.work, {"run": path, "instance": msgspec.to_builtins(each)})
        for each in sorted(instances, key=lambda instance: -instance.count)
    )
    crew = Crew(calls, settings.workers, choice.memory(settings.segmenter))
    attempts, faults_in_a_row = Counter[Instance](), Counter[str]()
    with crew.at_work() as results:
        for call, result in results:
            instance, env = call.about, call.about.env
            if not isinstance(result, TampkitError):
                faults_in_a_row[env] = 0
                _keep_to_one_version(run, env, result.get("definition"))
                yield msgspec.convert(result["episode"], Episode), result["actions"]
                continue
            attempts[instance] += 1
            faults_in_a_row[env] += 1
            if faults_in_a_row[env] >= FAULTS_IN_A_ROW:
                crew.waiting[env].clear()
            elif attempts[instance] < ATTEMPTS:
                crew.waiting[env].appendleft(call)
            yield Fault(**msgspec.structs.asdict(instance), error=str(result))


def _keep_to_one_version(run: Run, env: str, played: str | None) -> None:
    """Record the version of a user's environment that a worker played, and refuse any other."""
    settings = run.manifest.settings
    if played is None or settings.definitions.get(env) == played:
        return
    if env in settings.definitions:
        afresh = shlex.join(["tampkit", "evaluate", env, "--program", str(run.path)])
        raise UsageError(
            f"The code of {env} has changed, and one score must not mix two versions. Change it "
            f"back and resume, or score the program afresh: {afresh}"
        )
    run.update(settings=msgspec.structs.replace(settings, definitions={env: played}))
