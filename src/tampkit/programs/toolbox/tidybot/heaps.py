"""Taking small cubes from a heap on a counter, one by one, and dropping them elsewhere.

The robot faces the counter along x, with its hand pointing down. It moves about above
everything, so that only the way down needs checking.
"""

from collections.abc import Mapping, Sequence
from math import acos, atan2, cos, hypot, inf, pi, sqrt

import numpy as np

from ..joints import wrap
from ..program import Attempt, Steps
from ..spatial.poses import Vector
from ..spatial.solids import Box
from .grasping import LOOSE, TidyBotProgram
from .kinematics import DOWN, HAND, SHOULDER_AHEAD, SHOULDER_HEIGHT, Aim
from .pinches import GRIP, PLAY, Pinch, pinches, rooms, shoves
from .routes import BASE_HALF
from .scene import Body

REACH = 0.6
STANDOFF = 0.015  # Between the base and the counter.
MOST_TURN = 0.6  # Of the base, from facing the counter squarely.
CRUISE = 0.028  # From the highest obstacle up to the grip point: a held cube clears it.
LEVEL = 0.05  # A hand that is pitched further from straight down is not in its working posture.
SHOVE_PACE = 0.02
WHIM = 0.01  # Metres of clear space that chance is worth, so that no shove is repeated for ever.
# What a pinch costs, in steps a metre: less when it is roomy, high on the heap, or square.
ROOM_WORTH, HEIGHT_WORTH, GAP_COST = 1500, 100, 100


def stance(point: Vector, yaw: float, roll: float, edge: float, facing: float) -> Aim:
    """The hand at `point` with its fingers closing along `yaw`, and the base short of x = `edge`.

    The base is `facing` the counter: 0 or pi. It turns four times as fast as the wrist, so it does
    as much of the turn from the wrist's present `roll` as it has room for.
    """
    x, y, z = point
    needed = (x - edge) * cos(facing) + STANDOFF
    ahead, aside = REACH + SHOULDER_AHEAD - BASE_HALF[0], BASE_HALF[1]  # To its front corners.
    spare = acos(min(max(needed / hypot(ahead, aside), 0.0), 1.0)) - atan2(aside, ahead)
    limit = min(max(spare, 0.0), MOST_TURN)
    wanted = wrap(2 * (yaw + roll - pi / 2)) / 2  # The hand is the same after a half turn.
    turn = min(max(wanted, -limit), limit)
    reach = REACH + max(needed - ahead, 0.0)
    return Aim(x, y, z, facing + turn, DOWN, reach, roll + turn - wanted)


def at_height(aim: Aim, z: float) -> Aim:
    """`aim`, which points down, at another height with the same bend of the elbow.

    The shoulder alone lifts the hand soonest. The base makes up for the change of reach.
    """
    before, after = (height + HAND - SHOULDER_HEIGHT for height in (aim.z, z))
    return aim._replace(z=z, reach=sqrt(aim.reach**2 + before**2 - after**2))


