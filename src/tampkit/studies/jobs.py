"""One job of a study: a call of a verb, whose run folder says how far it has come."""

import contextlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import msgspec

from tampkit.acting.act import act
from tampkit.agents import ledger
from tampkit.continuing import resume
from tampkit.errors import NoProgram, UsageError
from tampkit.evaluation.evaluate import evaluate
from tampkit.runs.folder import FAILURE, MANIFEST, STUDY, Run
from tampkit.synthesis.synthesize import synthesize

VERBS: dict[str, Callable[..., Any]] = {"evaluate": evaluate, "synthesize": synthesize, "act": act}

Status = Literal["waiting", "unfinished", "complete", "no program"]


class Job(msgspec.Struct, frozen=True):
    """An entry of study.json."""

    folder: str
    """Relative to the study's."""
    method: str
    env: str
    replicate: int
    verb: str
    options: dict[str, Any]
    """The verb's arguments, but for `out` and `seed`."""
    budget: float = 0.0
    program: str | None = None
    """The SHA-256 of the program that it evaluates."""
    definition: str | None = None
    """The version of its task, or of a user's environment."""

    def status(self, study: Path) -> Status:
        folder = study / self.folder
        if (folder / FAILURE).exists():
            return "no program"
        if not (folder / MANIFEST).exists():
            return "waiting"
        return "complete" if Run(folder).manifest.status == "complete" else "unfinished"

    def spent(self, study: Path) -> float:
        """Dollars so far."""
        return ledger.total(study / self.folder) if self.budget else 0.0


def carry_out(study: str, directory: str, seed: int, job: dict[str, Any]) -> None:
    """Start or resume a job. For a `processes.Child`, as it changes to the study file's folder."""
    if not Path(study, STUDY).is_file() or not Path(directory).is_dir():
        raise UsageError(f"Every node must see the same {study} and {directory}. Share them.")
    os.chdir(directory)
    folder = Path(study, job["folder"])
    with contextlib.suppress(NoProgram):  # The run records it.
        if (folder / MANIFEST).exists():
            resume(folder)
        else:
            shutil.rmtree(folder, ignore_errors=True)  # A kill came before any work had begun.
            VERBS[job["verb"]](**job["options"], seed=seed, out=folder)
