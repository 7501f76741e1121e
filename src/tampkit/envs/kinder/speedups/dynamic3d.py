"""Speed-ups of the dynamic 3D environments, which run on MuJoCo."""

import gc
from types import SimpleNamespace
from typing import Any

import numpy as np

from tampkit.envs.kinder.speedups import states
from tampkit.envs.kinder.speedups.drawers import Drawers
from tampkit.envs.kinder.speedups.patching import assign, deferred, overlay, without_drawing

with without_drawing(), deferred("cv2"):
    import mujoco
    from kinder.envs.dynamic3d import envs, mujoco_utils  # noqa: F401

_STATE = mujoco.mjtState.mjSTATE_INTEGRATION
_DIVERGED = [int(getattr(mujoco.mjtWarning, f"mjWARN_BAD{of}")) for of in ("QPOS", "QVEL", "QACC")]

_stock_step = mujoco_utils.MujocoEnv.step
_stock_sim = mujoco_utils.MjSim.__init__
_StockContext = mujoco_utils.MjRenderContextOffscreen


class _ContextOnDemand:
    """Makes the GL context for the first picture.

    The stock context runs a forward pass when it is made, which the reset after it erases. This
    one is made mid-episode, and so must not run one.
    """

    def __init__(self, sim: Any, **options: Any) -> None:
        self._sim: Any = SimpleNamespace(model=sim.model, data=sim.data, forward=lambda: None)
        self._options = options
        self._context: Any = None

    def __getattr__(self, name: str) -> Any:
        if self._context is None:
            self._context = _StockContext(self._sim, **self._options)
        self._context.gl_ctx.make_current()
        return getattr(self._context, name)


def _sim_without_diagnostics(sim: Any, *args: Any, **kwargs: Any) -> None:
    """The profiler's clock and the record of visited bounding volumes feed only the viewer."""
    _stock_sim(sim, *args, **kwargs)
    sim.model.mj_model.vis.global_.bvactive = 0
    mujoco.set_mjcb_time(None)


def _step(env: Any, action: Any) -> Any:
    """A held control is written once, and MuJoCo loops over the ticks itself.

    The step is undone and taken by the stock loop if a drawer starts to move, or if the physics
    diverges: MuJoCo then clears the control, and the stock loop writes it back.
    """
    if action.ndim != 1:
        return _stock_step(env, action)
    sim = env.sim
    model, data = sim.model.mj_model, sim.data.mj_data
    if not hasattr(sim, "_drawers"):
        sim._drawers = Drawers(model)
    before = np.empty(mujoco.mj_stateSize(model, _STATE))
    mujoco.mj_getState(model, data, before, _STATE)
    env._update_ctrl(action)
    ticks = int(1.0 / env.control_frequency / mujoco_utils.SIMULATION_TIMESTEP)
    if not sim._drawers.advance(model, data, ticks) or data.warning.number[_DIVERGED].any():
        mujoco.mj_setState(model, data, before, _STATE)
        result = _stock_step(env, action)
        data.warning.number[_DIVERGED] = 0
        return result
    env.timestep += 1
    observation = env.get_obs()
    return observation, env.reward(observation), env.timestep >= env.horizon, False, {}


def _skip_full_collection() -> None:
    """A closed simulation is in no reference cycle, so it is freed without the collector."""
    assign(mujoco_utils, gc=overlay(gc, collect=lambda: 0))


def install() -> None:
    """Patch the family."""
    states.install()
    _skip_full_collection()
    assign(mujoco_utils, MjRenderContextOffscreen=_ContextOnDemand)
    assign(mujoco_utils.MjSim, __init__=_sim_without_diagnostics)
    assign(mujoco_utils.MujocoEnv, step=_step)
