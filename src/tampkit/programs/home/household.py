"""Carries out an instruction in a home that it has never seen.

For each thing to bring somewhere, it tests guesses about where the thing and its destination are
until it has seen each, opens the destination if it is shut, and has the planner pick and place.
If need be, it carries the thing as it searches. A refusal says what to look at, or what to clear
away first.
"""

from typing import Any

from . import priors
from .helper import Helper, Stuck
from .instruction import errands
from .searching import find


def act(robot: Any) -> None:
    helper, todo = Helper(robot), errands(robot.instruction)
    if not todo:
        robot.give_up("I only understand instructions to bring things somewhere.")
    try:
        for thing, destination, origin in todo:
            robot.problem(
                goal=[f"On({thing}, {destination})"],
                inventory={name: priors.roles(name, None) for name in (thing, destination)},
            )
            helper.sighting(destination)  # from now on, it is looked for too
            find(helper, thing, origin)
            for store in priors.opened_for(destination):
                find(helper, store)
                helper.open(store)
                helper.look(destination)
            if helper.sighting(destination) is None:
                helper.do("pick", thing, destination)
                find(helper, destination)
            helper.bring(thing, destination)
    except Stuck as stuck:
        robot.give_up(str(stuck))
