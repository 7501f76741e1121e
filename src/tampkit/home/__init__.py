"""Simulated homes: tasks, the world that a seed builds, its sensors and its referee."""
