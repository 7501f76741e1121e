"""ClutteredRetrieval2D: dig a lane to the block and one to the region, then carry the block over.

Delivery is tried before every removal, so only as much is cleared as it needs.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product
from math import atan2, hypot, pi, tau

from ..toolbox.joints import Point
from ..toolbox.planar.carrying import CarryProgram, Transfer, contact, placing
from ..toolbox.planar.floor import Floor
from ..toolbox.planar.robot import hand
from ..toolbox.planar.scene import read_rect, read_rects
from ..toolbox.planar.shapes import Pose, Rect
from ..toolbox.planar.world import World
from ..toolbox.program import Steps
from ..toolbox.search import Valid, explore

HEADINGS = 16  # Directions from which an object is grasped, or a lane dug.
CELL = 0.025  # Metres: the pitch of the floor's grid.
LANE = 0.12  # Half the width of a lane that the base, or the block, passes along.
LANE_LENGTHS = [0.3 + 0.1 * i for i in range(15)]
OPEN = 0.25  # A point is out of the clutter when nothing is nearer than this.
FLOOR_KEPT = 0.8  # The share of the reachable floor that parking an object must leave.
WALLED_IN = 2000  # Cells of reachable floor, a fifth of the room's.
FLOOR_GAINED = 2.0  # The factor by which breaking out must enlarge the reachable floor.
ELBOW_ROOM = 0.45  # Nothing is parked this near to the centre of the block or the region.
SHIFTS = (0.0, -0.03, 0.03)  # Of the block from the region's centre; 0.035 would touch its edge.
TRIES = 3  # Grasps that are searched before giving up on an object.
SAMPLES = 250
PARKING_SPOTS = 3  # How many are found, to take the nearest.


class GeneratedApproach(CarryProgram):
    """Bring the target block into the target region."""

    size = (2.5, 2.5)

    def begin(self) -> None:
        super().begin()
        self.floor = Floor(self.size, self.robot.turning_radius, CELL)
        self.region = read_rect(self.state, "target_region")
        self.arms = (self.robot.arm_length, self.robot.radius)
        self.lanes: dict[str, Rect] = {}  # Nothing is parked in these.

    def plan(self) -> Steps:
        """Make the most useful move there is, and look again."""
        while (transfer := next(self.moves(), None)) and (yield from self.transfer(transfer)):
            pass

    def moves(self) -> Iterator[Transfer]:
        """Get out if walled in; deliver the block if it can be done; or else clear its way."""
        self.look()
        if self.open_floor.bit_count() < WALLED_IN:
            yield from self.removals(self.nearest_first([self.config[:2]]), self.opens_up)
        grasps = self.reachable_grasps(self.block)
        yield from self.deliveries(grasps)
        yield from self.clearances(*self.bottleneck(grasps))

    def look(self) -> None:
        """Take in the latest observation."""
        self.block = read_rect(self.state, "target_block")
        self.obstructions = read_rects(self.state, "obstruction")
        self.lanes["between"] = lane_between(self.block, self.region.x, self.region.y)
        self.empty_handed = self.world([self.block, *self.obstructions])
        self.open_floor = self.floor.reachable(*self.config[:2], self.empty_handed.obstacles)
        self.samples = SAMPLES * min(1 + self.attempt, 10)

    def others(self, rect: Rect) -> list[Rect]:
        """Every movable object but `rect`."""
        return [other for other in self.empty_handed.obstacles if other is not rect]

    def reachable_grasps(self, rect: Rect) -> list[Point]:
        """Grasps that the base can drive to, the nearest first. Each new attempt has new ones."""
        first = rect.theta + (self.rng.uniform(0, tau) if self.attempt else 0.0)
        hands = [contact(self.robot, rect, first + tau * i / HEADINGS) for i in range(HEADINGS)]
        grasps = self.grasps(rect, self.others(rect), hands, self.arms)
        here = self.config
        return sorted(
            (grasp for grasp in grasps if self.floor.includes(self.open_floor, *grasp[:2])),
            key=lambda grasp: self.space.distance(here, grasp),
        )

    def fetch(self, grasp: Point, carry: list[Point] | None) -> Iterator[Transfer]:
        """Complete a carry, if there is one, with a way to its grasp, if there is one."""
        if carry is not None:
            approach = self.route(self.empty_handed, [grasp], samples=2 * self.samples)
            if approach is not None:
                yield Transfer(approach, carry)

    def deliveries(self, grasps: list[Point]) -> Iterator[Transfer]:
        """Ways to carry the block into the region, the quickest first."""
        spots = self.spots_in_region() if grasps else []
        if not spots:
            return
        here, distance = self.config, self.space.distance
        floor = self.floor.reachable(here.x, here.y, self.obstructions)
        options = []
        for grasp in grasps:
            world = self.loaded(grasp, self.block, self.obstructions)
            places = [placing(world.held[0], spot, arm) for spot in spots for arm in self.arms]
            places.sort(key=lambda place: distance(grasp, place))
            usable = (p for p in places if world.free(p) and self.floor.includes(floor, *p[:2]))
            if nearest := next(usable, None):
                cost = distance(here, grasp) + distance(grasp, nearest)
                options.append((cost, grasp, world, nearest, usable))
        options.sort(key=lambda option: option[0])
        for _, grasp, world, nearest, usable in options[:TRIES]:
            carry = self.route(world, [nearest, *usable], grasp, 2 * self.samples)
            yield from self.fetch(grasp, carry)

    def spots_in_region(self) -> list[Pose]:
        """Poses of the block inside the region that no obstruction covers."""
        centres = (self.region.pose.compose(Pose(x, y, 0.0)) for x, y in product(SHIFTS, SHIFTS))
        clear = (c for c in centres if not any(map(self.block.at(c).overlaps, self.obstructions)))
        turns = [Pose(0.0, 0.0, quarter * pi / 2) for quarter in range(4)]
        return [centre.compose(turn) for centre in islice(clear, 2) for turn in turns]

    def bottleneck(self, grasps: list[Point]) -> tuple[Rect, list[Rect]]:
        """The lane to dig next, and the ends of the journey around which to widen it.

        First comes a way out for the block, then a way into the region, then the way between.
        """
        if not any(map(self.pulls_out, grasps[:TRIES])):
            self.lanes["block"] = self.best_lane(self.block)
            return self.lanes["block"], [self.block]
        lane = self.lanes["region"] = self.best_lane(self.region)
        if not self.spots_in_region() or any(map(lane.overlaps, self.obstructions)):
            return lane, [self.region]
        return self.lanes["between"], [self.block, self.region]

    def pulls_out(self, grasp: Point) -> bool:
        """Whether the block, taken at `grasp`, can be drawn into the open."""
        world = self.loaded(grasp, self.block, self.obstructions)

        def is_out(config: Point) -> bool:
            moved = world.held[0].placed(hand(config)).distance(self.block.x, self.block.y)
            return moved > LANE and self.in_the_open(config[0], config[1], world.obstacles)

        return any(self.carries(world, grasp, is_out))

    def carries(self, world: World, grasp: Point, goal: Valid) -> Iterator[list[Point]]:
        """Paths from a grasp to any configuration that passes `goal`."""
        return explore(self.space, world.free, grasp, goal, self.rng, self.samples)

    def clearances(self, lane: Rect, ends: list[Rect]) -> Iterator[Transfer]:
        """Ways to park an obstruction: first those in `lane`, then the nearest to one of `ends`."""
        order = self.nearest_first([(end.x, end.y) for end in ends])
        return self.removals(sorted(order, key=lane.overlaps, reverse=True), self.can_park)

    def nearest_first(self, points: list[tuple[float, float]]) -> list[Rect]:
        """The obstructions by their distance from the nearest of some points."""
        return sorted(self.obstructions, key=lambda rect: min(rect.distance(*p) for p in points))

    def removals(
        self, rects: list[Rect], goal: Callable[[World, Point], bool]
    ) -> Iterator[Transfer]:
        """Ways to carry one of `rects` to a configuration that passes `goal`."""
        for rect in rects:
            for grasp in self.reachable_grasps(rect)[:TRIES]:
                world = self.loaded(grasp, rect, self.others(rect))
                carries = self.carries(world, grasp, partial(goal, world))
                carry = min(islice(carries, PARKING_SPOTS), key=len, default=None)
                yield from self.fetch(grasp, carry)

    def best_lane(self, focus: Rect) -> Rect:
        """The straight lane from `focus` out of the clutter with the fewest obstructions in it."""
        lanes = []
        for heading in (focus.theta + tau * i / HEADINGS for i in range(HEADINGS)):
            ray = (Pose(focus.x, focus.y, heading).point(length, 0.0) for length in LANE_LENGTHS)
            if end := next((p for p in ray if self.in_the_open(*p, self.obstructions)), None):
                lanes.append(lane_between(focus, *end))
        return min(
            lanes,
            key=lambda lane: sum(map(lane.overlaps, self.obstructions)) + lane.half_width,
            default=lane_between(focus, *self.config[:2]),
        )

    def in_the_open(self, x: float, y: float, obstacles: list[Rect]) -> bool:
        """Whether the base can drive to (x, y) and has room there. Setbacks lower the standard."""
        room = OPEN / (1 + self.attempt / 4)
        return self.floor.includes(self.open_floor, x, y) and all(
            rect.distance(x, y) > room for rect in obstacles
        )

    def can_park(self, world: World, config: Point) -> bool:
        """Whether a load released here is out of the way, and does not wall the robot in."""
        x, y, _, _ = config
        load = world.held[0].placed(hand(config))
        return (
            min(load.distance(rect.x, rect.y) for rect in (self.block, self.region)) > ELBOW_ROOM
            and not any(map(load.overlaps, self.lanes.values()))
            and self.in_the_open(x, y, world.obstacles)
            and self.floor_after(world, config) > FLOOR_KEPT
        )

    def opens_up(self, world: World, config: Point) -> bool:
        """Whether a load released here lets the robot into much more of the room."""
        return self.floor_after(world, config) > FLOOR_GAINED

    def floor_after(self, world: World, config: Point) -> float:
        """The floor that is reachable after releasing the load here, as a multiple of that now."""
        obstacles = [world.held[0].placed(hand(config)), *world.obstacles]
        reachable = self.floor.reachable(config[0], config[1], obstacles)
        return reachable.bit_count() / self.open_floor.bit_count()


def lane_between(start: Rect, x: float, y: float) -> Rect:
    """The lane from the centre of `start` to (x, y), pointing that way."""
    dx, dy = x - start.x, y - start.y
    return Rect(start.x + dx / 2, start.y + dy / 2, atan2(dy, dx), hypot(dx, dy) / 2, LANE)
