"""The verbs that run nothing of an agent's: `describe`, `check` and `doctor`."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from tampkit import processes
from tampkit.agents.session import preflight
from tampkit.agents.settings import AgentSettings
from tampkit.control.methods import handbook
from tampkit.envs import catalog
from tampkit.envs.checker import Finding, check_environment
from tampkit.envs.description import description
from tampkit.envs.protocol import EnvSpec, TaskSpec
from tampkit.envs.rules import Simulation
from tampkit.errors import TampkitError
from tampkit.sandbox.bubblewrap import require_sandbox
from tampkit.synthesis.workspace import require_tools


def describe(env: str) -> str:
    """What an agent is told about an environment or a task, in Markdown."""
    spec = catalog.find(env)
    return handbook(spec.file) if isinstance(spec, TaskSpec) else description(spec.name)


def check(env: str) -> list[Finding]:
    """Try an environment, a task, or each member of a suite, as a run will use it."""
    findings = []
    for spec in catalog.environments(env):
        findings += check_environment(spec) if isinstance(spec, EnvSpec) else [_check_task(spec)]
    return findings


def doctor() -> list[Finding]:
    """Try the sandbox, each family's simulator and each agent. No provider is contacted."""
    findings = [
        _attempt("sandbox", "runs programs", require_sandbox),
        _attempt("sandbox", "runs agents", require_tools),
    ]
    for family, name in {spec.family: spec.name for spec in reversed(catalog.CATALOG)}.items():
        findings.insert(2, _attempt(family, "resets and draws", processes.call, _draw, env=name))
    findings.append(_check_task(catalog.HOME[0]))
    for agent in ("claude", "codex"):
        ready = _attempt(agent, "is installed and has a key", preflight, AgentSettings(agent))
        findings.append(Finding(ready.subject, ready.name, ready.ok, ready.detail, required=False))
    return findings


def _attempt(
    subject: str, name: str, test: Callable[..., object], *arguments: object, **options: object
) -> Finding:
    try:
        test(*arguments, **options)
    except TampkitError as error:
        return Finding(subject, name, False, str(error))
    return Finding(subject, name, True)


def _check_task(spec: Any) -> Finding:
    claim = "builds instances that are what the task says"
    return _attempt(spec.name, claim, processes.call, _build_homes, file=str(spec.file))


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
