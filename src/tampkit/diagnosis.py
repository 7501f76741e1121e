"""`doctor`: what works on this machine, and the fix for what does not."""

from collections.abc import Callable

from tampkit import processes
from tampkit.agents.session import preflight
from tampkit.agents.settings import AgentSettings
from tampkit.envs import catalog
from tampkit.envs.checker import Finding
from tampkit.envs.rules import Simulation
from tampkit.errors import TampkitError
from tampkit.sandbox.bubblewrap import require_sandbox
from tampkit.synthesis.workspace import require_tools


def doctor() -> list[Finding]:
    """Try the sandbox, each family's simulator and each agent. No provider is contacted."""
    findings = [
        _attempt("sandbox", "runs programs", require_sandbox),
        _attempt("sandbox", "runs agents", require_tools),
    ]
    for family, name in {spec.family: spec.name for spec in reversed(catalog.CATALOG)}.items():
        findings.insert(2, _attempt(family, "resets and draws", processes.call, _draw, env=name))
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


def _draw(env: str) -> None:
    spec = catalog.lookup(env)
    simulation = Simulation(spec)
    simulation.reset(0, spec.counts[0])
    simulation.render()
