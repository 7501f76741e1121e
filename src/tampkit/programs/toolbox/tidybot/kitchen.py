"""The island of KinDER's kitchen, which is in the same place in every task that has it."""

from ..spatial.solids import Box

BACK, FRONT, HALF_LENGTH, TOP = 0.125, 0.875, 1.0, 0.46  # Its drawers slide out towards +x.
ISLAND = Box.between((BACK, -HALF_LENGTH, 0.0), (FRONT, HALF_LENGTH, TOP))
