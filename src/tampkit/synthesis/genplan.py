"""LLMGenPlan: a model without tools writes candidates, and hears of each one's first failure.

Its transcript is its whole state, so a run resumes from there.
"""

import re
from pathlib import Path
from typing import Any

import numpy as np

from tampkit.agents.chat import open_chat
from tampkit.agents.settings import AgentSettings
from tampkit.agents.transcript import Transcript
from tampkit.envs import catalog
from tampkit.envs.description import description
from tampkit.envs.listing import listing
from tampkit.envs.protocol import EnvSpec
from tampkit.errors import TampkitError
from tampkit.evaluation.program_files import ENTRY
from tampkit.guest.client import RemoteEnv, SimulatorError
from tampkit.progress import Progress
from tampkit.runs import journal
from tampkit.runs.folder import Run
from tampkit.synthesis import prompts, workspace

TRAINING_SEEDS = range(10)
"""An unpinned reset takes its count from the seed, so these cycle through the design counts."""
OPENING_TURNS = 5
"""Three requests, and the replies to the first two. The candidates follow."""
ROUNDS_KEPT = 8
"""The model is shown this many of its latest candidates, so that its context cannot overflow."""
STATE_CHARACTERS = 20_000
BLOCK = re.compile(r"^( *)(`{3,}) *[\w+-]* *\n(.*?)^\1\2 *$", re.M | re.S)


def have_planned(run: Run, agent: AgentSettings, simulator: Path, progress: Progress) -> None:
    """Return when the workspace holds the best candidate."""
    transcript = Transcript(run.path)
    rounds = [record for record in transcript.records() if record["type"] == "tampkit.exchange"]
    turns = [text for record in rounds for text in (record["prompt"], record["reply"])]
    with open_chat(agent, run.path, progress.note) as chat:
        progress.spending(lambda: chat.spent, agent.budget)
        opening = _opening(run, catalog.lookup(run.manifest.settings.env), simulator)
        while True:
            if len(turns) < OPENING_TURNS:
                prompt = opening[len(turns) // 2]
            else:
                number = (len(turns) - OPENING_TURNS + 1) // 2
                prompt = _judge(run, number, turns[-1], simulator, progress)
                if not prompt or agent.agent == "one-shot":
                    return
            recent = turns[OPENING_TURNS:][1 - 2 * ROUNDS_KEPT :]
            if (reply := chat.reply([*turns[:OPENING_TURNS], *recent, prompt])) is None:
                progress.note(
                    "The budget is spent. The best candidate, if there is one, is frozen."
                )
                return
            transcript.add({"type": "tampkit.exchange", "prompt": prompt, "reply": reply})
            turns += [prompt, reply]


def code_in(reply: str) -> str | None:
    """The last fenced block that defines the program's class."""
    blocks = [
        re.sub(f"(?m)^{indent}", "", code)
        for indent, _, code in BLOCK.findall(reply.replace("\r\n", "\n"))
    ]
    return next((code for code in reversed(blocks) if "class GeneratedApproach" in code), None)


def _opening(run: Run, spec: EnvSpec, simulator: Path) -> list[str]:
    settings, most = run.manifest.settings, {"object_count": max(spec.design_counts)}
    with RemoteEnv(str(simulator), native=False) as env:
        examples = [_shown(env, env.reset(seed, most)[0]) for seed in TRAINING_SEEDS[:2]]
    facts: dict[str, Any] = {"description": description(spec.name), "files": listing(spec)}
    facts |= {"examples": examples, "interface": prompts.render("interface"), "fixed": spec.fixed}
    facts |= {"source": settings.source, "time_limit": f"{settings.time_limit:g}"}
    return [prompts.render(f"genplan_{ask}", **facts) for ask in ("summary", "strategy", "code")]


def _judge(run: Run, number: int, reply: str, simulator: Path, progress: Progress) -> str:
    """Train a candidate, and leave the best so far in place. Returns feedback unless it passes."""
    if (code := code_in(reply)) is None:
        progress.note(f"Reply {number} has no whole code block with the program. Was it cut off?")
        return prompts.render("genplan_feedback", failure=None)
    transcript = Transcript(run.path)
    try:
        journal.replace(run.workspace / ENTRY, code.encode())
        workspace.commit(run, f"Candidate {number}")
        solved, feedback = _train(simulator)
        transcript.add({"type": "tampkit.candidate", "code": code, "solved": solved})
    except SimulatorError as error:
        raise TampkitError(f"{error} See {run.path / 'simulator.log'}") from error
    finally:
        tried = [each for each in transcript.records() if each["type"] == "tampkit.candidate"]
        if best := max(reversed(tried), key=lambda each: each["solved"], default=None):
            journal.replace(run.workspace / ENTRY, best["code"].encode())
    progress.note(f"Candidate {number} solves {solved} of {len(TRAINING_SEEDS)} in training.")
    return feedback


def _train(simulator: Path) -> tuple[int, str]:
    with RemoteEnv(str(simulator), native=False) as env:
        episodes = [env.try_program(seed) for seed in TRAINING_SEEDS]
        if not (failures := [each for each in episodes if each["outcome"] != "solved"]):
            return len(episodes), ""
        failure = failures[0]
        states = {"first": _shown(env, env.reset(failure["seed"])[0])}
        states["last"] = _shown(env, failure["state"])
    raised = re.search(r'^(Traceback|  File ")', failure["detail"], re.M)
    feedback = prompts.render("genplan_feedback", failure=failure, raised=raised, **states)
    return len(episodes) - len(failures), feedback


def _shown(env: RemoteEnv, state: Any) -> str:
    if hasattr(space := env.observation_space, "devectorize"):
        state = space.devectorize(state)
    return str(state.tolist() if isinstance(state, np.ndarray) else state)[:STATE_CHARACTERS]
