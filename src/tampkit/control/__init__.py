"""One episode in the home: the routes, and the loop that certifies, grants and executes."""
