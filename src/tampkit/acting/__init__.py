"""A live agent runs the robot through the certifying planner."""
