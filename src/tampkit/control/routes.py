"""What every method can ask of the robot. The routes' docstrings are an agent's reference."""

from typing import Annotated, Any, Literal, Protocol

import numpy as np
from msgspec import Meta

from tampkit.belief import atoms
from tampkit.belief.problem import Text
from tampkit.control.controller import Controller
from tampkit.envs import pictures

Reply = dict[str, Any]
Pixel = Annotated[float, Meta(ge=-10_000, le=10_000)]
Polygon = Annotated[list[tuple[Pixel, Pixel]], Meta(min_length=3, max_length=200)]


class Referee(Protocol):
    def standing(self) -> Reply:
        """The instruction, the clock and the outcome."""

    def concede(self, reason: str) -> None: ...


class Routes:
    """None of these moves the robot."""

    def __init__(self, controller: Controller, referee: Referee) -> None:
        self._controller, self._referee = controller, referee
        self._planner, self._tools = controller.planner, controller.tools
        self._known = set(self._tools.seen())

    def status(self) -> Reply:
        """The instruction, the clock, every thing `seen`, and those only `glimpsed`."""
        return self._referee.standing() | {
            "seen": {name: self._tools.recall(name).summary() for name in self._tools.seen()},
            "glimpsed": self._tools.glimpsed(),
        }

    def picture(self, kind: Literal["camera", "map"] = "camera") -> Reply:
        """Save the camera's view, or the map from above, with names on it. Returns the `path`."""
        return {"file": np.frombuffer(pictures.png(self._tools.picture(kind)), np.uint8)}

    def give_up(self, reason: Text = "") -> Reply:
        """End the episode as a failure."""
        self._referee.concede(reason)
        return {"outcome": "gave_up"}

    def segment(self, name: Text, polygon: Polygon | None = None) -> Reply:
        """Tool: a sighting of a thing that is in view now. Any everyday name may be tried. If you
        see it in `picture()` but it is not found, give the [x, y] pixels of a `polygon` just inside
        its edge. That counts until the robot moves."""
        if polygon:
            name = self._tools.outline(atoms.thing(name), polygon)
        return self._tool("segment", name=name) | ({"name": name} if polygon else {})

    def recall(self, name: Text) -> Reply:
        """Tool: a sighting of a thing that was seen earlier, or is in the hand."""
        return self._tool("recall", name=name)

    def next_view(self, name: Text = "room") -> Reply:
        """Tool: a goal that shows unseen space in and around a thing, or in the room."""
        return self._tool("next_view", name=name)

    def stance(self, sighting: Text) -> Reply:
        """Tool: a goal close to a thing, facing it."""
        return self._tool("stance", sighting=sighting)

    def base_path(self, goal: Text) -> Reply:
        """Tool: a drive to a goal through space that is seen to be free."""
        return self._tool("base_path", goal=goal)

    def grasps(self, sighting: Text) -> Reply:
        """Tool: the grasps of a thing that have room for the hand; if it is held, that grasp."""
        return self._tool("grasps", sighting=sighting)

    def placements(self, grasps: Text, support: Text) -> Reply:
        """Tool: stable spots on or in a sighted support, with the grasps that allow them."""
        return self._tool("placements", grasps=grasps, support=support)

    def handle(self, sighting: Text, to: Literal["open", "closed"]) -> Reply:
        """Tool: the handle and axis of a door or drawer, for moving it `to` "open" or "closed"."""
        return self._tool("handle", sighting=sighting, to=to)

    def pushes(self, sighting: Text) -> Reply:
        """Tool: ways to push a thing aside."""
        return self._tool("pushes", sighting=sighting)

    def ik(self, target: Text) -> Reply:
        """Tool: stances and arm poses for grasps, placements, a handle or pushes."""
        return self._tool("ik", target=target)

    def arm_path(self, reach: Text) -> Reply:
        """Tool: the whole motion for a result of `ik`, through space that is seen to be free."""
        return self._tool("arm_path", reach=reach)

    def _tool(self, tool: str, **inputs: str) -> Reply:
        receipt = self._controller.call(tool, **inputs)
        return {"receipt": receipt.id, **receipt.value.summary()}

    def _news(self) -> Reply:
        """What a motion has brought."""
        new = [name for name in self._tools.seen() if name not in self._known]
        self._known.update(new)
        standing = self._referee.standing()
        clock = {key: standing[key] for key in ("seconds_left", "outcome")}
        return {"newly_seen": new, "glimpsed": self._tools.glimpsed(), **clock}
