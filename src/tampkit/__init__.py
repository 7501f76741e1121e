"""Robot task and motion planning with coding agents. Each verb is a function here."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tampkit.agents.settings import Price as Price
    from tampkit.diagnosis import doctor as doctor
    from tampkit.envs.catalog import environments as environments
    from tampkit.envs.checker import Finding as Finding
    from tampkit.envs.checker import check as check
    from tampkit.envs.description import describe as describe
    from tampkit.envs.protocol import EnvSpec as EnvSpec
    from tampkit.errors import TampkitError as TampkitError
    from tampkit.errors import UsageError as UsageError
    from tampkit.evaluation.bundled import export as export
    from tampkit.evaluation.evaluate import evaluate as evaluate
    from tampkit.evaluation.statistics import Result as Result
    from tampkit.evaluation.statistics import Summary as Summary
    from tampkit.progress import Progress as Progress
    from tampkit.reporting.replay import Replay as Replay
    from tampkit.reporting.replay import replay as replay
    from tampkit.runs.records import Episode as Episode
    from tampkit.synthesis.continuing import execute as execute
    from tampkit.synthesis.continuing import finish as finish
    from tampkit.synthesis.continuing import resume as resume
    from tampkit.synthesis.synthesize import synthesize as synthesize

# Loaded on first use, so that `tampkit --help` imports no NumPy.
_EXPORTS = {
    "agents.settings": ["Price"],
    "diagnosis": ["doctor"],
    "envs.catalog": ["environments"],
    "envs.checker": ["Finding", "check"],
    "envs.description": ["describe"],
    "envs.protocol": ["EnvSpec"],
    "errors": ["TampkitError", "UsageError"],
    "evaluation.bundled": ["export"],
    "evaluation.evaluate": ["evaluate"],
    "evaluation.statistics": ["Result", "Summary"],
    "progress": ["Progress"],
    "reporting.replay": ["Replay", "replay"],
    "runs.records": ["Episode"],
    "synthesis.continuing": ["execute", "finish", "resume"],
    "synthesis.synthesize": ["synthesize"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'tampkit' has no attribute {name!r}")
    return getattr(importlib.import_module(f"tampkit.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
