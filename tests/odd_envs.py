"""Environments that misbehave, or that are unusual."""

import os
import signal
from pathlib import Path

import gymnasium
import numpy as np

from examples.waypoints import Waypoints


class CrashesWhileFlagged(Waypoints):
    """At count 2, crashes for as long as the file $CRASH_FLAG exists; once, if it says so."""

    def reset(self, *, seed=None, options=None):
        flag = Path(os.environ["CRASH_FLAG"])
        if options["object_count"] == 2 and flag.exists():
            if flag.read_text() == "once":
                flag.unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().reset(seed=seed, options=options)


class Fragile(Waypoints):
    def reset(self, *, seed=None, options=None):
        if options["object_count"] == 7:
            raise ValueError("a line of the simulator's secret source")
        if options["object_count"] == 8:
            os.kill(os.getpid(), signal.SIGKILL)
        return super().reset(seed=seed, options=options)


class TellsItsSeed(Waypoints):
    def reset(self, *, seed=None, options=None):
        return super().reset(seed=seed, options=options)[0], {"seed": seed}


class Unseeded(Waypoints):
    def reset(self, *, seed=None, options=None):
        return super().reset(options=options)


class AlwaysTheSame(Waypoints):
    def reset(self, *, seed=None, options=None):
        return super().reset(seed=0, options=options)


class Remembers(Waypoints):
    resets = 0

    def reset(self, *, seed=None, options=None):
        self.resets += 1
        return super().reset(seed=seed + self.resets, options=options)


class FallsOver(Waypoints):
    def step(self, action):
        return super().step(action)[0], -1.0, True, False, {"is_success": False}


class SaysOnlySuccess(Waypoints):
    """At count 2 it terminates at once, in failure."""

    def reset(self, *, seed=None, options=None):
        self.falls = options["object_count"] == 2
        return super().reset(seed=seed, options=options)

    def step(self, action):
        state, reward, done, truncated, _ = super().step(action)
        return state, reward, done or self.falls, truncated, {"success": True} if done else {}


class OldGym(Waypoints):
    def step(self, action):
        return super().step(action)[:4]


def unregistered():
    return gymnasium.wrappers.TimeLimit(mountain_car().unwrapped, 3000)


def cut_short():
    return gymnasium.wrappers.TimeLimit(Waypoints(), 5)


class Misspelt(Waypoints):
    metadata = {"tampkit": {"horizen": 5}}  # noqa: RUF012


class DrawsOnRequest(Waypoints):
    def __init__(self):
        super().__init__()
        self.render_mode = None

    def render(self):
        return super().render() if self.render_mode == "rgb_array" else None


class DoesNotDraw(Waypoints):
    render = gymnasium.Env.render


class Leaks(Waypoints):
    def reset(self, *, seed=None, options=None):
        self.kept = [*getattr(self, "kept", []), np.ones(400 * 2**20, np.uint8)]
        assert len(self.kept) <= 3, "this worker should have been replaced"
        return super().reset(seed=seed, options=options)


def discrete():
    return gymnasium.make("CartPole-v1")


def mountain_car():
    return gymnasium.make("MountainCarContinuous-v0", max_episode_steps=300)
