"""A program that moves the TidyBot: along paths, in straight lines, and around obstacles."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..joints import JointSpace, Point, wrap
from ..program import Action, ActionSpace, Program, State, Steps, names
from ..spatial.chain import BASE
from ..spatial.poses import Pose, inverse
from ..spatial.solids import Box
from . import servo
from .kinematics import CHAIN, Aim, aim_of, config_of
from .routes import World
from .scene import MOVABLE, Body, read_body, reader, row

AXES = 10  # Of a configuration. The gripper's command comes next, in actions and observations.
WIDEST = 0.085  # Between the pads. The gap is linear in the command, to within 2 mm.
LAG = 0.6  # In steps of motion. A path waits for a robot that has fallen further behind.
EXACT = 0.003  # Radians, and metres of the base.
PATIENCE = 4  # Steps spent on reaching a configuration; something may be in the way.


class MotionProgram(Program[Any]):
    """Moves are generators of actions. Override `furniture` and `clutter` to say what to avoid."""

    space: JointSpace = servo.joint_space()
    """The speeds at which moves are planned."""
    gap: float
    """How far apart the pads are told to be, metres. Set it at any time; 0 grips."""
    held: str | None
    """The object that routes take to be in the hand."""

    def __init__(
        self, action_space: ActionSpace, observation_space: object, primitives: object
    ) -> None:
        super().__init__(action_space, observation_space, primitives)
        self._read = reader(observation_space)

    def reset(self, state: Any, info: Any) -> None:
        """Start an episode with an open, empty hand."""
        self.gap, self.held = WIDEST, None
        super().reset(self._observe(state), info)

    def get_action(self, state: Any) -> NDArray[Any]:
        """The plan's next action. To the plan, `self.state` is always object-centric."""
        return super().get_action(self._observe(state))

    def _observe(self, observation: Any) -> State:
        state = self._read(observation)
        robot = row(state, "robot")
        self.config: Point = tuple(robot[:AXES])
        self.rates: Point = tuple(robot[AXES + 1 : -1])
        return state

    @property
    def aim(self) -> Aim:
        """Where the hand is now."""
        return aim_of(self.config)

    @property
    def hand(self) -> Pose:
        """The tool in the world now, from all the joints."""
        return CHAIN.pose(self.config)

    def body(self, name: str) -> Body:
        """The object with this name, as it is now."""
        return read_body(self.state, name)

    def bodies(self, prefix: str = "") -> list[Body]:
        """The movable objects whose names start with `prefix`."""
        kind = self.state.get_object_from_name
        return [self.body(n) for n in names(self.state, prefix) if kind(n).type.name == MOVABLE]

    def furniture(self) -> list[Box]:
        """What never moves. Observations leave out the sizes of fixtures."""
        return []

    def clutter(self) -> dict[str, Box]:
        """The movable objects to avoid, by name. The default takes each to be a cuboid."""
        return {body.name: body.box for body in self.bodies()}

    def load(self) -> Box:
        """The box of the held object, in the tool's frame."""
        assert self.held is not None
        box = self.clutter().get(self.held) or self.body(self.held).box
        return box.placed(inverse(self.hand))

    def world(self, ignoring: str | None = None) -> World:
        """The robot as it is now, with what it holds, among everything else."""
        clutter = self.clutter()
        load = self.load() if self.held in clutter else None
        others = [box for name, box in clutter.items() if name not in (ignoring, self.held)]
        return World(self.furniture() + others, self.gap, load)

    def toward(self, target: Point) -> Action:
        """The action that ends this step at `target`, or as near as the bounds allow."""
        offsets = servo.offsets(self.config, self.rates, self.space.difference(self.config, target))
        grip = [1 - self.gap / WIDEST]
        if self.action_space.shape[0] == AXES + 1:
            return np.concatenate([offsets, grip])
        boost = servo.velocity_targets(offsets[BASE:])
        return np.concatenate([offsets[:BASE], np.zeros_like(boost), grip, boost])

    def idle(self) -> Action:
        """Hold still, and keep the grip."""
        return self.toward(self.config)

    def wait(self, steps: int = 1) -> Steps:
        """Hold the present configuration."""
        here = self.config
        for _ in range(steps):
            yield self.toward(here)

    def follow(self, path: Iterable[Point], tolerance: float = EXACT) -> Steps:
        """Visit one configuration a step, then settle on the last to within `tolerance`."""
        last = None
        for target in path:
            if last and self.space.distance(self.config, last) > LAG:
                yield self.toward(last)
            yield self.toward(last := target)
        for _ in range(PATIENCE):
            if not last or max(map(abs, self.space.difference(self.config, last))) <= tolerance:
                return
            yield self.toward(last)

    def travel(self, aim: Aim, tolerance: float = EXACT) -> Steps:
        """Get to `aim` quickly, around the furniture and the clutter."""
        route = self.world().route(self.space, self.config, config_of(aim), self.rng)
        yield from self.follow(route, tolerance)

    def glide(self, aim: Aim, pace: float = np.inf, tolerance: float = EXACT) -> Steps:
        """Take the grip point straight to `aim`, unchecked, at most `pace` metres a step."""
        yield from self.follow(straight_line(self.space, self.aim, aim, pace), tolerance)


def straight_line(space: JointSpace, start: Aim, end: Aim, pace: float = np.inf) -> list[Point]:
    """The configuration after each step, with every part of the aim changing in proportion."""
    change = [b - a for a, b in zip(start, end, strict=True)]
    for angle in map(Aim._fields.index, ("heading", "roll", "swing")):
        change[angle] = wrap(change[angle])

    def at(part: float) -> Point:
        return config_of(Aim(*[a + part * d for a, d in zip(start, change, strict=True)]))

    # Time the line over a few equal pieces, then cut it into steps of equal time.
    parts = np.linspace(0.0, 1.0, 7).tolist()
    knots = [at(part) for part in parts]
    slowest = float(np.linalg.norm(change[:3])) / pace / (len(knots) - 1)
    times = np.cumsum([0.0, *(max(d, slowest) for d in map(space.distance, knots, knots[1:]))])
    steps = max(1, int(np.ceil(times[-1] - 0.05)))
    cuts = np.interp(np.arange(1, steps) * times[-1] / steps, times, parts).tolist()
    return [*map(at, cuts), knots[-1]]
