"""Where a task's objects, the distractors and the robot start."""

import math

import numpy as np

from tampkit.home.furniture import NICHE_HEIGHT, Surface, pick
from tampkit.home.objects import VESSEL_FLOOR, Item, add_object, draw_size, radius
from tampkit.home.rooms import Plan, Unfit
from tampkit.home.scene import Scene
from tampkit.home.task import Task
from tampkit.robots.protocol import Array

DISTRACTORS = ("orange", "soup can", "milk carton", "sponge", "tea box", "bowl", "mustard bottle")
ELBOW_ROOM = 0.1
"""The least gap between objects that are not meant to block each other."""
ROW_GAP = 0.012
TRIES = 200


class Arrangement:
    """Adds the objects to a scene."""

    def __init__(self, scene: Scene, plan: Plan, task: Task, rng: np.random.Generator) -> None:
        self._scene, self._plan, self._task, self._rng = scene, plan, task, rng
        self._taken: list[tuple[Array, float]] = []
        """Circles on surfaces: the centre, (3,), and the radius."""
        self.items: dict[str, Item] = {}
        self.positions: dict[str, Array] = {}
        self.spots: dict[str, Array] = {}
        """A free spot on the furniture for each object that will need one."""

        for name, furnishing in plan.furnishings.items():
            rows = [n for n in task.objects if task.in_niche(n) and task.furniture(n) == name]
            if furnishing.niche and (rows or name != "refrigerator"):
                self._fill_niche(name, rows)
        for name, position in task.objects.items():
            if position.relation == "in_front_of":
                beside = "dining table" if task.furniture(name) == "dining table" else "counter"
                self.spots[name] = self._spot(name, beside, radius(name, self.items[name].size))
            elif name not in self.items:
                self._add(name, position.relation, position.other)
        for name, goal in task.goal.items():
            if goal.other in plan.furnishings and goal.other != task.objects[name].other:
                self.spots[name] = self._spot(name, goal.other, radius(name, self.items[name].size))
        self._add_distractors()
        if task.chair_in_doorway and (way := plan.doorway):
            middle = way.point(*rng.uniform(-1, 1, 2) * [0.03, 0.1])
            yaw = way.yaw + rng.integers(2) * math.pi + rng.uniform(-0.2, 0.2)
            self._put("chair", draw_size("chair", rng), middle, yaw)

    def start(self, clear_radius: float) -> Array:
        """The robot's x, y and yaw, facing away from the first object of the goal."""
        low, high = self._plan.rooms[0] + np.array([[clear_radius], [-clear_radius]])
        for _ in range(TRIES):
            point = self._rng.uniform(low, high)
            gaps = [np.linalg.norm(point - np.clip(point, *box)) for box in self._plan.footprints]
            if min(gaps) > clear_radius + 0.2 * self._task.chair_in_doorway:
                x, y = point - self.positions[next(iter(self._task.goal))][:2]
                return np.array([*point, math.atan2(y, x) + self._rng.uniform(-0.7, 0.7)])
        raise Unfit("objects: The furniture leaves no room for the robot.")

    def _fill_niche(self, furniture: str, rows: list[str]) -> None:
        """Keep the way into a niche clear of all but its own row of objects."""
        niche, rng = self._plan.furnishings[furniture].niche, self._rng
        assert niche
        width = 0.02 if furniture == "refrigerator" else 0.14
        self._taken += [(niche.place.point(0, y, niche.z), width) for y in (-0.22, -0.1, 0.05, 0.2)]
        for first in rows:
            x, front = rng.uniform(-0.008, 0.008), None
            for name in (first, *self._task.in_front_of(first)):
                size = draw_size(name, rng)
                back = -niche.setback - size[1] / 2 if front is None else front + ROW_GAP
                if size[2] > NICHE_HEIGHT:  # Too tall to go under the roof.
                    back = max(back, ROW_GAP)
                front = back + size[1]
                position = niche.place.point(x, (back + front) / 2, niche.z)
                self._put(name, size, position, niche.place.yaw + rng.uniform(-0.03, 0.03))

    def _add(self, name: str, relation: str, other: str) -> None:
        size = draw_size(name, self._rng)
        if relation != "near" and other in self.items:
            position = self.positions[other] + [0, 0, VESSEL_FLOOR]
        else:
            near = other if relation == "near" else None
            position = self._spot(name, self._task.furniture(other), radius(name, size), near)
        self._put(name, size, position, self._rng.uniform(-math.pi, math.pi))

    def _add_distractors(self) -> None:
        spare = [name for name in DISTRACTORS if name not in self.items]
        count = self._rng.integers(self._task.distractors // 2, self._task.distractors + 1)
        tops = ("counter", "dining table", *("coffee table", "side table") * self._task.house)
        for name in self._rng.permutation(spare)[:count].tolist():
            try:
                self._add(name, "on", pick(self._rng, tops))
            except Unfit:
                continue  # That surface is full.

    def _put(self, name: str, size: Array, position: Array, yaw: float) -> None:
        self.items[name] = add_object(self._scene, name, size, position, yaw)
        self.positions[name] = position
        self._taken.append((position, radius(name, size)))

    def _spot(self, name: str, furniture: str, reach: float, near: str | None = None) -> Array:
        """Claim a free circle of radius `reach` on a piece of furniture."""
        surfaces = self._plan.furnishings[furniture].surfaces
        if self._plan.furnishings[furniture].hollow:
            return self._point_on(surfaces[0], reach)
        for attempt in range(TRIES if surfaces else 0):
            # The best surface is tried first, and others only when it is full.
            surface = surfaces[0] if attempt < 20 and not near else pick(self._rng, surfaces)
            point = self._point_on(surface, reach)
            if near and not self._is_near(point, reach, near):
                continue
            if all(math.dist(point, at) > reach + size + ELBOW_ROOM for at, size in self._taken):
                self._taken.append((point, reach))
                return point
        raise Unfit(f"objects.{name}: The {furniture} has no room for it. Put fewer things there.")

    def _point_on(self, surface: Surface, reach: float) -> Array:
        spans = np.array([surface.x, surface.y])
        slack = np.maximum((spans[:, 1] - spans[:, 0]) / 2 - reach - 0.03, 0)
        x, y = spans.mean(axis=1) + slack * self._rng.uniform(-1, 1, 2)
        return surface.place.point(x, y, surface.z)

    def _is_near(self, point: Array, reach: float, other: str) -> bool:
        gap = math.dist(point, self.positions[other]) - reach - self.items[other].size[0] / 2
        return gap < (0.55 if self._task.in_niche(other) else 0.2)
