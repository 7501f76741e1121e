"""The tools of one episode, over one `Scene`. `protocol.Tools` says what each is for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from tampkit.robots.protocol import Frame, Segmenter, Sensors
from tampkit.tools import (
    driving,
    grasps,
    handles,
    masks,
    pictures,
    placements,
    pushes,
    reaching,
    transit,
    views,
    voxels,
)
from tampkit.tools.blame import out_of_view, taller_neighbours
from tampkit.tools.courses import Course, Rules, room_for
from tampkit.tools.floor import Floor
from tampkit.tools.maneuvers import Target
from tampkit.tools.predicates import PREDICATES
from tampkit.tools.protocol import ROOM, Unsatisfied
from tampkit.tools.pushing import Pushes
from tampkit.tools.scene import Scene
from tampkit.tools.things import ENOUGH_PIXELS, Sighting


class Toolkit:
    def __init__(self, sensors: Sensors, segmenter: Segmenter) -> None:
        self.scene = Scene(sensors, segmenter)
        _compile(self.scene)

    def segment(self, name: str) -> Sighting:
        thing = self.scene.spot(name)
        if thing is None:
            raise out_of_view(self.scene, self.scene.glimpsed(name))
        return self.scene.sighting(thing)

    def outline(self, name: str, polygon: Sequence[tuple[float, float]]) -> str:
        corners = [(x / pictures.ZOOM, y / pictures.ZOOM) for x, y in polygon]
        return self.scene.declare(name, masks.drawn(self.scene.frame, corners))

    def recall(self, name: str) -> Sighting:
        thing = self.scene.glimpsed(name)
        if thing.pixels < ENOUGH_PIXELS:
            where = thing.outline.centre.round(2).tolist()
            raise Unsatisfied(
                f"The {name} was glimpsed at {where}, in {thing.pixels} pixels of the "
                f"{ENOUGH_PIXELS} that are needed; look at it.",
                taller_neighbours(self.scene, thing),
                unseen=True,
            )
        return self.scene.sighting(thing)

    def next_view(self, name: str) -> driving.Goal:
        if name == ROOM:
            return views.explore(self.scene)
        return views.inspect(self.scene, self.scene.glimpsed(name))

    def stance(self, sighting: Sighting) -> driving.Goal:
        return views.stance(self.scene, sighting)

    def base_path(self, goal: driving.Goal) -> Course:
        return driving.base_path(self.scene, goal)

    def grasps(self, sighting: Sighting) -> grasps.Grasps:
        return grasps.grasps(self.scene, sighting)

    def placements(self, grasps: Any, support: Sighting) -> placements.Placements:
        return placements.placements(self.scene, grasps, support)

    def handle(self, sighting: Sighting, to: Literal["open", "closed"]) -> handles.Handle:
        return handles.handle(self.scene, sighting, to)

    def pushes(self, sighting: Sighting) -> Pushes:
        return pushes.pushes(self.scene, sighting)

    def ik(self, target: Target) -> reaching.Reach:
        return reaching.ik(self.scene, target)

    def arm_path(self, reach: reaching.Reach) -> Course:
        return transit.arm_path(self.scene, reach)

    def absorb(self, course: Course, frames: Sequence[Frame]) -> None:
        scene, last = self.scene, frames[-1]
        if course.effect:
            course.effect(scene, frames)
        if scene.held and grasps.is_empty(last.opening):
            scene.held.thing.replace([])
            scene.held = None
        scene.observe(frames)

    def holds(self, predicate: str, *names: str) -> bool | None:
        judge = PREDICATES.get((predicate, len(names)))
        return judge(self.scene, *names) if judge else None

    def seen(self) -> list[str]:
        return [thing.name for thing in self.scene.known()]

    def glimpsed(self) -> dict[str, list[float]]:
        faint = (t for t in self.scene.things if t.movable and t.pixels < ENOUGH_PIXELS)
        return {thing.name: thing.outline.centre.round(2).tolist() for thing in faint}

    def picture(self, kind: Literal["camera", "map"]) -> NDArray[np.uint8]:
        draw = pictures.camera_picture if kind == "camera" else pictures.map_picture
        return draw(self.scene)


def _compile(scene: Scene) -> None:
    """Call each compiled function once, so that no episode's clock counts compiling it."""
    body, eyes = scene.body, scene.eye[None].copy()
    Rules(scene.balls).check(scene, scene.posture)
    room_for(scene, body.chassis, np.eye(4)[None], ())
    body.reach(body.tool(body.travel), body.travel)
    voxels.visible(scene.space.grid, eyes, eyes, 0.0)
    voxels.unseen_along(scene.space.grid, eyes, eyes, 0.0)
    Floor(scene).cost(eyes[:, :2])
