"""Where a thing that has not been seen may be, from the likeliest and cheapest guess down."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from . import priors
from .helper import Helper, Stuck

HIDING_LITRES = 0.15
"""Unseen space that a small thing could be in."""
MOST_LOOKS = 3
MOST_VIEWS = 20


class Guess(NamedTuple):
    words: str
    test: Callable[[], object]
    tries: int = 1
    opens_up: bool = False
    """Whether testing it makes the other guesses worth testing again."""


def find(helper: Helper, thing: str, origin: str = "") -> None:
    """Test the best guess, and rank them afresh, until the thing has been seen."""
    tried: dict[str, int] = {}
    while helper.sighting(thing) is None:
        ranked = [g for g in _guesses(helper, thing, origin) if tried.get(g.words, 0) < g.tries]
        if not ranked:
            raise Stuck(f"The {thing} is nowhere that I can think of.")
        helper.robot.problem(hypotheses=[guess.words for guess in ranked[:5]])
        best = ranked[0]
        try:
            learnt = best.test() is not False
        except Stuck:
            learnt = False
        if learnt and best.opens_up:
            tried = {words: n for words, n in tried.items() if words == best.words}
        tried[best.words] = tried.get(best.words, 0) + (1 if learnt else best.tries)


def _guesses(helper: Helper, thing: str, origin: str) -> Iterator[Guess]:
    def look(at: str) -> Callable[[], bool]:
        return partial(helper.look, at)

    seen = helper.seen
    worktops = helper.nearest(priors.WORKTOPS)
    if thing in helper.robot.status()["glimpsed"]:
        yield Guess(f"That was a glimpse of the {thing}.", look(thing))
        for screen in helper.neighbours_of_glimpse(thing):
            yield Guess(f"The {screen} hides the {thing}.", partial(_uncover, helper, screen))
    yield Guess(f"The {thing} is in plain view.", look("room"))
    yield from _shut_away(helper, thing, helper.nearest(priors.opened_for(origin)))
    for worktop in worktops:
        yield Guess(f"The {thing} is on the {worktop}.", look(worktop))
    if helper.nearest(["doorway"]):
        yield Guess(f"The {thing} is in another room.", look("room"), MOST_VIEWS)
        for blocker in helper.walled_in_by():
            words = f"The {thing} is in a room behind the {blocker}."
            yield Guess(words, partial(helper.clear, blocker), MOST_LOOKS, opens_up=True)
    screens = [
        name
        for name, each in seen.items()
        if each["movable"]
        and "on" in each
        and priors.HIDING_HEIGHT < each["size"][2] < priors.FURNITURE_HEIGHT
        and each.get("unseen_litres", 0) > HIDING_LITRES
    ]
    screens.sort(key=lambda name: -seen[name]["unseen_litres"])
    for screen in screens:
        yield Guess(f"The {thing} can be seen behind the {screen}.", look(screen))
        yield Guess(f"The {screen} hides the {thing}.", partial(_uncover, helper, screen))
    yield Guess(f"The {thing} is in a part of the home not yet seen.", look("room"), MOST_VIEWS)
    for worktop in worktops:
        yield Guess(f"The {thing} is at the other end of the {worktop}.", look(worktop))
    cold = thing in priors.KEPT_COLD
    stores = helper.nearest((*priors.DOORS, "drawer"))
    stores.sort(key=lambda name: ("refrigerator" in name) != cold)
    yield from _shut_away(helper, thing, stores)
    for worktop in worktops:
        yield Guess(f"The {thing} is in a corner of the {worktop}.", look(worktop), MOST_LOOKS)


def _uncover(helper: Helper, screen: str) -> None:
    helper.clear(screen)
    helper.look(screen)


def _shut_away(helper: Helper, thing: str, stores: list[str]) -> Iterator[Guess]:
    for store in stores:
        yield Guess(f"The {thing} is in the {store}.", partial(helper.open, store))
        if helper.seen[store].get("open"):
            inside = priors.DOORS.get(priors.kind(store), store)
            words = f"The {thing} is deep in the {inside}."
            yield Guess(words, partial(helper.look, inside), MOST_LOOKS)
