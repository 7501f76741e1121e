"""The search-then-sample baseline. Like the bundled programs, it is exported and then run.

The model of an environment is `FAMILY/NAME.py`, with the name in lower case. What it imports
relatively is exported with it. Of the rest of tampkit, its sandbox has `tampkit.envs`.
"""
