"""An episode in the home: its world, its clock, its log and its outcome."""

import contextlib
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tampkit.control import methods
from tampkit.control.controller import Controller
from tampkit.home.task import load_task
from tampkit.home.world import Home
from tampkit.processes import renew_deadline, simulator_deadline
from tampkit.robots.catalog import robot_model
from tampkit.robots.protocol import Frame, Mask, Motion, Robot, Segmenter
from tampkit.runs.folder import Run
from tampkit.runs.records import Episode, Instance, Outcome
from tampkit.tools.toolkit import Toolkit
from tampkit.vision import choice

MOST_REQUESTS = 5000
LOGGED_BYTES = 2**16


class RecordedRobot:
    """A simulated robot whose motions are kept, and whose simulation takes no time on the clock."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self.model = robot.model
        self.motions: list[Motion] = []
        self.simulating_seconds = 0.0

    def capture(self) -> Frame:
        with self._simulating():
            return self._robot.capture()

    def execute(self, motion: Motion) -> list[Frame]:
        self.motions.append(motion)
        with self._simulating():
            return self._robot.execute(motion)

    @contextlib.contextmanager
    def _simulating(self) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.simulating_seconds += time.perf_counter() - start


@dataclass(frozen=True)
class _Paced:
    """Each frame gets a deadline of its own, as a long drive's frames may take minutes in all."""

    segmenter: Segmenter

    def segment(self, frame: Frame, names: Sequence[str]) -> list[Mask]:
        renew_deadline()
        return self.segmenter.segment(frame, names)


class HomeEpisode:
    """Answers requests until the episode has an outcome. Only for use in a `processes.Child`."""

    def __init__(self, run: Run, instance: Instance, log: Path | None = None) -> None:
        settings = run.manifest.settings
        self._instance, self._count_idle = instance, settings.clock == "all"
        self._task = load_task(run.task_file(instance.env))
        learned = None
        if settings.segmenter not in (None, choice.SIMULATOR):
            learned = choice.learned(settings.segmenter, robot_model(str(settings.robot)))
        with simulator_deadline():
            self._home = Home(self._task, instance.seed, str(settings.robot))
            self._robot = RecordedRobot(self._home.robot)
            tools = Toolkit(self._robot, _Paced(learned or self._home.segmenter))
        self.controller = Controller(self._robot, tools)
        self._routes = methods.signatures(settings.method)
        self._answer = methods.answerer(settings.method, self.controller, self)
        self._log = _create(log or run.requests_file(instance))
        self._replies: dict[str, dict[str, Any]] = {}
        self._requests = 0
        self._started: float | None = None
        self._ended: tuple[Outcome, str, float] | None = None

    def greeting(self) -> dict[str, Any]:
        return {"instruction": self._task.instruction, "routes": self._routes}

    def start(self) -> None:
        """Start the clock, unless it is running."""
        if self._started is None:
            self._started = time.perf_counter() - self._robot.simulating_seconds

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        """The reply to a request. A repeated `id` gets the first reply, and does nothing."""
        self.start()
        self._requests += 1
        asked, name = dict(request), request.pop("id", None)
        if not isinstance(name, str) or len(name) > 64:
            reply = {"error": "A request needs an `id` of up to 64 characters. Use the client."}
        elif name in self._replies:
            reply = self._replies[name]
        elif outcome := self.outcome():
            reply = {"error": f"The episode is over: {outcome}.", "outcome": outcome}
        else:
            with simulator_deadline():
                reply = self._answer(request)
            if asked.get("route") in methods.MOVING:
                self._replies[name] = reply
        self._write(asked, reply)
        return reply

    def outcome(self) -> Outcome | None:
        """How the episode has ended, if it has."""
        if self._home.outcome in ("dropped", "damaged"):
            self.end(self._home.outcome, self._home.detail)
        if self._seconds_left() < 0:
            self.end("timeout", f"The task's {self._task.budget_seconds:g} s ran out.")
        if self._home.outcome == "solved":
            self.end("solved", "")
        if self._requests > MOST_REQUESTS:
            self.end("timeout", f"It made more than {MOST_REQUESTS} requests.")
        return self._ended[0] if self._ended else None

    def end(self, outcome: Outcome, detail: str) -> None:
        """Set the outcome and stop the clock, unless that has been done."""
        self._ended = self._ended or (outcome, detail, self._idle_seconds())

    def concede(self, reason: str) -> None:
        self.end("gave_up", reason.encode(errors="replace").decode())

    def standing(self) -> dict[str, Any]:
        return {
            "instruction": self._task.instruction,
            "outcome": self.outcome(),
            "seconds_left": round(self._seconds_left()),
        }

    def close(self, policy_seconds: float | None = None, output: str = "") -> dict[str, Any]:
        """The ended episode's record and motions, as a worker returns them."""
        assert self._ended is not None
        outcome, detail, idle = self._ended
        episode = Episode(
            **msgspec.structs.asdict(self._instance),
            outcome=outcome,
            steps=len(self._robot.motions),
            policy_seconds=round(idle if policy_seconds is None else policy_seconds, 6),
            clipped_steps=0,
            final_state=self._home.digest(),
            detail=detail,
            output=output,
            motion_seconds=round(self._home.motion_seconds, 3),
            idle_seconds=round(idle, 3),
        )
        self._log.close()
        self._home.close()
        tables = [motion.table() for motion in self._robot.motions]
        actions = np.concatenate(tables) if tables else np.zeros((0, 0))
        return {"episode": msgspec.to_builtins(episode), "actions": actions}

    def _idle_seconds(self) -> float:
        if self._ended or self._started is None:
            return self._ended[2] if self._ended else 0.0
        return time.perf_counter() - self._started - self._robot.simulating_seconds

    def _seconds_left(self) -> float:
        idle = self._idle_seconds() if self._count_idle else 0.0
        return self._task.budget_seconds - self._home.motion_seconds - idle

    def _write(self, request: dict[str, Any], reply: dict[str, Any]) -> None:
        if len(text := _json(request)) > LOGGED_BYTES:
            request = {"too_long": text[:1000]}
        line: dict[str, Any] = {
            "motion": round(self._home.motion_seconds, 3),
            "idle": round(self._idle_seconds(), 3),
            "motions": len(self._robot.motions),
        }
        if self.controller.loop:
            line["loop"], self.controller.loop = msgspec.to_builtins(self.controller.loop), None
        self._log.write(_json({**line, "request": request, "reply": reply}) + "\n")


def _create(path: Path) -> Any:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("w", buffering=1)


def _json(value: Any) -> str:
    """A picture is logged by its kind alone: a replay can draw it again."""
    return json.dumps(value, default=lambda other: f"<{type(other).__name__}>")
