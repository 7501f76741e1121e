"""Robot task and motion planning with coding agents."""
