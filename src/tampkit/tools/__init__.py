"""Perception and motion tools. They see sensors only, and never move the robot."""
