"""All that runs inside the sandbox. Standard library and NumPy only."""
