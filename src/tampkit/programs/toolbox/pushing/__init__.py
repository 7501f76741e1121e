"""Models of pushing things in the plane, and the two-fingered robot that does it."""
