"""Reading an instruction as a list of things to bring somewhere."""

import re
from typing import NamedTuple

_BRING = r"place|put|move|bring|take|carry|set|leave|store|return|fetch|get"
_DISCARD = r"throw|toss|discard|dispose of|bin"
_TO = r"onto|into|on top of|inside|on|in|to"
_FILLERS = r"\b(the|an?|that|this|my|our|please|used|dirty|old|empty|away|out|back|down|both)\b"
BIN = "trash bin"


class Errand(NamedTuple):
    thing: str
    destination: str
    origin: str = ""
    """Where the thing is said to be."""


def errands(instruction: str) -> list[Errand]:
    """Such as "Put the apple and the orange in the bowl, then throw away the sponge"."""
    text = re.sub(_FILLERS, " ", instruction.lower().replace("out of", "from"))
    found: list[Errand] = []
    waiting: list[Errand] = []
    verb = ""
    for part in re.split(r"[.,;!]|\b(?:and|then)\b", text):
        clause = " ".join(part.split())
        if said := re.match(rf"({_BRING}|{_DISCARD}|pick up|find)\b ?", clause):
            verb, clause = said[1], clause[said.end() :]
        if not clause:
            continue
        errand = _parsed(clause)
        destination = BIN if re.fullmatch(_DISCARD, verb) else errand.destination
        if errand.thing not in ("it", "them"):
            waiting.append(errand)
        if destination:
            found += [each._replace(destination=destination) for each in waiting]
            waiting = []
    return found


def _parsed(clause: str) -> Errand:
    """In "apple from fridge to plate on table", the table only says where the plate is."""
    thing, *rest = re.split(rf" (from|off|{_TO}) ", clause)
    places = list(zip(rest[::2], rest[1::2], strict=True))
    heading = [place for word, place in places if word.endswith("to")]
    resting = [place for word, place in places if re.fullmatch(_TO, word)]
    origin = next((place for word, place in places if word in ("from", "off")), "")
    return Errand(thing, next(iter(heading + resting), ""), origin)
