"""Geometry in the plane, and the suction robot of the kinematic2d environments."""
