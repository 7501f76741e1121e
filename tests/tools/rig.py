"""Real tools in a real kitchen, with no planner between."""

import contextlib

import numpy as np

from tampkit.home.task import BUNDLED, load_task
from tampkit.home.world import Home
from tampkit.tools.protocol import ROOM, Unsatisfied
from tampkit.tools.toolkit import Toolkit


class Rig:
    def __init__(self, task, seed):
        self.home = Home(
            load_task(BUNDLED / f"{task}.toml" if isinstance(task, str) else task), seed
        )
        self.tools = Toolkit(self.home.robot, self.home.segmenter)
        self.scene = self.tools.scene

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.home.close()

    def follow(self, course):
        self.tools.absorb(course, self.home.robot.execute(course.motion))
        assert self.home.outcome in (None, "solved"), self.home.detail

    def look(self, name=ROOM):
        self.follow(self.tools.base_path(self.tools.next_view(name)))

    def go_to(self, name):
        for place in 2 * [ROOM, "counter", "dining table"]:
            if name not in self.tools.seen():
                with contextlib.suppress(Unsatisfied):
                    self.look(place)
        self.follow(self.tools.base_path(self.tools.stance(self.tools.recall(name))))
        return self.tools.segment(name)

    def carry_out(self, target):
        self.follow(self.tools.arm_path(self.tools.ik(target)))

    def centre(self, name):
        return np.array(self.home.instance.centre(self.home.physics.data, name))

    def travel(self, furniture):
        """How far the door or drawer of some furniture truly is from shut."""
        joint = self.home.instance.plan.furnishings[furniture].fixture.joint
        return float(self.home.physics.data.joint(joint).qpos[0])
