"""The three environments on the scenes of PDDLStream."""
