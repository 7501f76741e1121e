"""Speed-ups of the dynamic 2D environments: the Python around Chipmunk's steps."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from pymunk import Body, Space, Vec2d
from pymunk._chipmunk_cffi import lib
from pymunk._typing_attr import TypingAttrMixing

from tampkit.envs.kinder.speedups import collisions, shapes, states
from tampkit.envs.kinder.speedups.patching import assign, without_drawing

with without_drawing():
    from kinder.envs.dynamic2d.utils import KinRobot, PDController
    from kinder.envs.kinematic2d.structs import SE2Pose

_new: Any = tuple.__new__
_position, _velocity, _angle = lib.cpBodyGetPosition, lib.cpBodyGetVelocity, lib.cpBodyGetAngle
_chipmunk_step = lib.cpSpaceStep
_stock_step = Space.step
_stock_control = PDController.compute_control


def _step(space: Any, dt: float) -> None:
    """Pymunk's bookkeeping runs only if something is queued, by a step of no time."""
    if space._bodies_to_check or space._removed_shapes or space.threaded:
        _stock_step(space, dt)
        return
    space._locked = True
    try:
        _chipmunk_step(space._space, dt)
    finally:
        space._locked = False
    if space._add_later or space._remove_later or space._post_step_callbacks:
        _stock_step(space, 0.0)


def _scaled(vector: Any, factor: float) -> Any:
    return _new(Vec2d, (vector[0] * factor, vector[1] * factor))


def _rotated(vector: Any, angle_radians: float) -> Any:
    (x, y), cos, sin = vector, math.cos(angle_radians), math.sin(angle_radians)
    return _new(Vec2d, (x * cos - y * sin, x * sin + y * cos))


def _reader(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def get(body: Any) -> Any:
        vector = read(body._body)
        return _new(Vec2d, (vector.x, vector.y))

    return get


def _lighten_pymunk() -> None:
    """The same arithmetic on vectors, without type assertions and hooks meant for type checkers."""
    del TypingAttrMixing.__setattr__, TypingAttrMixing.__getattr__
    assign(
        Vec2d,
        __add__=lambda a, b: _new(Vec2d, (a[0] + b[0], a[1] + b[1])),
        __sub__=lambda a, b: _new(Vec2d, (a[0] - b[0], a[1] - b[1])),
        __mul__=_scaled,
        __rmul__=_scaled,
        __truediv__=lambda a, k: _new(Vec2d, (a[0] / k, a[1] / k)),
        rotated=_rotated,
    )
    assign(
        Body,
        position=vars(Body)["position"].getter(_reader(_position)),
        velocity=vars(Body)["velocity"].getter(_reader(_velocity)),
    )


def _pose_of(part: str) -> property:
    """A part's pose from one read of its position, built without the frozen class's setters."""

    def get(robot: Any) -> Any:
        body = getattr(robot, part)._body
        at, pose = _position(body), object.__new__(SE2Pose)
        pose.__dict__.update(x=at.x, y=at.y, theta=_angle(body))
        return pose

    return property(get)


@lru_cache(maxsize=8)
def _inverse(x: float, y: float, theta: float) -> tuple[float, float, Any]:
    cos, sin = float(np.cos(theta)), float(np.sin(theta))
    return -x * cos - y * sin, x * sin - y * cos, shapes.rotation(-theta)


@lru_cache(maxsize=8)
def _in_frame(x: float, y: float, theta: float, at_x: float, at_y: float) -> tuple[float, float]:
    shift_x, shift_y, rotation = _inverse(x, y, theta)
    turned_x, turned_y = rotation.dot((at_x, at_y)).tolist()
    return shift_x + turned_x, shift_y + turned_y


def _offset(frame: Any, body: Any) -> tuple[float, float]:
    """The position in `frame.inverse * body`, by the same arithmetic, without the angle.

    The caches take 0.0 and -0.0 for one key, which can change only the sign of a zero result; the
    arm's length and the fingers' offsets are never zero.
    """
    origin, at = _position(frame._body), _position(body._body)
    return _in_frame(origin.x, origin.y, _angle(frame._body), at.x, at.y)


def _arm_length(robot: Any) -> float:
    return _offset(robot._base_body, robot._gripper_base_body)[0]


def _left_gap(robot: Any) -> float:
    return _offset(robot._gripper_base_body, robot._left_finger_body)[1]


def _right_gap(robot: Any) -> float:
    return _offset(robot._gripper_base_body, robot._right_finger_body)[1]


def _gap(robot: Any) -> float:
    return _left_gap(robot) - _right_gap(robot)


def _note_last_state(robot: Any) -> None:
    """The measurements that the controller has just taken of the same poses."""
    robot._base_position, robot._base_angle = robot._base_body.position, robot._base_body.angle
    robot._arm_length, robot._gripper_gap = _arm_length(robot), _gap(robot)


def _control(controller: Any, robot: Any, *targets: float) -> Any:
    """Python's floats round as NumPy's doubles do, in a third of the time."""
    return _stock_control(controller, robot, *map(float, targets))


def install() -> None:
    """Patch the family."""
    states.install()
    shapes.install()
    collisions.install()
    _lighten_pymunk()
    assign(Space, step=_step)
    assign(PDController, compute_control=_control)
    assign(
        KinRobot,
        base_pose=_pose_of("_base_body"),
        gripper_base_pose=_pose_of("_gripper_base_body"),
        finger_poses_l=_pose_of("_left_finger_body"),
        finger_poses_r=_pose_of("_right_finger_body"),
        curr_arm_length=property(_arm_length),
        curr_l_finger_gap=property(_left_gap),
        curr_r_finger_gap=property(_right_gap),
        curr_gripper=property(_gap),
        update_last_state=_note_last_state,
    )
