"""A model of blocks in a row on a table, with the moves that rearrange them.

It knows nothing of the robot: `grips` says whether a move can be begun.
"""

from collections.abc import Iterator
from math import acos, cos, sin, tan
from typing import NamedTuple

from ..planar.shapes import Rect
from .blocks import balance, pry_tilt

PLAY = 0.015  # Metres left between a block and what it is put beside.
FINGER_ROOM = 0.1  # Metres beside a block that let it be grasped, or hooked by a corner.
HAND_ROOM = 0.44  # Metres behind a block that let it be pushed low down.
BASE_ROOM = 0.25  # Metres from a wall to the centre of a block that is set down.
STACK = 0.85  # Metres. Over a higher stack the robot has no headroom.
RUN_UP = 1.12  # Metres behind a block's front that let the robot reach under it.
NEAR = 0.025  # Metres. A shorter push is not worth making.
SQUARE = 0.03  # Metres by which a block may be wider than high, and still be lifted.
STOUT = 0.75  # Width over height, under which a block falls when another is rolled onto it.
PAST_BALANCE = 0.09  # Radians, at which a toppled block stays leaning.
LEDGE = 0.06  # Metres. The least `climb`, if there is any.
LEANS = ("lean", "be leant on", "meet")  # The purposes of pushes that set a `lean_gap`.


class Slab(NamedTuple):
    """A block that stands with its centre at `x`, and perhaps another on top of it."""

    name: str
    x: float
    width: float
    height: float
    rider: "Slab | None" = None

    @property
    def stout(self) -> bool:
        """Whether it is wide enough, for its height, to be wedged against another block."""
        return self.width > STOUT * self.height

    def edge(self, side: int) -> float:
        """Where the face on one side is."""
        return self.x + side * self.width / 2

    def at(self, x: float) -> "Slab":
        """The same, moved along the table."""
        rider = self.rider and self.rider.at(self.rider.x + x - self.x)
        return Slab(self.name, x, self.width, self.height, rider)

    def fallen(self, foot: float, side: int) -> "Slab":
        """The block on its side, reaching from `foot` toward `side`."""
        return Slab(self.name, foot + side * self.height / 2, self.height, self.width)

    def rects(self, floor: float) -> dict[str, Rect]:
        """The block and what is on it, by name."""
        rect = Rect(self.x, floor + self.height / 2, 0.0, self.width / 2, self.height / 2)
        return {self.name: rect, **(self.rider.rects(floor + self.height) if self.rider else {})}


class Move(NamedTuple):
    """A skill, the block that it acts on, and what for. It outlasts small changes in a row."""

    skill: str
    name: str
    side: int
    purpose: str = ""

    @property
    def opening(self) -> "Move":
        """What decides whether the move can be begun."""
        return Move(self.skill, self.name, self.side)


