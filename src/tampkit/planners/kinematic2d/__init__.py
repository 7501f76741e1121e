"""Models for the suction robot in the plane."""
