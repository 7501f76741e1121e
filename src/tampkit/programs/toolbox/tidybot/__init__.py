"""The TidyBot in MuJoCo: its kinematics, servos, routes and grasps. Start at `grasping`."""
