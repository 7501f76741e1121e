"""The routes of Code as Policies: tools and motions, with no planner between them."""

from tampkit.belief import atoms
from tampkit.belief.problem import Text
from tampkit.control.routes import Reply, Routes


class DirectRoutes(Routes):
    def move(self, path: Text) -> Reply:
        """Carry out a result of `base_path` or `arm_path`. Returns things `newly_seen` or
        `glimpsed`, `seconds_left` and any `outcome` of the episode."""
        return {"moved": self._controller.move(path), **self._news()}

    def holds(self, fact: Text) -> Reply:
        """The sensors' `answer` on Holding(x), On(x, s), In(x, r), Open(f) or Closed(f): true,
        false, or null if they cannot tell."""
        return {"answer": self._controller.sense(atoms.fact(fact))}
