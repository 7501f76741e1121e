"""One KinDER environment at one count, and how each engine draws and frees its memory."""

import warnings
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tampkit.envs.kinder.stock import stock
from tampkit.errors import TampkitError, UsageError

PICTURE_SIDE = 640
MARGIN = 0.04
BACKDROP = (196, 206, 218)
"""In place of Bullet's white, which would hide the robot's base."""
CAMERA = "task_view"
WHOLE_FLOOR = {"camera_target": (0, 0, 0), "camera_yaw": 90, "camera_pitch": -60}
CAMERA_DISTANCES = {"BaseMotion3D": 4.8, "Transport3D": 3.7}
"""For the tasks whose objects may lie outside KinDER's own view, metres."""
FIELDS_OF_VIEW = {"Shelf3D": 75, "Tossing3D": 75}
"""The same for MuJoCo's tasks, in degrees."""
EXPOSURE = 0.65
"""KinDER's MuJoCo lights turn floors and table tops pure white."""


class Simulator:
    """What the families share. `env` gives the observations; `core` is its object-centric part."""

    def __init__(self, name: str, count: int, **options: Any) -> None:
        self.name = name
        self.env = stock(name, count, **options)
        self.core = getattr(self.env, "_object_centric_env", self.env)
        space = self.env.observation_space
        space.type_features = self.core.type_features
        if self.env is not self.core:
            space.types = self.core.observation_space.types

    def set_aside(self) -> bool:
        """End the episode, and say whether the simulator is worth keeping for another."""
        return True

    def set_state(self, state: Any) -> None:
        """Move everything to `state`, an observation of an instance with the same objects."""
        space = self.env.observation_space
        if self.env is not self.core:
            if not isinstance(state, np.ndarray) or state.shape != space.shape:
                raise UsageError(f"The state must be an array of shape {space.shape}.")
            state = space.devectorize(state.copy())
        own = self.core._get_state()  # Of the subclass that this environment reads.
        given = {obj.name: np.array(state[obj]) for obj in state} if _has_objects(state) else {}
        sizes = {obj.name: own[obj].shape for obj in own}
        if {name: values.shape for name, values in given.items()} != sizes:
            raise UsageError(
                f"The state must have this instance's objects: {', '.join(sizes)}. "
                "Reset with the state's object count first."
            )
        own.data = {obj: given[obj.name] for obj in own}
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Resetting dynamic2d")  # The task text says so.
            self.core._set_state(own)

    def render(self) -> NDArray[np.uint8]:
        raise NotImplementedError

    def close(self) -> None:
        self.core.close()


def _has_objects(state: Any) -> bool:
    return hasattr(state, "type_features")


class Planar(Simulator):
    """The two 2D families."""

    def render(self) -> NDArray[np.uint8]:
        from kinder.envs.utils import render_2dstate_on_ax

        for artist in (*self._axes.patches, *self._axes.lines):
            artist.remove()
        render_2dstate_on_ax(self.core.full_state, self._axes)
        self._axes.figure.canvas.draw()
        return np.array(self._axes.figure.canvas.buffer_rgba())[..., :3]

    @cached_property
    def _axes(self) -> Any:
        """Kept, because making a figure takes most of the time of KinDER's own pictures."""
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure

        world = self.core.config
        low = np.array([world.world_min_x, world.world_min_y])
        sides = np.array([world.world_max_x, world.world_max_y]) - low
        figure = Figure(tuple(sides), dpi=PICTURE_SIDE / sides.max())  # A unit is an inch.
        FigureCanvasAgg(figure)
        xs, ys = np.column_stack([low - MARGIN * sides, low + (1 + MARGIN) * sides])
        axes = figure.add_axes((0, 0, 1, 1), xlim=xs, ylim=ys)
        axes.set_axis_off()
        # The limits are fixed, so there is no need for add_patch to measure each shape for them.
        vars(axes)["add_patch"] = axes.add_artist
        return axes


class Bullet(Simulator):
    """The kinematic 3D family.

    KinDER's room around the robot would be most of a simulator's memory and of a picture's time.
    It is an obstacle in BaseMotion3D. Elsewhere it is scenery, and is left out.
    """

    EPISODES = 100
    """Bullet keeps the shapes of removed bodies, so a simulator is replaced after so many."""

    def __init__(self, name: str, count: int) -> None:
        self._drawn, self._episodes = False, 0
        super().__init__(name, count, realistic_bg=name == "BaseMotion3D")
        if name in CAMERA_DISTANCES:
            camera = WHOLE_FLOOR | {"camera_distance": CAMERA_DISTANCES[name]}
            self.core.config = copy(self.core.config)
            vars(self.core.config)["get_camera_kwargs"] = camera.copy

    def set_aside(self) -> bool:
        self._episodes += 1
        return self._episodes < self.EPISODES and not self._drawn

    def render(self) -> NDArray[np.uint8]:
        frame, self._drawn = np.array(self.core.render(), np.uint8), True
        frame[(frame == 255).all(axis=2)] = BACKDROP
        return frame

    def close(self) -> None:
        import pybullet

        pybullet.disconnect(self.core.physics_client_id)  # KinDER never does.


class Mujoco(Simulator):
    """The dynamic 3D family. Each reset compiles a new model."""

    def set_aside(self) -> bool:
        self.close()
        self.core._robot_env._renamed_names.clear()  # Each reset appends the same names again.
        return True

    def render(self) -> NDArray[np.uint8]:
        sim = self.core._robot_env.sim
        if not hasattr(sim, "_lit"):
            model, sim._lit = sim.model.mj_model, True
            for light in (model.light_diffuse, model.light_ambient, model.vis.headlight.diffuse):
                light *= EXPOSURE
            model.light_castshadow[:] = False  # Shadows would triple a picture's time.
            if self.name in FIELDS_OF_VIEW:
                model.camera(CAMERA).fovy[:] = FIELDS_OF_VIEW[self.name]
        try:
            return np.array(sim.render(PICTURE_SIDE, PICTURE_SIDE * 3 // 4, CAMERA))
        except Exception as error:  # PyOpenGL reports a missing library in many ways.
            raise TampkitError(
                f"MuJoCo cannot draw without OpenGL ({type(error).__name__}: {error}). "
                "Install it with `sudo apt-get install libosmesa6`, and leave MUJOCO_GL unset."
            ) from error


SIMULATORS: dict[str, type[Simulator]] = {
    "kinematic2d": Planar,
    "dynamic2d": Planar,
    "kinematic3d": Bullet,
    "dynamic3d": Mujoco,
}
