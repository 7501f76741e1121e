"""Programs for the three environments on the scenes of PDDLStream."""