class HeapProgram(TidyBotProgram):
    """Override `edge`, and make `clutter` all that stands on the counter."""

    facing = pi
    """The base's heading when it faces the counter squarely."""
    cruise: float
    """The height that the hand last came down from."""

    def edge(self) -> float:
        """The x that no part of the base may pass."""
        raise NotImplementedError

    @property
    def yaw(self) -> float:
        """The direction in which the fingers close now."""
        aim = self.aim
        return aim.heading - aim.roll - pi / 2

    def stance(self, point: Vector, yaw: float) -> Aim:
        """The hand at `point` with its fingers closing along `yaw`, as quickly as it can be."""
        return stance(point, yaw, self.aim.roll, self.edge(), self.facing)

    def above(self, pinch: Pinch) -> Aim:
        """Over a pinch, at the height where the hand and a cube in it clear everything."""
        boxes = [*self.furniture(), *self.clutter().values()]
        z = CRUISE + max(float(box.bounds()[1][2]) for box in boxes)
        return self.stance((pinch.point[0], pinch.point[1], z), pinch.yaw)

    def best_pinch(self, cubes: Sequence[Body], boxes: Mapping[str, Box]) -> tuple[Pinch, float]:
        """A pinch of one of the cubes that is quick and has room among `boxes`, and that room.

        After a plan has failed, chance has a say, so that the same mistake is not made for ever.
        """
        here, yaw, edge = self.aim, self.yaw, self.edge()
        options = [pinch for cube in cubes for pinch in pinches(cube, yaw)]
        room = rooms(options, boxes).tolist()

        def cost(index: int) -> tuple[float, float]:
            pinch = options[index]
            roll = stance(pinch.point, pinch.yaw, here.roll, edge, self.facing).roll - here.roll
            steps = abs(roll) / self.space.speed[-1]
            steps += GAP_COST * pinch.gap - HEIGHT_WORTH * pinch.point[2] - ROOM_WORTH * room[index]
            steps += pinch.off_centre + self.rng.uniform(0, min(self.attempt, 5))
            return max(-room[index], 0.0), steps

        best = min(range(len(options)), key=cost)
        return options[best], room[best]

    def descend(self, pinch: Pinch) -> Steps:
        """Open the hand for a pinch, go above it, and come straight down."""
        self.held, self.gap = None, pinch.gap
        above = self.above(pinch)
        self.cruise = above.z
        in_posture = abs(self.aim.pitch - DOWN) < LEVEL and self.aim.z > above.z - LOOSE
        move = self.glide if in_posture else self.travel
        yield from move(above, tolerance=LOOSE)
        yield from self.glide(at_height(above, pinch.point[2]))

    def rise(self) -> Steps:
        """Go straight up to the height that the hand came down from."""
        yield from self.glide(at_height(self.aim, self.cruise), tolerance=inf)

    def take(self, pinch: Pinch) -> Attempt:
        """Lift a cube, alone, above everything. On failure the hand is left empty."""
        before = self.bodies()
        yield from self.descend(pinch)
        yield from self.close()
        low = self.aim
        yield from self.rise()
        risen = (self.body(body.name).position[2] - body.position[2] for body in before)
        lifted = [
            b.name
            for b, rise in zip(before, risen, strict=True)
            if rise > (self.cruise - low.z) / 2
        ]
        if lifted == [pinch.name] and self.holding(pinch.name):
            self.held = pinch.name
            return True
        if lifted:
            yield from self.glide(low.moved(z=GRIP), tolerance=inf)
        self.gap = pinch.gap + PLAY
        yield from self.wait(2)
        yield from self.rise()
        return False

    def drop(self, x: float, y: float) -> Steps:
        """Carry the held cube level to above (x, y), and let it fall."""
        here = self.aim
        aim = self.stance((x, y, here.z), self.yaw)
        aim = self.carrying(aim._replace(roll=here.roll), (x, y, 0.0))._replace(z=here.z)
        yield from self.glide(aim)
        yield from self.release(PLAY)

    def loosen(self, cubes: Sequence[Body]) -> Steps:
        """Shove one of the cubes with closed fingers, toward as clear a spot as there is.

        The hand must have room to come down, and may then run into nothing but these cubes.
        """
        boxes = self.clutter()
        loose = {cube.name for cube in cubes}
        options = [shove for cube in cubes for shove in shoves(cube, self.yaw, boxes)]
        starts, ends, clear = zip(*options, strict=True)
        fixed = {name: box for name, box in boxes.items() if name not in loose}
        room = np.minimum(np.minimum(rooms(starts, boxes), rooms(ends, fixed)), 0.0).tolist()
        best = max(range(len(room)), key=lambda i: (room[i], clear[i] + self.rng.uniform(0, WHIM)))
        yield from self.descend(starts[best])
        end = at_height(self.above(ends[best]), ends[best].point[2])
        yield from self.glide(end, SHOVE_PACE, inf)
        yield from self.rise()
