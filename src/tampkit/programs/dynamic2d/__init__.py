"""Programs for the dynamic 2D environments."""
