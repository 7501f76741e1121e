"""The verbs that run nothing of an agent's: `describe`, `check` and `doctor`."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from itertools import chain
from pathlib import Path

from tampkit import processes
from tampkit.agents.session import preflight
from tampkit.agents.settings import AgentSettings
from tampkit.control.methods import handbook
from tampkit.crew import Call, Crew
from tampkit.envs import catalog
from tampkit.envs.checker import Finding, check_environment
from tampkit.envs.description import description
from tampkit.envs.protocol import Spec, TaskSpec
from tampkit.envs.rules import Simulation
from tampkit.errors import TampkitError
from tampkit.evaluation.schedule import default_workers
from tampkit.sandbox.bubblewrap import require_sandbox
from tampkit.synthesis.workspace import require_tools

Trial = Call[tuple[str, str]]
"""About a subject and a claim. It returns nothing if that holds, or else findings of its own."""


def describe(env: str | Path) -> str:
    """What an agent is told about an environment or a task, in Markdown."""
    spec = catalog.find(env)
    return handbook(spec.file) if isinstance(spec, TaskSpec) else description(spec.name)


def check(env: str | Path) -> list[Finding]:
    """Try an environment, a task, or each member of a suite, as a run will use it."""
    return _side_by_side([_trial(spec) for spec in catalog.environments(env)])


def doctor() -> list[Finding]:
    """Try the sandbox, each family's simulator and each agent. No provider is contacted."""
    families = {spec.family: spec.name for spec in reversed(catalog.CATALOG)}
    trials = [
        Call((family, "resets and draws"), family, _draw, {"env": name})
        for family, name in reversed(families.items())
    ]
    findings = [
        _attempt("sandbox", "runs programs", require_sandbox),
        _attempt("sandbox", "runs agents", require_tools),
        *_side_by_side([*trials, _trial(catalog.HOME[0])]),
    ]
    for agent in ("claude", "codex"):
        ready = _attempt(agent, "is installed and has a key", preflight, AgentSettings(agent))
        findings.append(replace(ready, required=False))
    return findings


def _attempt(subject: str, name: str, test: Callable[..., object], *arguments: object) -> Finding:
    try:
        test(*arguments)
    except TampkitError as error:
        return Finding(subject, name, False, str(error))
    return Finding(subject, name, True)


def _trial(spec: Spec) -> Trial:
    if not isinstance(spec, TaskSpec):
        claim = spec.name, "resets and steps"
        return Call(claim, spec.name, check_environment, {"env": spec.name})
    claim = spec.name, "builds instances that are what the task says"
    return Call(claim, "home", _build_homes, {"file": str(spec.file)})


def _side_by_side(trials: list[Trial]) -> list[Finding]:
    findings: dict[tuple[str, str], list[Finding]] = {trial.about: [] for trial in trials}
    with Crew(trials, default_workers()).at_work() as results:
        for trial, result in results:
            subject, claim = trial.about
            rows = [[claim, False, str(result)]] if isinstance(result, TampkitError) else result
            findings[trial.about] = [Finding(subject, *row) for row in rows or [[claim, True]]]
    return list(chain(*findings.values()))


def _build_homes(file: str) -> None:
    from tampkit.home.task import load_task
    from tampkit.home.world import Home

    for seed in range(3):
        with processes.simulator_deadline(), closing(Home(load_task(Path(file)), seed)) as home:
            home.robot.capture()


def _draw(env: str) -> None:
    spec = catalog.lookup(env)
    simulation = Simulation(spec)
    simulation.reset(0, spec.counts[0])
    simulation.render()
