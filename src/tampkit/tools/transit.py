"""The whole course of an action: stepping up and reaching out, and coming back."""

from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np

from tampkit.robots.protocol import Array
from tampkit.tools.blame import Blame
from tampkit.tools.body import Body
from tampkit.tools.courses import Course, Leg, Rules, certify
from tampkit.tools.reaching import Reach, Solution
from tampkit.tools.scene import Scene
from tampkit.tools.shapes import rigid, turn
from tampkit.tools.sweeping import LOAD

_STEP_BACK = 0.25
_ROUNDS = 150
_BRANCH = 0.5
"""The longest branch of a random tree, in seconds at full speed."""


def arm_path(scene: Scene, reach: Reach) -> Course:
    blame = Blame(scene, *reach.target.names)
    for search, solution in product((False, True), reach.solutions):
        legs = _legs(scene, solution, blame, search)
        if legs:
            course = certify(scene, legs, solution.maneuver.facts, solution.maneuver.effect)
            if isinstance(course, Course):
                return course
            blame.clears(course)
    raise blame.refusal(f"No path lets the arm {reach.target.purpose} and come back.")


def _legs(scene: Scene, solution: Solution, blame: Blame, search: bool) -> list[Leg] | None:
    body, maneuver, before = scene.body, solution.maneuver, Rules(scene.balls)
    here = np.r_[scene.posture[:-1], solution.start[-1]] if not scene.held else scene.posture
    out = _connect(scene, before, here, solution.start, blame, search)
    if not out:
        return None
    end, holding = solution.legs[-1].path[-1], solution.legs[-1].squeeze
    rests = _carrying(body, end, maneuver.after) if holding else [np.r_[body.travel[:-1], end[-1]]]
    stepped_back = end[:3] - _STEP_BACK * turn(end[2])[:, 0]
    bases = [here[:3], stepped_back, end[:3]]
    if any(stroke.follow for stroke in maneuver.strokes):
        del bases[0]  # It may be on the other side of a door by now.
    for rest, base in product(rests, bases):
        rest = body.looking(np.r_[base, rest[3:]], maneuver.look_at)
        if blame.clears(maneuver.after.check(scene, rest)):
            back = _connect(scene, maneuver.after, rest, end, blame, search)
            if not back:
                return None
            return [
                *(Leg([posture], before, scene.held is not None) for posture in out[1:]),
                *solution.legs,
                *(Leg([posture], maneuver.after, holding) for posture in back[-2::-1]),
            ]
    return None


def _carrying(body: Body, posture: Array, rules: Rules) -> list[Array]:
    """Postures that hold a load upright and close to the body, the most compact first."""
    tool, home = body.tool(posture), body.tool(body.travel)[:3, 3]
    load = rules.balls.part == LOAD
    hangs = tool[2, 3] - body.centres(posture, rules.balls)[load, 2].min(initial=tool[2, 3])
    level = turn(-np.arctan2(-tool[0, 1], tool[1, 1])) @ tool[:3, :3]
    inward, found = -np.sign(home[1]), []
    for ahead, across, rise, yaw in product((0, 0.06), (0, 0.1), (0, -0.1), (0.0, 0.6, 1.2)):
        position = home + np.array([ahead, inward * across, rise + min(hangs, 0.1) - 0.05])
        seed = np.r_[body.travel[:-1], posture[-1]]
        rest = body.reach(rigid(turn(inward * yaw) @ level, position), seed, lean=False)
        if rest is not None:
            change = np.abs(rest - posture)[body.model.arm].max()
            found.append((body.radius(rest, rules.balls) + 0.02 * change - 0.1 * rise, rest))
    return [rest for _, rest in sorted(found, key=lambda entry: entry[0])]


def _connect(
    scene: Scene, rules: Rules, rest: Array, work: Array, blame: Blame, search: bool
) -> list[Array] | None:
    """The corners of a free path between a posture at rest and one at work."""
    if search:
        return _grow_trees(scene, rules, rest, work)
    for path in _plain_paths(scene.body, rest, work):
        if blame.clears(rules.check(scene, path[::-1])):
            return path
    return None


def _plain_paths(body: Body, rest: Array, work: Array) -> Iterator[list[Array]]:
    """All at once; reaching out before stepping up, or after; or coming down from above."""
    yield [rest, work]
    yield [rest, np.r_[rest[:2], work[2:]], work]
    yield [rest, np.r_[work[:3], rest[3:]], work]
    tool = body.tool(work)
    for rise in (0.1, 0.2):
        raised = body.reach(rigid(tool[:3, :3], tool[:3, 3] + [0, 0, rise]), work)
        if raised is not None:
            yield [rest, raised, work]
            yield [rest, np.r_[rest[:2], raised[2:]], raised, work]


def _grow_trees(scene: Scene, rules: Rules, start: Array, goal: Array) -> list[Array] | None:
    """RRT-Connect (Kuffner and LaValle, 2000), with samples near the line between the ends."""
    body, rng = scene.body, np.random.default_rng(0)
    spread = np.r_[0.12, 0.12, 0.2, 0.5 * body.ease[3:]]
    trees = [([start], [-1]), ([goal], [-1])]

    def extend(tree: tuple[list[Array], list[int]], towards: Array, limit: float) -> bool:
        nodes, parents = tree
        times = np.linalg.norm((np.array(nodes) - towards) / body.speed, axis=1)
        nearest = int(np.argmin(times))
        node = nodes[nearest] + (towards - nodes[nearest]) * min(1, limit / (times[nearest] + 1e-9))
        if rules.check(scene, node) or rules.check(scene, [nodes[nearest], node]):
            return False
        nodes.append(node)
        parents.append(nearest)
        return True

    for attempt in range(_ROUNDS):
        sample = start + rng.random(len(start)) * (goal - start) + rng.normal(0, spread)
        sample = np.clip(sample, body.skeleton.lower, body.skeleton.upper)
        growing, other = trees[attempt % 2], trees[1 - attempt % 2]
        if extend(growing, sample, _BRANCH) and extend(other, growing[0][-1], np.inf):
            first, second = (_branch(*tree) for tree in trees)
            return _shortened(scene, rules, first[::-1] + second[1:])
    return None


def _branch(nodes: list[Array], parents: list[int]) -> list[Array]:
    """From a tree's newest node to its root."""
    trail = [len(nodes) - 1]
    while parents[trail[-1]] >= 0:
        trail.append(parents[trail[-1]])
    return [nodes[index] for index in trail]


def _shortened(scene: Scene, rules: Rules, path: list[Array]) -> list[Array]:
    kept = path[:1]
    for corner, following in pairwise(path[1:]):
        if rules.check(scene, [kept[-1], following]):
            kept.append(corner)
    return [*kept, path[-1]]
