"""Bundled programs. Standard library, NumPy and SciPy only, and relative imports only."""
