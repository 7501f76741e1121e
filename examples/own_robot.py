"""Drive a robot through the certifying planner. A simulated G1 stands in for your hardware.

python examples/own_robot.py
"""

import tampkit
from tampkit.home.task import BUNDLED, load_task
from tampkit.home.world import Home
from tampkit.programs.home.household import act

task = load_task(BUNDLED / "T1.toml")
home = Home(task, seed=0, robot="g1")

# Put your own `Robot` and `Segmenter` here.
robot = tampkit.connect(home.robot, home.segmenter, task.instruction)

act(robot)
print(robot.status()["facts"])
