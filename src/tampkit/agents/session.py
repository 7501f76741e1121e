"""A coding agent at work in a sandbox, on a budget."""

import contextlib
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from tampkit.agents.checks import require_payable
from tampkit.agents.claude import ClaudeCode
from tampkit.agents.codex import Codex
from tampkit.agents.ledger import Ledger
from tampkit.agents.pricing import Tariff
from tampkit.agents.program import HOME, INSTALLED, PORT, Program, locate
from tampkit.agents.settings import AgentSettings
from tampkit.agents.transcript import Transcript, follow, plain
from tampkit.errors import TampkitError, UsageError, unknown
from tampkit.runs import journal
from tampkit.sandbox.bubblewrap import Sandbox, SandboxProcess
from tampkit.sandbox.mounts import PYTHON, Mount

if TYPE_CHECKING:
    from tampkit.agents.proxy import Proxy

PROGRAMS: dict[str, Program] = {"claude": ClaudeCode(), "codex": Codex()}
DEFAULT_EFFORT = "high"
SOCKET = "/run/model.sock"
# Isolated, so that no file in the workspace can stand in for a module.
FORWARDER = (PYTHON, "-I", "-m", "tampkit.guest.forwarder", SOCKET, str(PORT))
CONVERSATION = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
GRACE_SECONDS = 120.0
"""How long a command may go on after the proxy has refused it for lack of budget."""
SILENCE_SECONDS = 3600.0
"""How long a program may go without printing or asking the model."""


def preflight(settings: AgentSettings) -> AgentSettings:
    """`settings` with the defaults filled in. Refuses what could not work, and creates nothing."""
    if settings.agent not in PROGRAMS:
        raise unknown("agent", settings.agent, PROGRAMS)
    program = PROGRAMS[settings.agent]
    if settings.provider is not None:
        raise UsageError(f"--provider is for genplan and one-shot. {program.title} has its own.")
    model = program.provider.default_model if settings.model is None else settings.model
    effort = DEFAULT_EFFORT if settings.effort is None else settings.effort
    settings = msgspec.structs.replace(settings, model=model, effort=effort)
    require_payable(settings, program.provider)
    locate(program, settings.agent)
    return settings


@contextlib.contextmanager
def open_session(
    settings: AgentSettings, folder: Path, sandbox: Sandbox, on_activity: Callable[[str], None]
) -> Iterator["Session"]:
    """Start the model proxy for the run in `folder`, and ready the agent to work in `sandbox`.

    `on_activity` gets one plain line for each thing that happens, sometimes on another thread.
    """
    from tampkit.agents.proxy import Proxy

    settings = preflight(settings)
    program = PROGRAMS[settings.agent]
    home = folder.absolute() / "agent-home"
    home.mkdir(parents=True, exist_ok=True)
    ledger = Ledger(folder, Tariff(program.provider.name, str(settings.model), settings.price))
    proxy = Proxy(program.provider, ledger, settings.budget, on_activity)
    with proxy.serve() as socket:
        mounts = (
            Mount(locate(program, settings.agent), INSTALLED),
            Mount(home, HOME, writable=True),
            Mount(socket, SOCKET),
        )
        variables = {"HOME": HOME, "SHELL": "/bin/bash", **program.variables(settings)}
        # As process 1, the forwarder survives an agent that kills every Python it can find.
        sandbox = replace(sandbox.extend(mounts, variables), as_init=True)
        yield Session(settings, folder, sandbox, proxy, on_activity)


class Session:
    """One conversation with a coding agent, kept across calls and resumes."""

    def __init__(
        self,
        settings: AgentSettings,
        folder: Path,
        sandbox: Sandbox,
        proxy: "Proxy",
        on_activity: Callable[[str], None],
    ) -> None:
        self._settings, self._sandbox, self._proxy = settings, sandbox, proxy
        self._program = PROGRAMS[settings.agent]
        self._on_activity = on_activity
        self._transcript = Transcript(folder)
        self._conversation_file = folder / "conversation"

    @property
    def spent(self) -> float:
        """US dollars so far, earlier resumes included. Any thread may read it."""
        return self._proxy.ledger.spent

    @property
    def exhausted(self) -> bool:
        return self._proxy.exhausted

    @property
    def resumed(self) -> bool:
        """Whether `work` has a conversation to continue."""
        return self._conversation() is not None

    def stop(self) -> None:
        """From any thread: end `work` at the agent's next request, as if the budget were gone."""
        self._proxy.closed, self._proxy.stopped_at = True, time.monotonic()

    def reopen(self) -> None:
        """Undo `stop`."""
        self._proxy.closed, self._proxy.stopped_at = False, None

    def work(self, prompt: str) -> None:
        """Let the agent work until it stops or the budget is gone.

        A conversation that cannot be continued is replaced by one that starts with `prompt`.
        """
        if self.exhausted:
            return
        conversation, replies = self._conversation(), self._proxy.replies
        problem = self._run(prompt, conversation)
        if problem and conversation and self._proxy.replies == replies:
            self._on_activity("cannot continue the stored conversation: starting a new one")
            problem = self._run(prompt, None)
        if problem:
            raise TampkitError(f"{self._program.title} cannot go on: {problem}")

    def _conversation(self) -> str | None:
        if not self._conversation_file.exists():
            return None
        name = self._conversation_file.read_text(errors="replace")
        return name if CONVERSATION.fullmatch(name) else None

    def _run(self, prompt: str, conversation: str | None) -> str | None:
        """Run the program once. Returns what went wrong with it, if anything did."""
        self._transcript.add({"type": "tampkit.prompt", "text": prompt, "continues": conversation})
        command = [*FORWARDER, *self._program.command(self._settings, conversation)]
        with tempfile.TemporaryFile() as stdin:
            stdin.write(prompt.encode())
            stdin.seek(0)
            pipe = subprocess.PIPE
            with self._sandbox.start(command, stdin=stdin, stdout=pipe, stderr=pipe) as process:
                try:
                    problem = self._watch(process)
                finally:
                    process.kill()
        if self._proxy.failure:
            raise TampkitError(self._proxy.failure)
        if self.exhausted:
            return None
        if process.breach:
            raise TampkitError(f"{self._program.title} was stopped. {process.breach.message}")
        return problem

    def _watch(self, process: SandboxProcess) -> str | None:
        """Record and report what the program does, until it ends or has to be ended."""
        proxy, finished, error, printed = self._proxy, False, "", ""
        heard = time.monotonic()
        for record in follow(process):
            now = time.monotonic()
            if record is not None or proxy.busy:
                heard = now
            if record is not None:
                self._transcript.add(record)
                if record.get("type") == "tampkit.output":
                    printed = f"{printed} {record.get('text')}"[-400:]
                for event in self._program.events(record):
                    if event.kind == "activity" and (line := plain(event.text, 160)):
                        self._on_activity(line)
                    elif event.kind == "conversation" and CONVERSATION.fullmatch(event.text):
                        journal.replace(self._conversation_file, event.text.encode())
                    elif event.kind in ("finished", "failed"):
                        finished, error = event.kind == "finished", event.text
            # The proxy's refusal makes the program fail by itself, after its last command.
            if proxy.stopped_at and (error or now > proxy.stopped_at + GRACE_SECONDS):
                return None
            if proxy.failure:
                return None
            if now > heard + SILENCE_SECONDS:
                raise TampkitError(
                    f"{self._program.title} did nothing for {SILENCE_SECONDS / 60:.0f} minutes."
                )
        code = process.wait()
        if finished:
            return None
        return plain(error or f"It crashed with exit code {code}. {printed}", 500)
