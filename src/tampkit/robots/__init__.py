"""Robots: what tools know of one, and how it is sensed and moved."""
