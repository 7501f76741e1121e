"""Drawing instances until one is what its task says."""

import numpy as np

from tampkit.errors import UsageError
from tampkit.home.instance import Instance
from tampkit.home.kitchen import Unfit
from tampkit.home.task import Task
from tampkit.robots.model import RobotModel

DRAWS = 20


def checked_instance(task: Task, robot: RobotModel, rng: np.random.Generator) -> Instance:
    for _ in range(DRAWS):
        try:
            return Instance.draw(task, robot, rng)
        except Unfit as error:
            fault = error
    raise UsageError(f"{task.name}: {fault}")
