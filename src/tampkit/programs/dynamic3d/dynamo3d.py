"""Dynamo3D: drive straight to the nearest point of the region, pushing chairs out of the way."""

from ..toolbox.program import Steps
from ..toolbox.tidybot.motion import MotionProgram

# The region is not observed: (least, greatest) in x and in y, from the task's text.
WITH_ONE_CHAIR = ((0.75, 1.25), (-0.25, 0.25))
WITH_SEVERAL = ((3.4, 4.25), (3.4, 4.25))
INSET = 0.01


class GeneratedApproach(MotionProgram):
    """Get the base into a region of the floor that chairs stand around and on."""

    def plan(self) -> Steps:
        """Each axis of the base goes at its own top speed, and the arm stays folded."""
        region = WITH_ONE_CHAIR if len(self.bodies()) == 1 else WITH_SEVERAL
        nearest = [
            min(max(here, low + INSET), high - INSET)
            for here, (low, high) in zip(self.config, region, strict=False)
        ]
        goal = (*nearest, *self.config[2:])
        while True:
            yield self.toward(goal)
