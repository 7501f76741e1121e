"""Taking steps through the planner, and answering its refusals."""

import math
from collections import Counter
from typing import Any

from . import priors
from .priors import Seen

PATIENCE = 6
"""Refusals of one step, after which it is given up."""
MOST_NESTED = 4
"""How deep clearing the way to clear a way may go."""


class Stuck(Exception):
    """A step cannot be made to work."""


class Helper:
    """The robot, with the sense to get a refused step unstuck."""

    def __init__(self, robot: Any) -> None:
        self.robot = robot
        self._clearing: list[str] = []

    @property
    def seen(self) -> dict[str, Seen]:
        return self.robot.status()["seen"]

    def held(self) -> str | None:
        return next((name for name, seen in self.seen.items() if seen.get("held")), None)

    def sighting(self, name: str) -> Seen | None:
        """What is known of a thing, by any name that it goes by."""
        try:
            return self.robot.recall(name)
        except self.robot.Refused:
            return None

    def nearest(self, kinds: Any, to: str | None = None) -> list[str]:
        """The seen things of some `kinds`, by their distance from a thing or else the robot."""
        seen, origin = self.seen, self.sighting(to) if to else None

        def distance(name: str) -> float:
            if origin is None or origin.get("held"):
                return seen[name]["distance"]
            gap = math.dist(origin["position"][:2], seen[name]["position"][:2])
            return -1 if origin.get("on") == name else gap

        return sorted((name for name in seen if priors.kind(name) in kinds), key=distance)

    def attempt(self, step: str) -> bool:
        """Take a step that may well be refused, such as one more look."""
        try:
            return self._take([step])
        except self.robot.Refused:
            return False

    def do(self, verb: str, name: str, *then: str) -> None:
        """Take a step, whatever has to be looked at or cleared first. `then` must stay possible."""
        subject, failures = name.split(", ")[-1], Counter[str]()
        self._introduce(*name.split(", "))
        while failures.total() < PATIENCE:
            try:
                if self._take([f"{verb}({name})", *then]):
                    return
                remedy = self._look_again(subject, failures)
            except self.robot.Refused as refusal:
                if refusal.receipt is None:
                    raise Stuck(str(refusal)) from None
                remedy = self._remedy(refusal, subject, then, failures)
            failures[remedy] += 1
            if verb == "place" and self.held() is None:
                raise Stuck(f"The hand is empty, and place({name}) is not confirmed.")
        raise Stuck(f"Cannot {verb} the {name}.")

    def bring(self, thing: str, destination: str) -> None:
        """Pick and place. A grasp chosen before the destination was seen may have to be changed."""
        try:
            self._carry(thing, destination)
        except Stuck:
            self.free_the_hand()
            self._carry(thing, destination)

    def _carry(self, thing: str, destination: str) -> None:
        self._introduce(thing, destination)
        if self.held() != thing:
            self.free_the_hand()
            self.do("pick", thing, f"place({thing}, {destination})")
        self.do("place", f"{thing}, {destination}")

    def free_the_hand(self) -> None:
        if held := self.held():
            self.put_aside(held)

    def put_aside(self, thing: str) -> None:
        """Set a thing down on the nearest worktop that will take it."""
        for worktop in self.nearest(priors.WORKTOPS, to=thing):
            try:
                return self._carry(thing, worktop)
            except Stuck:
                if self.held() != thing:
                    raise
        raise Stuck(f"There is nowhere to put the {thing}.")

    def clear(self, blocker: str) -> None:
        """Get a thing out of the way: shut it, put it aside, or else push it."""
        self._clearing.append(blocker)
        try:
            self.free_the_hand()
            if not self.seen[blocker]["movable"]:
                self.do("close", blocker)
            elif min(self.seen[blocker]["size"][:2]) < priors.HAND_SPAN:
                self.put_aside(blocker)
            else:
                self.do("push", blocker)
        finally:
            self._clearing.pop()

    def _take(self, steps: list[str]) -> bool:
        """Follow the planner's completion of `steps` to the first of them. True if confirmed."""
        self.robot.plan(steps)
        while True:
            reply = self.robot.step()
            if reply["done"] == steps[0] or not reply["confirmed"]:
                return reply["confirmed"]

    def _introduce(self, *names: str) -> None:
        self.robot.problem(inventory={n: priors.roles(n, self.sighting(n)) for n in names})

    def _remedy(
        self, refusal: Any, subject: str, then: tuple[str, ...], failures: Counter[str]
    ) -> str:
        """Do something about a refusal, and say what."""
        seen, carried = self.seen, self.held()
        if refusal.constraint == "Placeable" and then:
            subject = then[0].rstrip(")").split(", ")[-1]
        blockers = [
            name
            for name in refusal.blockers
            if name in seen and name not in self._clearing and priors.yields(seen[name])
        ]
        has_looked = not refusal.unseen or failures["look"] >= 2
        if blockers and has_looked and len(self._clearing) < MOST_NESTED:
            blocker = blockers[0]
            self._introduce(blocker)
            self.robot.problem(
                facts={f"Blocks({blocker}, {subject})": refusal.receipt},
                hypotheses=[f"With the {blocker} out of the way, {refusal.action} will work."],
            )
            try:
                self.clear(blocker)
            except Stuck:
                pass
            self.robot.problem(forget=[f"Blocks({blocker}, {subject})"])
            if carried and self.held() != carried:
                self.free_the_hand()
                self.do("pick", carried, f"place({carried}, {subject})")
            return "clear"
        if refusal.unseen and "from afar" not in str(refusal):
            if self.attempt(f"look({subject})") or self.attempt("look(room)"):
                return "look"
        return self._look_again(subject, failures)

    def _look_again(self, subject: str, failures: Counter[str]) -> str:
        """Try the best place to handle a thing from, and new views of it, by turns."""
        if failures["again"] % 2 or not self.attempt(f"move({subject})"):
            self.attempt(f"look({subject})") or self.attempt("look(room)")
        return "again"
