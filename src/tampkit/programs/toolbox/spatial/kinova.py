"""The Kinova Gen3 arm with seven joints, on a mobile base. Dimensions are from Kinova's URDF.

The tool's z axis points out between the fingers. Those of a Robotiq 2F-85, as the TidyBot
carries it, close along the tool's x axis.
"""

from collections.abc import Iterator, Sequence
from math import acos, asin, atan2, cos, hypot, inf, pi, sin

from ..joints import Point, wrap
from .chain import BASE, Chain, Joint
from .poses import ORIGIN, Pose, Vector, from_rpy, inverse, translation, upright

TIDYBOT_MOUNT = (0.1199, 0.0, 0.3948)  # The foot of the arm in the base's frame.
PINCH = 0.12  # From the flange to the tool frame of both of KinDER's TidyBots.
LIMITS = (2.41, 2.66, 2.23)  # Of joints 2, 4 and 6, either way. The others are continuous.
MUJOCO_LIMITS = (2.24, 2.57, 2.09)

# Each joint's position in the link before, and its roll.
ORIGINS = (
    ((0.0, 0.0, 0.15643), pi),
    ((0.0, 0.005375, -0.12838), pi / 2),
    ((0.0, -0.21038, -0.006375), -pi / 2),
    ((0.0, 0.006375, -0.21038), pi / 2),
    ((0.0, -0.20843, -0.006375), -pi / 2),
    ((0.0, 0.00017505, -0.10593), pi / 2),
    ((0.0, -0.10593, -0.00017505), -pi / 2),
)
FLANGE = 0.061525  # From joint 7.

# The same arm as three straight pieces, for the closed form.
SHOULDER, UPPER_ARM, FOREARM, HAND = 0.28481, 0.42076, 0.31436, 0.10593 + FLANGE
SHOULDER_OFFSET, ELBOW_OFFSET = 0.01175, 0.01275  # Sideways, along the axes of joints 2 and 4.


class Kinova(Chain):
    """The arm with its foot at `mount` on the base, and a tool `reach` beyond its flange.

    A configuration is (x, y, heading, joint 1, ..., joint 7).
    """

    def __init__(
        self, mount: Vector = TIDYBOT_MOUNT, reach: float = PINCH, limits: Sequence[float] = LIMITS
    ) -> None:
        self.mount, self.reach = translation(*mount), reach
        origins = [from_rpy(position, roll, 0.0, 0.0) for position, roll in ORIGINS]
        origins[0] = self.mount @ origins[0]
        stops = (inf, limits[0], inf, limits[1], inf, limits[2], inf)
        joints = [Joint(at, low=-stop, high=stop) for at, stop in zip(origins, stops, strict=True)]
        super().__init__(joints, from_rpy((0.0, 0.0, -FLANGE - reach), pi, 0.0, 0.0))

    def postures(self, target: Pose, near: Vector) -> list[Point]:
        """Elbow-up configurations with the tool within 0.5 mm of `target`, in closed form.

        The base stays as in `near`, and joint 3 goes to the nearest half turn, which keeps the
        arm in a vertical plane. There is one for each way the wrist can bend within the limits;
        the nearest to `near` is first, and continuous joints are within half a turn of it.
        """
        found = []
        for arm in self._arms(target, near):
            config = [*map(float, near[:BASE]), *arm]
            for axis in self.circular:
                config[axis] = float(near[axis] + wrap(config[axis] - near[axis]))
            if all(abs(config[axis]) <= self.joints[axis].high for axis in (4, 6, 8)):
                found.append(tuple(config))
        return sorted(found, key=lambda q: max(abs(a - b) for a, b in zip(q, near, strict=True)))

    def _arms(self, target: Pose, near: Vector) -> Iterator[Point]:
        """Solve Rz(-q1) Ry(q2) Rz(-q3) Ry(q4) Rz(-q5) Ry(q6) Rz(-q7), with q3 a half turn."""
        local = inverse(upright((near[0], near[1], 0.0), near[2]) @ self.mount) @ target
        x, y, z = (local[:3, 3] - (HAND + self.reach) * local[:3, 2]).tolist()
        z -= SHOULDER
        q3 = pi * round(near[BASE + 2] / pi)
        aside = SHOULDER_OFFSET + cos(q3) * ELBOW_OFFSET
        if hypot(x, y) <= abs(aside):
            return
        bearing = atan2(y, x) + asin(aside / hypot(x, y))
        ahead = x * cos(bearing) + y * sin(bearing)
        bend = (ahead**2 + z**2 - UPPER_ARM**2 - FOREARM**2) / (2 * UPPER_ARM * FOREARM)
        if abs(bend) > 1:
            return
        elbow = acos(bend)
        q2 = atan2(ahead, z) - atan2(FOREARM * sin(elbow), UPPER_ARM + FOREARM * cos(elbow))
        forearm = from_rpy(ORIGIN, 0.0, q2 + elbow, bearing) @ upright(ORIGIN, -q3)
        (xx, _, xz), (yx, _, yz), (_, _, zz) = rows = (forearm.T @ local)[:3, :3].tolist()
        for side in (1, -1):
            swivel, q6 = atan2(side * yz, side * xz), atan2(side * hypot(xz, yz), zz)
            c, s = cos(swivel), sin(swivel)
            spin = atan2(c * yx - s * xx, c * rows[1][1] - s * rows[0][1])
            yield -bearing, q2, q3, cos(q3) * elbow, -swivel, q6, -spin
