"""Scoring a frozen program on held-out instances."""
