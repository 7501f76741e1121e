"""The counter: drawers, a stove, a sink, wall cabinets, and a niche between two appliances."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tampkit.home.furniture import (
    BLACK,
    NICHE_HEIGHT,
    STEEL,
    WOODS,
    Fixture,
    Furnishing,
    Niche,
    Surface,
    add_decal,
    add_handle,
    add_joint,
    pick,
)
from tampkit.home.scene import Colour, Place, Scene, Span

WIDTHS = {"niche": 1.3, "worktop": 1.0, "stove": 0.6, "sink": 0.6}
LENGTH = sum(WIDTHS.values())
DEPTH = 0.66
FRONT = DEPTH - 0.01
PENINSULA_WIDTH, PENINSULA_LENGTH = 0.65, 0.65
DRAWER_TRAVEL = 0.55
PAINTS = ((0.42, 0.55, 0.5), (0.27, 0.36, 0.48), (0.85, 0.83, 0.76), (0.6, 0.62, 0.64))
STONES = ((0.8, 0.78, 0.73), (0.36, 0.36, 0.38), (0.72, 0.57, 0.39))


def add_counter(
    scene: Scene, place: Place, rng: np.random.Generator, far_niche: bool, bay: bool
) -> dict[str, Furnishing]:
    """Build it from a corner of the room at x = 0.

    With `far_niche` the niche is at that end. With `bay` it is too, and a peninsula keeps the robot
    from reaching around the drawer below it.
    """
    counter = _Counter(scene, place, rng.uniform(0.86, 0.9), pick(rng, PAINTS), pick(rng, STONES))
    pair, services = ["niche", "worktop"], [str(s) for s in rng.permutation(["stove", "sink"])]
    order = pair + services
    if not (far_niche or bay):
        split = rng.integers(3)
        order = services[:split] + pair[:: pick(rng, (1, -1))] + services[split:]
    edges = np.cumsum([0, *(WIDTHS[section] for section in order)])
    spans = {section: (edges[i], edges[i + 1]) for i, section in enumerate(order)}

    counter.carcass((0, LENGTH), (0, FRONT))
    counter.stove(spans["stove"])
    counter.sink(spans["sink"])
    for section in ("worktop", "stove", "sink"):
        counter.wall_cabinet(spans[section])
    niche = counter.niche(sum(spans["niche"]) / 2, rng)
    drawer, _ = counter.drawer(spans["niche"])
    left, right = spans["worktop"]
    surfaces = [Surface(place, spans["niche"], (0.39, DEPTH), counter.height)]
    if bay:
        surfaces.insert(0, counter.peninsula(left))
        inside = Furnishing()
    else:
        surfaces.insert(0, Surface(place, (left, right), (0.2, DEPTH), counter.height))
        fixture, tray = counter.drawer((left, right))
        inside = Furnishing([tray], fixture=fixture)
    return {"counter": Furnishing(surfaces, niche, drawer), "drawer": inside}


@dataclass
class _Counter:
    scene: Scene
    place: Place
    height: float
    paint: Colour
    stone: Colour

    def __post_init__(self) -> None:
        self.part = self.scene.add("counter", self.place)
        self.drawers = (self.height - 0.21, self.height - 0.035)
        """The heights between which the drawers run."""
        self.trim: Colour = (self.paint[0] * 0.88, self.paint[1] * 0.88, self.paint[2] * 0.88)

    def carcass(self, x: Span, y: Span) -> None:
        self.part.box(x, y, (0, self.drawers[0]), self.paint)
        self.part.box(x, (y[0], y[1] + 0.01), (self.drawers[1], self.height), self.stone)
        add_decal(self.part, x, y[1], (0, 0.09), BLACK)
        edges = np.linspace(*x, max(round((x[1] - x[0]) / 0.5), 1) + 1)
        for left, right in pairwise(edges):
            panel = (0.13, self.drawers[0] - 0.04)
            add_decal(self.part, (left + 0.04, right - 0.04), y[1], panel, self.trim)

    def peninsula(self, left: float) -> Surface:
        x, y = (left, left + PENINSULA_WIDTH), (DEPTH, DEPTH + PENINSULA_LENGTH)
        self.part.box((left, left + WIDTHS["worktop"]), (0, FRONT), self.drawers, self.paint)
        self.carcass(x, (FRONT, y[1]))
        self.part.box(x, (FRONT, y[1]), self.drawers, self.paint)
        return Surface(self.place, x, y, self.height)

    def drawer(self, span: Span) -> tuple[Fixture, Surface]:
        left, right = span[0] + 0.05, span[1] - 0.05
        for cheek in ((span[0], left), (right, span[1])):
            self.part.box(cheek, (0, FRONT), self.drawers, self.paint)
        middle, (low, high), wood = (left + right) / 2, self.drawers, WOODS[2]
        part = self.scene.add("drawer", self.place)
        part = part.moving(3.0, self.place.point(middle, DEPTH / 2, low), np.array([1, 0.6, 0.2]))
        axis = self.place.point(0, 1) - self.place.point(0, 0)
        slide = {"type": "slide", "axis": axis, "damping": 25, "frictionloss": 3}
        fixture = add_joint(part, DRAWER_TRAVEL, **slide)
        back, floor = 0.04, low + 0.02
        part.box((left, right), (FRONT - 0.02, FRONT), (low, high), self.trim)
        part.box((left, right), (back, FRONT - 0.02), (low + 0.002, floor), wood)
        part.box((left, right), (back - 0.02, back), (low + 0.002, high - 0.02), wood)
        for side in ((left, left + 0.02), (right - 0.02, right)):
            part.box(side, (back, FRONT - 0.02), (floor, high - 0.02), wood)
        posts = [np.array([middle + x, FRONT, (low + high) / 2]) for x in (-0.15, 0.15)]
        add_handle(part.part("drawer handle"), *posts)
        return fixture, Surface(self.place, (left + 0.15, right - 0.15), (0.28, 0.5), floor)

    def niche(self, middle: float, rng: np.random.Generator) -> Niche:
        place = self.place.moved(middle + rng.uniform(-0.03, 0.03), 0)
        place = replace(place, handedness=pick(rng, (1, -1)))
        half, depth, edge, z = rng.uniform(0.15, 0.165), 0.37, 0.215, self.height
        oven = self.scene.add("microwave", place)
        oven.box((half, half + 0.44), (0, depth), (z, z + 0.38), STEEL)
        add_decal(oven, (half + 0.03, half + 0.32), depth, (z + 0.06, z + 0.33), BLACK)
        add_decal(oven, (half + 0.35, half + 0.42), depth, (z + 0.27, z + 0.32), (0.2, 0.6, 0.5))
        machine = self.scene.add("coffee machine", place)
        machine.box((-half - 0.25, -half), (0, depth), (z, z + 0.39), (0.2, 0.2, 0.22))
        add_decal(machine, (-half - 0.22, -half - 0.03), depth, (z + 0.27, z + 0.36), STEEL)
        add_decal(machine, (-half - 0.19, -half - 0.06), depth, (z + 0.03, z + 0.2), BLACK)
        board = (z + NICHE_HEIGHT, z + NICHE_HEIGHT + 0.014)
        self.scene.add("shelf", place).box((-half, half), (0, edge), board, WOODS[0])
        return Niche(place.moved(0, edge), z, setback=0.1)

    def stove(self, x: Span) -> None:
        part, z = self.scene.add("stove", self.place), self.height
        self.part.box(x, (0, FRONT), self.drawers, self.paint)
        part.box((x[0] + 0.03, x[1] - 0.03), (0.1, 0.6), (z, z + 0.004), BLACK)
        for along in (x[0] + 0.17, x[1] - 0.17):
            for y in (0.23, 0.47):
                ring = (along, y, z), (along, y, z + 0.005), 0.085, (0.3, 0.3, 0.32), "cylinder"
                part.rod(*ring, solid=False)
        add_decal(part, (x[0] + 0.01, x[1] - 0.01), FRONT, (0.12, z - 0.05), STEEL, layer=2)
        add_decal(part, (x[0] + 0.07, x[1] - 0.07), FRONT, (0.22, z - 0.24), BLACK, layer=3)

    def sink(self, x: Span) -> None:
        part, z, middle = self.scene.add("sink", self.place), self.height, sum(x) / 2
        self.part.box(x, (0, FRONT), self.drawers, self.paint)
        part.box((x[0] + 0.05, x[1] - 0.05), (0.08, 0.57), (z, z + 0.003), STEEL)
        basin = (x[0] + 0.08, x[1] - 0.08), (0.18, 0.54), (z, z + 0.005)
        part.box(*basin, (0.42, 0.44, 0.47), solid=False)
        part.rod((middle, 0.12, z), (middle, 0.12, z + 0.26), 0.015, STEEL)
        part.rod((middle, 0.12, z + 0.26), (middle, 0.3, z + 0.22), 0.013, STEEL)

    def wall_cabinet(self, x: Span) -> None:
        part, middle = self.scene.add("cabinet", self.place), sum(x) / 2
        part.box(x, (0, 0.32), (1.55, 2.2), self.paint)
        for door in ((x[0] + 0.03, middle - 0.02), (middle + 0.02, x[1] - 0.03)):
            add_decal(part, door, 0.32, (1.59, 2.16), self.trim)
