"""PddlBlocked: set the blocker aside, and lift the green block out by the side that it guarded.

Whichever way the pen faces, one side of the near table has it in reach. So the spares stay put.
"""

from collections.abc import Iterator
from math import pi, radians

from ..toolbox.joints import Point
from ..toolbox.packing import Spot, free_spots, rectangle
from ..toolbox.program import Attempt, Steps
from ..toolbox.spatial.poses import from_rpy, translation, upright, yaw_of
from ..toolbox.spatial.solids import Box
from .handling import Handler, footprint, inside, read_box
from .room import Reach, Room, reaches

GREEN, BLOCKER = "green0", "blocker"
# In the frame that the green block starts in. The walls are not in the observation.
WALLS = (
    Box(translation(0.15, 0, 0), (0.005, 0.15, 0.07)),
    Box(translation(0.075, 0.15, 0), (0.075, 0.005, 0.07)),
    Box(translation(0.075, -0.15, 0), (0.075, 0.005, 0.07)),
)
LANE = Box.between((-0.3, -0.11, -0.07), (0.15, 0.11, 0.07))  # What the hand needs of the table.
# The tool in a block's frame, for a grasp along its x axis. The tilt, within the 25 degrees
# allowed, lifts the forearm over the table.
GRIP = from_rpy((-0.018, 0, 0.03), 0, radians(22), 0)
GAP = 0.02  # Left around a block that is put down.
NEAREST = 6  # Places considered for the blocker at first.


class GeneratedApproach(Handler):
    """Put the penned green block on the plate."""

    def begin(self) -> None:
        self.table, self.way_out = read_box(self.state, "near_table"), ()
        self.pen = read_box(self.state, GREEN).pose
        self.walls = [wall.placed(self.pen) for wall in WALLS]
        # Chosen first and kept, as it decides where the blocker may go.
        self.grasp = next(self.grasps(GREEN, self.room(without=BLOCKER), [0], self.config), None)

    def plan(self) -> Steps:
        """Clear the way, take the green block, and drop it on the plate."""
        if not self.holds(GREEN):
            if self.grasp is None or not (yield from self.clear_the_way(self.grasp)):
                return
            if not (yield from self.pick(GREEN, iter([self.grasp]))):
                return
        yield from self.drop(GREEN, self.spots_on_plate())

    def clear_the_way(self, grasp: Reach) -> Attempt:
        """Move the blocker to where it does not hinder `grasp`, unless it is there already."""
        if not self.holds(BLOCKER) and self.room().clear(grasp.above, grasp.at):
            return True
        options = self.grasps(BLOCKER, self.room(), [0, pi / 2, -pi / 2], grasp.at)
        if not (yield from self.pick(BLOCKER, options)):
            return False
        return (yield from self.drop(BLOCKER, self.spots_aside(grasp)))

    def grasps(self, name: str, room: Room, yaws: list[float], near: Point) -> Iterator[Reach]:
        """Ways to take a block from the side, along each of `yaws` in its own frame."""
        block = read_box(self.state, name).pose
        grips = [block @ upright((0, 0, 0), yaw) @ GRIP for yaw in yaws]
        return reaches(room, grips, self.rise(name), near)

    def spots_aside(self, grasp: Reach) -> list[Spot]:
        """Places on the table for the blocker that are near, and clear of the arm in `grasp`."""
        half, height = read_box(self.state, BLOCKER).half, self.pen[2, 3]
        taken = [*self.walls, LANE.placed(self.pen)]
        yaw = yaw_of(read_box(self.state, BLOCKER).pose)
        return [
            spot
            for spot in self.spots(BLOCKER, self.table, taken, yaw)[: NEAREST * (1 + self.attempt)]
            if Room(self.table, [Box(upright((*spot[:2], height), yaw), half)]).clear(*grasp)
        ]

    def spots_on_plate(self) -> list[Spot]:
        """For each of eight headings, the free place on the plate nearest to the green block."""
        plate, taken = read_box(self.state, "plate"), [read_box(self.state, BLOCKER), *self.walls]
        yaws = (yaw_of(self.pen) + turns * pi / 4 for turns in range(8))
        return [spot for yaw in yaws for spot in self.spots(GREEN, plate, taken, yaw)[:1]]

    def spots(self, name: str, surface: Box, taken: list[Box], yaw: float) -> list[Spot]:
        """Free places for a block on a surface, the nearest to it first."""
        block = read_box(self.state, name)
        outline, others = rectangle(*block.half[:2]), [footprint(box) for box in taken]
        near = block.pose[:2, 3].tolist()
        return free_spots(outline, inside(surface, GAP), others, GAP, yaw, near)
