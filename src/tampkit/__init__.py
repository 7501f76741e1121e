"""Robot task and motion planning with coding agents. Each verb is a function here."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tampkit.acting.act import act as act
    from tampkit.agents.settings import Price as Price
    from tampkit.continuing import execute as execute
    from tampkit.continuing import finish as finish
    from tampkit.continuing import resume as resume
    from tampkit.control.hardware import connect as connect
    from tampkit.envs.catalog import environments as environments
    from tampkit.envs.checker import Finding as Finding
    from tampkit.envs.protocol import Spec as Spec
    from tampkit.errors import TampkitError as TampkitError
    from tampkit.errors import UsageError as UsageError
    from tampkit.evaluation.bundled import export as export
    from tampkit.evaluation.evaluate import evaluate as evaluate
    from tampkit.evaluation.statistics import Result as Result
    from tampkit.evaluation.statistics import Summary as Summary
    from tampkit.inspection import check as check
    from tampkit.inspection import describe as describe
    from tampkit.inspection import doctor as doctor
    from tampkit.progress import Progress as Progress
    from tampkit.reporting.compare import Comparison as Comparison
    from tampkit.reporting.compare import compare as compare
    from tampkit.reporting.replay import Replay as Replay
    from tampkit.reporting.replay import replay as replay
    from tampkit.reporting.report import report as report
    from tampkit.runs.records import Episode as Episode
    from tampkit.runs.records import Revision as Revision
    from tampkit.studies.study import Study as Study
    from tampkit.studies.study import study as study
    from tampkit.synthesis.revisions import revisions as revisions
    from tampkit.synthesis.synthesize import synthesize as synthesize

# Loaded on first use, so that `tampkit --help` imports no NumPy.
_EXPORTS = {
    "acting.act": ["act"],
    "agents.settings": ["Price"],
    "control.hardware": ["connect"],
    "inspection": ["check", "describe", "doctor"],
    "envs.catalog": ["environments"],
    "envs.checker": ["Finding"],
    "envs.protocol": ["Spec"],
    "errors": ["TampkitError", "UsageError"],
    "evaluation.bundled": ["export"],
    "evaluation.evaluate": ["evaluate"],
    "evaluation.statistics": ["Result", "Summary"],
    "progress": ["Progress"],
    "reporting.replay": ["Replay", "replay"],
    "reporting.compare": ["Comparison", "compare"],
    "reporting.report": ["report"],
    "runs.records": ["Episode", "Revision"],
    "studies.study": ["Study", "study"],
    "synthesis.revisions": ["revisions"],
    "continuing": ["execute", "finish", "resume"],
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
