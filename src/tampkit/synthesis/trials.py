"""The workspace's program, ready to be played as the evaluation will play it."""

import tempfile
from pathlib import Path
from typing import Annotated

import msgspec

from tampkit.envs.protocol import EnvSpec
from tampkit.evaluation.program_host import ProgramHost
from tampkit.runs import journal
from tampkit.runs.folder import Run
from tampkit.synthesis.workspace import read_program

Seed = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
LEFT_OUT_SHOWN = 10


class Trials:
    """Keeps a copy of the program in a sandbox, for as long as it does not change."""

    def __init__(self, run: Run, scratch: Path, source: EnvSpec | None = None) -> None:
        self._run, self._scratch, self._source = run, scratch, source
        self._host: ProgramHost | None = None
        self._hosted = ""
        self.left_out: list[str] = []

    def host(self) -> ProgramHost:
        program = read_program(self._run)
        if (digest := program.sha256()) != self._hosted or self._host is None:
            self.close()
            self._copy = tempfile.TemporaryDirectory(dir=self._scratch)
            journal.write_tree(folder := Path(self._copy.name), program.files)
            self._host = ProgramHost(folder, sandboxed=True, source=self._source)
            self._hosted = digest
        self.left_out = [f"{name} {why}" for name, why in program.left_out.items()][:LEFT_OUT_SHOWN]
        return self._host

    def close(self) -> None:
        if self._host:
            self._host.close()
            self._copy.cleanup()
