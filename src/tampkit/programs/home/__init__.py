"""One belief-space program for every task in the home."""
