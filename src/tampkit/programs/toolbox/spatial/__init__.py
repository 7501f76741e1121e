"""Geometry in space: poses, serial chains, the Kinova arm and collision checks."""
