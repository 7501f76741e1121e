"""A polygon drawn on the camera's picture stands in for a mask that the segmenter misses."""

from types import SimpleNamespace

import numpy as np
import pytest

from tampkit.control.controller import Controller
from tampkit.control.direct import DirectRoutes
from tampkit.errors import UsageError
from tampkit.sandbox.router import Router
from tampkit.tools.pictures import ZOOM
from tampkit.tools.toolkit import Toolkit
from tests.tools.rig import Rig


@pytest.fixture
def blind():
    """The routes of a robot that stands by the apple, with a segmenter that finds nothing."""
    with Rig("T1", 0) as rig:
        rig.go_to("apple")
        tools = Toolkit(rig.home.robot, SimpleNamespace(segment=lambda frame, names: []))
        routes = DirectRoutes(Controller(rig.home.robot, tools), referee=None)
        router = Router({"segment": routes.segment, "grasps": routes.grasps})
        yield rig, tools, lambda route, **inputs: router.dispatch({"route": route, **inputs})


def test_a_loose_polygon_gives_the_things_size_and_its_grasps(blind):
    rig, tools, ask = blind
    with pytest.raises(UsageError, match="No apple has been seen"):
        ask("segment", name="apple")
    pixels = dict(rig.home.true_masks(tools.scene.frame))["apple"]
    rows, columns = np.divmod(pixels, tools.scene.frame.depth.shape[1])
    (left, right), (top, bottom) = (
        (ZOOM * (v.min() - 1), ZOOM * (v.max() + 1)) for v in (columns, rows)
    )
    polygon = np.array([[left, top], [right, top], [right, bottom], [left, bottom]]).tolist()
    reply = ask("segment", name="Apple", polygon=polygon)
    assert reply["name"] == "apple"
    assert reply["position"] == pytest.approx(rig.centre("apple"), abs=0.015)
    assert reply["size"][:2] == pytest.approx([0.067, 0.067], abs=0.015)
    assert ask("segment", name="apple")["position"] == reply["position"]


@pytest.mark.parametrize(
    ("polygon", "message"),
    [
        ([[0, 0], [4, 0], [4, 4]], "40 are needed"),
        ([[900, 700], [990, 700], [990, 790]], "has 0 of the camera's pixels"),
        ([[0, 0], [4, 0]], "polygon"),
        ([[0, 0], [4, 0], [4, float("nan")]], "polygon"),
    ],
)
def test_a_polygon_around_nothing_is_refused(blind, polygon, message):
    with pytest.raises(UsageError, match=message):
        blind[2]("segment", name="apple", polygon=polygon)
