"""Programs for the kinematic2d environments."""
