"""Taking steps through the planner, and answering its refusals."""

import math
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from . import priors
from .priors import Seen

PATIENCE = 5
"""Fresh views to try for one step, and things to clear for it, before it is given up."""
MOST_NESTED = 3
"""How deep clearing the way to clear a way may go."""


class Stuck(Exception):
    """A step cannot be made to work."""


class Helper:
    """The robot, with the sense to get a refused step unstuck."""

    def __init__(self, robot: Any) -> None:
        self.robot = robot
        self._clearing: list[str] = []
        self._last = ""

    @property
    def seen(self) -> dict[str, Seen]:
        return self.robot.status()["seen"]

    def held(self) -> str | None:
        facts = self.robot.status()["facts"]
        return next((fact[8:-1] for fact in facts if fact.startswith("Holding(")), None)

    def sighting(self, name: str) -> Seen | None:
        """What is known of a thing, by any name that it goes by."""
        try:
            return self.robot.recall(name)
        except self.robot.Refused:
            return None

    def neighbours_of_glimpse(self, name: str) -> list[str]:
        """What may be hiding a thing of which only a little has shown."""
        return self._blockers(self.robot.recall, name)

    def walled_in_by(self) -> list[str]:
        """What stands in the way of exploring further."""
        return self._blockers(self.robot.next_view, "room")

    def nearest(self, kinds: Collection[str], to: str | None = None) -> list[str]:
        """The seen things of some `kinds`, by their distance from a thing or else the robot."""
        seen, origin = self.seen, self.sighting(to) if to else None

        def distance(name: str) -> float:
            if origin is None or origin.get("held"):
                return seen[name]["distance"]
            gap = math.dist(origin["position"][:2], seen[name]["position"][:2])
            return -1 if origin.get("on") == name else gap

        return sorted((name for name in seen if priors.kind(name) in kinds), key=distance)

    def bring(self, thing: str, destination: str) -> None:
        """Pick and place. A grasp chosen before the destination was seen may have to be changed."""
        try:
            self._carry(thing, destination)
        except Stuck:
            self.free_the_hand()
            self._carry(thing, destination)

    def free_the_hand(self) -> None:
        if held := self.held():
            self._put_aside(held)

    def open(self, store: str) -> None:
        if not self.seen[store].get("open"):
            self.free_the_hand()
            self.do("open", store)

    def clear(self, blocker: str) -> None:
        """Get a thing out of the way: shut it, put it aside, or else push it."""
        self._clearing.append(blocker)
        try:
            self.free_the_hand()
            seen = self.sighting(blocker)
            if seen and not seen["movable"]:
                self.do("close", blocker)
            elif seen and priors.can_be_held(seen):
                self._put_aside(blocker)
            else:
                self.do("push", blocker)
        finally:
            self._clearing.pop()

    def look(self, at: str) -> bool:
        """Get a new view, if there is one to be had."""
        return self._attempt(f"look({at})")

    def do(self, verb: str, thing: str, destination: str | None = None) -> None:
        """Take a step, whatever has to be looked at or cleared first.

        A pick is certified together with its place at `destination`.
        """
        placing = [f"place({thing}, {destination})"] if destination else []
        steps = placing if verb == "place" else [f"{verb}({thing})", *placing]
        self._introduce(thing, destination or thing)
        tries = Counter[str]()
        while max(tries.values(), default=0) < PATIENCE:
            subject = destination if verb == "place" and destination else thing
            try:
                if self._take(steps):
                    return
                self._look_again(subject, tries)
            except self.robot.Refused as refusal:
                if refusal.receipt is None:
                    raise Stuck(str(refusal)) from None
                if destination and refusal.constraint == "Placeable":
                    subject = destination
                self._remedy(refusal, subject, tries)
            if verb == "place" and self.held() != thing:
                self.do("pick", thing, destination)
        raise Stuck(f"Cannot {steps[0]}.")

    def _blockers(self, tool: Callable[[str], object], name: str) -> list[str]:
        try:
            tool(name)
        except self.robot.Refused as refusal:
            return list(refusal.blockers)
        return []

    def _carry(self, thing: str, destination: str) -> None:
        if self.held() != thing:
            self.free_the_hand()
            self.do("pick", thing, destination)
        self.do("place", thing, destination)

    def _put_aside(self, thing: str) -> None:
        """Set a thing down on the nearest worktop that will take it."""
        for worktop in self.nearest(priors.WORKTOPS, to=thing):
            try:
                return self._carry(thing, worktop)
            except Stuck:
                if self.held() != thing:
                    raise
        raise Stuck(f"There is nowhere to put the {thing}.")

    def _remedy(self, refusal: Any, subject: str, tries: Counter[str]) -> None:
        """Clear what a refusal blames, unless a better view of `subject` may be all it takes."""
        seen = self.seen
        blockers = [
            name
            for name in refusal.blockers
            if name in seen and priors.yields(seen[name]) and name not in self._clearing
        ]
        if refusal.constraint == "Reachable":
            # From a poor stance, the blame falls on whatever is near.
            if self._last != f"move({subject})" and not tries["again"]:
                return self._look_again(subject, tries)
            # A door that had to be opened is no blocker: shut, it would hide the thing again.
            blockers = [name for name in blockers if priors.kind(name) not in priors.DOORS]
        # No view from this side of a blocked doorway will find a way through it.
        sure = tries["view"] or not refusal.unseen or refusal.action.startswith("move(")
        if blockers and sure and len(self._clearing) < MOST_NESTED:
            self._clear_for(refusal, min(blockers, key=lambda name: tries[name]), subject, tries)
        elif refusal.unseen and "move to" not in str(refusal) and self.look(subject):
            tries["view"] += 1
        else:
            self._look_again(subject, tries)
        return None

    def _clear_for(self, refusal: Any, blocker: str, subject: str, tries: Counter[str]) -> None:
        tries.update(["clear", blocker])
        fact = f"Blocks({blocker}, {subject})"
        self._introduce(blocker)
        self.robot.problem(
            facts={fact: refusal.receipt},
            hypotheses=[f"With the {blocker} out of the way, {refusal.action} will work."],
        )
        with suppress(Stuck):
            self.clear(blocker)
        self.robot.problem(forget=[fact])

    def _look_again(self, subject: str, tries: Counter[str]) -> None:
        """Try the best place to handle a thing from, and new views of it, by turns."""
        steps = [f"move({subject})", f"look({subject})", "look(room)"]
        any(map(self._attempt, steps[tries["again"] % 2 :]))
        tries.update(["view", "again"])

    def _attempt(self, step: str) -> bool:
        try:
            return self._take([step])
        except self.robot.Refused:
            return False

    def _take(self, steps: list[str]) -> bool:
        """Follow the planner's completion of `steps` to the first of them. True if confirmed."""
        self.robot.plan(steps)
        while True:
            reply = self.robot.step()
            self._last = reply["done"]
            if reply["done"] == steps[0] or not reply["confirmed"]:
                return reply["confirmed"]

    def _introduce(self, *names: str) -> None:
        self.robot.problem(inventory={n: priors.roles(n, self.sighting(n)) for n in names})
