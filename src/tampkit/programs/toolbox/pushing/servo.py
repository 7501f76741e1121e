"""How the robots of the dynamic 2D environments follow an action."""

OVERSHOOT = 1.25
"""Within a step, the controller swings this many times as far as it was asked, then settles on the
target. Whatever it pushes is left at the far end of that swing."""
