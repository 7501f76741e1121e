"""A coding agent writes a program against a simulator that it cannot see."""