class Row(NamedTuple):
    """The blocks on a table that reaches from 0 to `length`, from left to right."""

    slabs: tuple[Slab, ...]
    length: float

    def find(self, name: str) -> Slab:
        """The block of that name, on the table or on another."""
        return next(s for slab in self.slabs for s in (slab, slab.rider) if s and s.name == name)

    def places(self) -> dict[str, float]:
        """The x of each block, on the table or on another."""
        return {s.name: s.x for slab in self.slabs for s in (slab, slab.rider) if s}

    def changed(self, *slabs: Slab, less: str = "") -> "Row":
        """The row with `slabs` in the place of their namesakes, and without the block `less`."""
        named = {slab.name: slab for slab in (*self.slabs, *slabs) if slab.name != less}
        return Row(tuple(sorted(named.values(), key=lambda slab: slab.x)), self.length)

    def ahead(self, slab: Slab, side: int) -> list[Slab]:
        """The blocks to one side of a block, nearest first."""
        return [other for other in self.slabs[::side] if side * (other.x - slab.x) > 0]

    def room(self, slab: Slab, side: int) -> float:
        """Metres that a block can be pushed before those ahead of it reach the wall."""
        wall = self.length - slab.edge(1) if side > 0 else slab.edge(-1)
        return wall - sum(other.width for other in self.ahead(slab, side))

    def gap(self, slab: Slab, side: int) -> float:
        """Metres from a block to the next, or to the wall."""
        ahead = self.ahead(slab, side)
        return side * (ahead[0].edge(-side) - slab.edge(side)) if ahead else self.room(slab, side)

    def is_open(self, x: float) -> bool:
        """Whether the robot's base fits over `x`, to set a block down there."""
        return BASE_ROOM < x < self.length - BASE_ROOM

    def pushed(self, slab: Slab, side: int, distance: float) -> "Row":
        """The row after a push, which moves every block that is met."""
        moved = [slab.at(slab.x + side * distance)]
        for other in self.ahead(slab, side):
            overlap = side * (moved[-1].edge(side) - other.edge(-side))
            moved.append(other.at(other.x + side * max(overlap, 0.0)))
        return Row((*self.ahead(slab, -side)[::-1], *moved)[::side], self.length)

    def pushes(
        self, slab: Slab, side: int, marks: dict[str, float]
    ) -> Iterator[tuple[Move, "Row"]]:
        """Pushes by each of `marks`, to the wall, and to leave a gap that another move needs."""
        room, behind = self.room(slab, side) - PLAY / 4, self.gap(slab, -side)
        distances = {"wall": room, "hand": HAND_ROOM + PLAY - behind, **marks}
        distances["short of the wall"] = room - HAND_ROOM
        distances["run-up"] = RUN_UP + PLAY - behind - slab.width
        if slab.rider:
            distances["shed"] = slab.rider.width + slab.rider.height + PLAY - behind
        for other in self.ahead(slab, -side)[:1]:
            distances["fall"] = other.height + 2 * PLAY - behind
            if can_mount(other, slab):
                distances["be leant on"] = lean_gap(other, slab) - behind
        for other in self.ahead(slab, side)[:1]:
            if can_mount(slab, other):
                distances["lean"] = self.gap(slab, side) - lean_gap(slab, other)
            if can_mount(other, slab):
                distances["meet"] = self.gap(slab, side) - lean_gap(other, slab)
        for purpose, distance in distances.items():
            if (0 if purpose in ("deliver", *LEANS) else NEAR) < distance <= room:
                yield Move("push", slab.name, side, purpose), self.pushed(slab, side, distance)

    def rolls(self, slab: Slab, side: int) -> Iterator[tuple[Move, "Row"]]:
        """The moves that tip a block or, if it has a rider, push that off."""
        gap, ahead, front = self.gap(slab, side), self.ahead(slab, side), slab.edge(side)
        if rider := slab.rider:
            if gap > rider.width + rider.height:
                bare, fallen = (
                    slab._replace(rider=None),
                    rider.fallen(front + side * FINGER_ROOM, side),
                )
                yield Move("shed", rider.name, side), self.changed(bare, fallen)
            return
        if gap > slab.height + PLAY:
            yield Move("topple", slab.name, side), self.changed(slab.fallen(front, side))
            return
        contact = min(other.height for other in (slab, *ahead[:1]))
        swing, room = contact * sin(pry_tilt(slab.width, slab.height)), self.room(slab, side)
        braced = room < FINGER_ROOM or not ahead
        give = room if braced else gap + NEAR
        holds = braced or (slab.stout and ahead[0].stout)
        if holds and NEAR < swing - give < self.gap(slab, -side):
            pried = slab.at(slab.x - side * (swing - give))
            yield Move("pry", slab.name, side), self.changed(pried)
        if ahead and not ahead[0].rider and NEAR < swing - gap < self.gap(ahead[0], side):
            yield Move("shove", slab.name, side), self.pushed(ahead[0], side, swing - gap)
        if (
            ahead
            and can_mount(slab, support := ahead[0])
            and abs(gap - lean_gap(slab, support)) <= PLAY
            and self.gap(slab, -side) > RUN_UP - slab.width
        ):
            loaded = support._replace(rider=slab.at(support.x))
            yield Move("mount", slab.name, side, support.name), self.changed(loaded, less=slab.name)

    def carries(self, slab: Slab, marks: dict[str, float]) -> Iterator[tuple[Move, "Row"]]:
        """Carrying a block to each x of `marks`, to either side of another, or onto another."""
        rest = self.changed(less=slab.name)
        places = dict(marks)
        for other in rest.slabs:
            bears = not other.rider and other.width > slab.width
            if bears and other.height + slab.height < STACK and self.is_open(other.x):
                loaded = other._replace(rider=slab.at(other.x))
                yield Move("carry", slab.name, 0, f"on {other.name}"), rest.changed(loaded)
            for side in (-1, 1):
                for room in (FINGER_ROOM, HAND_ROOM):
                    x = other.edge(side) + side * (room + slab.width / 2)
                    places[f"{side * room} from {other.name}"] = x
        for purpose, x in places.items():
            after = rest.changed(moved := slab.at(x))
            clear = min(after.gap(moved, -1), after.gap(moved, 1)) > FINGER_ROOM - PLAY
            if clear and self.is_open(x):
                yield Move("carry", slab.name, 0, purpose), after


def lean(slab: Slab, support: Slab) -> float:
    """The radians of tilt at which a block should lean on `support`, to be lifted onto it.

    Best is just past its balance, against the top corner of the support. If it is too short for
    that, it leans well down the side: corner to corner, it would slip.
    """
    tilt = balance(slab.width, slab.height) + PAST_BALANCE
    if slab.height * cos(tilt) > support.height:
        return tilt
    return max(tilt, acos(min((support.height - LEDGE) / slab.height, 1.0)))


def climb(slab: Slab, support: Slab) -> float:
    """Metres from where a leaning block touches the side of `support` up to its top."""
    return max(support.height - slab.height * cos(lean(slab, support)), 0.0)


def lean_gap(slab: Slab, support: Slab) -> float:
    """The gap across which a toppled block comes to `lean` on `support`."""
    tilt = lean(slab, support)
    return min(slab.height * sin(tilt), support.height * tan(tilt))


def can_mount(slab: Slab, support: Slab) -> bool:
    """Whether a block can be rolled onto `support`. It ends up overhanging by its `climb`."""
    return (
        not (slab.rider or support.rider)
        and slab.width < slab.height + SQUARE
        and support.stout
        and climb(slab, support) < slab.width / 2 - NEAR
    )
