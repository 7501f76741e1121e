"""A simulated home with a robot in it."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tampkit.home.claims import checked_instance
from tampkit.home.film import Film
from tampkit.home.physics import BLEND_STEPS, Physics
from tampkit.home.referee import Outcome, Referee
from tampkit.home.sensors import Sensors
from tampkit.home.task import Task
from tampkit.robots.catalog import robot_model
from tampkit.robots.model import RobotModel
from tampkit.robots.protocol import Frame, Motion, Robot, Segmenter

SETTLING_SECONDS = (0.1, 3.0)
"""The least and the most time that the world gets to come to rest after a motion."""


@dataclass(frozen=True)
class _SimulatedRobot:
    model: RobotModel
    capture: Callable[[], Frame]
    execute: Callable[[Motion], list[Frame]]


class Home:
    """One episode's world. Its state depends only on the task, the seed and the motions.

    Time passes only during a motion. After a failure the robot no longer moves.
    """

    def __init__(self, task: Task, seed: int, robot: str = "rby1") -> None:
        layout, noise = np.random.SeedSequence(seed).spawn(2)
        # A seed gives every robot the same world, so the RB-Y1 is always the measure of a claim.
        drawn = checked_instance(task, robot_model("rby1"), np.random.default_rng(layout))
        self.instance = drawn.with_robot(robot_model(robot))
        """The truth, like `physics`. It is for tests, never for tools."""
        self.physics = Physics(self.instance)
        self._referee = Referee(self.instance, self.physics)
        self._sensors = Sensors(self.instance, noise)
        self._film: Film | None = None

    @property
    def robot(self) -> Robot:
        return _SimulatedRobot(self.instance.robot, self._capture, self._execute)

    @property
    def segmenter(self) -> Segmenter:
        return self._sensors

    @property
    def outcome(self) -> Outcome | None:
        return self._referee.outcome

    @property
    def detail(self) -> str:
        """What fell, or what hit what."""
        return self._referee.detail

    @property
    def motion_seconds(self) -> float:
        return self.physics.steps * self.physics.timestep

    def true_masks(self, frame: Frame) -> list[tuple[str, NDArray[np.intp]]]:
        """Each thing's name and pixels in a frame of this home, to judge a segmenter by."""
        return self._sensors.truth(frame)

    def digest(self) -> str:
        """A hash of the physical state."""
        data = self.physics.data
        return hashlib.sha256(np.r_[self.physics.steps, data.qpos, data.qvel].tobytes()).hexdigest()

    def picture(self) -> NDArray[np.uint8]:
        """The room and the robot's view, in RGB."""
        self._film = self._film or Film(self.instance)
        return self._film.frame(self.physics.data.qpos)

    def film(self, motion: Motion, fps: float) -> Iterator[NDArray[np.uint8]]:
        """Carry out `motion` as `robot.execute` would, yielding `fps` pictures for each second."""
        shown = int(self.motion_seconds * fps)
        for _ in self._follow(motion):
            while shown < int(self.motion_seconds * fps):
                shown += 1
                yield self.picture()

    def close(self) -> None:
        """Free what drawing holds."""
        self._sensors.close()
        if self._film:
            self._film.close()

    def _capture(self) -> Frame:
        return self._sensors.capture(self.physics.data.qpos)

    def _execute(self, motion: Motion) -> list[Frame]:
        steps = np.round(motion.times[motion.capture] / self.physics.timestep) + BLEND_STEPS // 2
        due, frames = steps[::-1].tolist(), []
        for step in self._follow(motion):
            while due and due[-1] <= step:
                due.pop()
                frames.append(self._capture())
        return [*frames, self._capture()]

    def _follow(self, motion: Motion) -> Iterator[int]:
        """Step through `motion` until all is at rest or has failed, yielding each step's index."""
        physics, referee = self.physics, self._referee
        if referee.failed:
            return
        controls = physics.controls(motion)
        last = len(controls) - 1
        least, most = (last + round(seconds / physics.timestep) for seconds in SETTLING_SECONDS)
        for step in range(most):
            physics.step(controls[min(step, last)])
            failed = referee.watch()
            yield step
            if failed or (step >= least and physics.at_rest()):
                break
        referee.conclude()
