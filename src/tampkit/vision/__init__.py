"""Learned perception, from the colour picture alone. It needs the `vision` extra."""
