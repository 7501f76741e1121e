"""Moving, grasping and placing with the suction robot, toward sampled configurations."""

from collections.abc import Callable, Iterable
from itertools import islice, takewhile

# Named here for the launcher to import it, as it does other libraries, before the clock starts.
import tampkit.envs.kinder.speedups.kinematic2d  # noqa: F401

from ...programs.toolbox.joints import Point
from ...programs.toolbox.planar.carrying import CarryProgram, placing
from ...programs.toolbox.planar.robot import Config
from ...programs.toolbox.planar.scene import read_rect
from ...programs.toolbox.planar.shapes import Pose, Rect
from ...programs.toolbox.planar.world import World
from ...programs.toolbox.program import State, Steps, features, names
from ...programs.toolbox.search import direct_path, shorten
from ..planner import Planner


class PlanarPlanner(Planner[State], CarryProgram):
    """A sampler draws until it has a configuration that is free, and RRT-Connect goes there."""

    movable: tuple[str, ...] = ()
    """How the names of the objects that can be held begin."""
    draws = 50
    """Configurations that a sampler may reject."""
    path_samples = 150
    retreat = 0.2
    """Metres that a path may back straight out of its start, and come straight into its goal."""

    def fixtures(self) -> list[Rect]:
        """The obstacles that never move."""
        return []

    def look(self) -> None:
        found = (name for prefix in self.movable for name in names(self.state, prefix))
        self.rects = {name: read_rect(self.state, name) for name in found}
        self.held = None
        if features(self.state, "robot")["vacuum"] > 0.5:
            pad = self.robot.suction(self.config)
            # With several objects on the pad, or none, this is a name that no operator has.
            self.held = "+".join(n for n, r in self.rects.items() if pad.overlaps(r)) or "nothing"

    def others(self, name: str | None) -> list[Rect]:
        """Every obstacle but one."""
        return [*self.fixtures(), *(rect for other, rect in self.rects.items() if other != name)]

    def surroundings(self) -> World:
        """The world for the robot and what it holds now."""
        if self.held:
            return self.loaded(self.config, self.rects[self.held], self.others(self.held))
        return self.world(self.others(None))

    def any_arm(self) -> float:
        """An extension of the arm."""
        return self.rng.uniform(self.robot.radius, self.robot.arm_length)

    def grasp(self, name: str, hands: Iterable[Pose], arm: Callable[[], float]) -> Steps:
        """Take an object with the first of `hands` that fits."""
        rect, others = self.rects[name], self.others(name)
        options = (self.grasps(rect, others, [hand], [arm()]) for hand in hands)
        yield from self.reach(next(filter(None, islice(options, self.draws)), []), vacuum=True)

    def release(self, poses: Iterable[Pose], arm: Callable[[], float]) -> Steps:
        """Let go of the held object at the first of `poses` that fits."""
        load = self.surroundings().held[0]
        yield from self.reach((placing(load, pose, arm()) for pose in poses), vacuum=False)

    def reach(self, configs: Iterable[Point], vacuum: bool) -> Steps:
        """Go to the first of `configs` that is free, and set the vacuum on arriving."""
        world = self.surroundings()
        goal = next(filter(world.free, islice(configs, self.draws)), None)
        if goal and (path := self.journey(world, goal)) is not None:
            yield from self.follow(path, vacuum=bool(self.held), then=vacuum)

    def journey(self, world: World, goal: Point) -> list[Point] | None:
        """A path to `goal`. Its straight ends get through gaps that sampling is slow to find."""
        start = self.config
        if (path := direct_path(self.space, world.free, start, goal)) is not None:
            return path
        leave, enter = self.backing_out(world, start), self.backing_out(world, goal)
        if (across := self.route(world, [enter[-1]], leave[-1], self.path_samples)) is None:
            return None
        return shorten(self.space, world.free, start, leave[1:] + across + enter[-2::-1], self.rng)

    def backing_out(self, world: World, config: Point) -> list[Point]:
        """`config`, and each step straight back from it while there is room."""
        x, y, theta, arm = config
        end = Config(*Pose(x, y, theta).point(-self.retreat, 0.0), theta, arm)
        return [config, *takewhile(world.free, self.space.line(config, end))]
