"""What one rover of PddlRovers can drive to and see. It never turns, as it sees all around."""

from math import atan2, dist, hypot

import numpy as np

from ..toolbox.joints import JointSpace, Point
from ..toolbox.planar.floor import Floor
from ..toolbox.planar.shapes import Pose, Rect
from ..toolbox.program import State, features, names

SPEED, RADIUS = 0.2, 0.176
CAMERA, CAMERA_HEIGHT = (-0.087, -0.013), 0.287
ROOM = 2.45  # From the middle to the inside of the border walls.
DIVIDER = Rect(0.0, 0.0, 0.0, 0.05, ROOM)  # Like the border, it is not in the observation.
LANDER, OBJECTIVE = (0.504, 0.343), (0.035, 0.035)  # Half sizes, seen from above.
SAMPLE_RANGE, OBJECTIVE_RANGE, LANDER_RANGE = 0.25, 2.0, 4.0
MARGIN = 1e-3  # Kept from every limit.
BERTH = 0.004  # Kept on top of that at points of a search, for the lines between them to be clear.
PITCH = 0.05  # Of the grid of places to stop at.


class Arena:
    """A `sweeps.World` for the rover called `rover`."""

    def __init__(self, state: State, rover: str) -> None:
        rows = {obj.name: features(state, obj) for obj in state}
        x, y, theta = (rows[rover][key] for key in ("x", "y", "theta"))
        self._camera = Pose(0.0, 0.0, theta).point(*CAMERA)
        self.places = {name: (row["x"], row["y"], row.get("z", 0.0)) for name, row in rows.items()}
        self._samples = names(state, "sample")
        obstacles = names(state, "obstacle")
        halves = {name: (rows[name]["half_x"], rows[name]["half_y"]) for name in obstacles}
        halves |= dict.fromkeys(names(state, "objective"), OBJECTIVE) | {"lander": LANDER}
        rects = {name: Rect(*self.places[name][:2], 0.0, *half) for name, half in halves.items()}
        # Every line of sight passes above the mounds and walls, and below the top of all else.
        self._tall = {name: rect for name, rect in rects.items() if self.places[name][2] > 0.1}
        self._solid = [DIVIDER, *(rect for rect in rects.values() if rect.x * x > 0)]

        edge = ROOM - RADIUS - MARGIN
        left, right = (RADIUS, edge) if x > 0 else (-edge, -RADIUS)
        self.space = JointSpace((left, -edge), (right, edge), (SPEED, SPEED))
        xs, ys = np.meshgrid(np.arange(left, right, PITCH), np.arange(-edge, edge, PITCH))
        self.grid = np.column_stack([xs.ravel(), ys.ravel()])
        """Positions all over this rover's half, (n, 2), whether free or not."""
        # Wider than the rover, so that only gaps that a search can find count as ways through.
        self._floor = Floor((2 * ROOM, 2 * ROOM), RADIUS + 0.02, PITCH / 2)
        moved = [rect.placed(Pose(ROOM, ROOM, 0.0)) for rect in self._solid]
        self._reachable = self._floor.reachable(x + ROOM, y + ROOM, moved)

    def free(self, point: Point) -> bool:
        """Whether the rover can be here."""
        return all(rect.distance(*point) >= RADIUS + MARGIN + BERTH for rect in self._solid)

    def clear(self, start: Point, end: Point) -> bool:
        """Whether it can be everywhere on the straight line between two free points."""
        swept = _strip(start, end, RADIUS + MARGIN)
        return not any(map(swept.overlaps, self._solid))

    def can_get_to(self, point: Point) -> bool:
        """Whether the rover can drive there."""
        x, y = point
        return self._floor.includes(self._reachable, x + ROOM, y + ROOM) and self.free(point)

    def sees(self, point: Point, name: str) -> bool:
        """Whether an objective or the lander is visible with the rover at `point`."""
        eye, target = (point[0] + self._camera[0], point[1] + self._camera[1]), self.places[name]
        reach = LANDER_RANGE if name == "lander" else OBJECTIVE_RANGE
        if dist((*eye, CAMERA_HEIGHT), target) > reach - MARGIN:
            return False
        ray = _strip(eye, target[:2], MARGIN)
        return not any(ray.overlaps(rect) for other, rect in self._tall.items() if other != name)

    def sample_at(self, point: Point) -> str | None:
        """The sample that the rover would take at `point`."""
        gap, name = min((dist(point, self.places[name][:2]), name) for name in self._samples)
        return name if gap <= SAMPLE_RANGE - MARGIN else None


def _strip(start: Point, end: Point, half_width: float) -> Rect:
    dx, dy = end[0] - start[0], end[1] - start[1]
    return Rect(start[0] + dx / 2, start[1] + dy / 2, atan2(dy, dx), hypot(dx, dy) / 2, half_width)
