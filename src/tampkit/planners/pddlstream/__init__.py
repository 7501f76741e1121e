"""Models for PDDLStream's three scenes."""
