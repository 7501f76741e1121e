"""Searching for the moves that bring one block of a row onto a stretch of the table."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from .grips import STANDOFF, is_squat, to_grasp, to_push, to_topple
from .rows import FINGER_ROOM, HAND_ROOM, LEANS, Move, Row, Slab, climb
from .tabletop import Table

MARGIN = 0.008  # Metres by which the block must be inside the stretch.
PACE = 10.0  # Steps that each metre of the last push is guessed to add.
COSTS = {
    "push": 35,
    "carry": 65,
    "topple": 55,
    "shove": 65,
    "pry": 55,
    "shed": 80,
    "mount": 190,
}  # Steps.
STACKING = 40  # Steps added for the risk that a block falls off another.
CLIMBING = 50  # Steps added for the risk that a block drops as it climbs the side of another.
RETRY = 60  # Steps added for each time that a move has already failed.
INDIRECT = 5  # Steps added for handling another block: a long row is more likely to buckle.
SHORTAGE = 400.0  # The steps that it is guessed to take to free a metre of table.
GREED = 2.0  # The weight of that guess against the steps already planned.
PROMISE = 30  # Steps by which a push that sets up a mount goes ahead of others in the search.
THRIFT = 0.125  # The weight of its cost, in choosing a plan that falls short.
FAR = 1.0  # Metres behind the block, past which others are left alone.
DOUBT = 0.003  # Metres by which the model may misplace a block.
GRAIN = 0.12  # Metres. Rows that differ by less count as one.


class Node(NamedTuple):
    """A row that the search has reached, with its cost and the estimate of what is left."""

    before: Row
    row: Row
    moves: list[Move]
    cost: float
    left: float


class Delivery:
    """The task of standing the block `name` between `left` and `right`."""

    def __init__(self, table: Table, name: str, left: float, right: float) -> None:
        self.table, self.name = table, name
        self.middle, self.width = (left + right) / 2, right - left - 2 * MARGIN
        self.mouth = table.robot.palm_width - table.robot.finger_width - STANDOFF
        self.failures: Counter[Move] = Counter()
        """How often each `Move.opening` has gone wrong."""

    def search(self, start: Row, banned: Collection[Move], budget: int) -> list[Move]:
        """Moves that deliver the block or, after `budget` rows, those that get nearest to it.

        This is weighted A*. Whether the robot can begin a move is tested only when it is reached.
        """
        order, can_begin = count(), cache(self.can_begin)
        best: tuple[float, list[Move]] = self.estimate(start), []
        frontier = [(0.0, next(order), Node(start, start, [], 0.0, best[0]))]
        seen: set[object] = set()
        while frontier and len(seen) < budget:
            *_, (before, row, moves, cost, left) = heappop(frontier)
            last = moves[-1] if moves else None
            exact = left == 0 or (last and last.purpose in LEANS)
            key = exact, *((s.name, s.x // GRAIN, s.width, not s.rider) for s in row.slabs)
            if key in seen or (last and not can_begin(before, last.opening)):
                continue
            if left == 0:
                return moves
            seen.add(key)
            if row.find(self.name) in row.slabs:  # On top of another, it might be stranded.
                best = min(best, (left + THRIFT * cost, moves))
            for move, after in self.moves(row, last):
                if last or move.opening not in banned:
                    total, guess = cost + self.cost(row, move, after), self.estimate(after)
                    node = Node(row, after, [*moves, move], total, guess)
                    rank = total + GREED * guess - PROMISE * (move.purpose in LEANS)
                    heappush(frontier, (rank, next(order), node))
        return best[1]

    def follow(self, row: Row, moves: list[Move]) -> list[Row]:
        """The row after each of `moves`, as far as they are possible."""
        rows = []
        for move in moves:
            after = dict(self.moves(row)).get(move)
            if after is None or not self.can_begin(row, move):
                break
            rows.append(row := after)
        return rows

    def cost(self, row: Row, move: Move, after: Row) -> float:
        """The steps that a move takes, with allowances for its risks."""
        stacks = len(after.slabs) < len(row.slabs)
        risks = STACKING * stacks + RETRY * self.failures[move.opening]
        if move.skill == "mount" and climb(row.find(move.name), row.find(move.purpose)) > 0:
            risks += CLIMBING
        return COSTS[move.skill] + risks + INDIRECT * (move.name != self.name)

    def estimate(self, row: Row) -> float:
        """A guess at the steps still needed; zero if the block is delivered."""
        block = row.find(self.name)
        play = (self.width - block.width) / 2
        side = 1 if self.middle > block.x else -1
        distance = abs(self.middle - block.x) - max(play, 0.0)
        if block not in row.slabs:
            under = next(slab for slab in row.slabs if slab.rider is block)
            shortage = distance - row.room(under, side) - (under.width - block.width) / 2
            landing = COSTS["shed"] + COSTS["push"] + PACE * abs(distance)
            return landing + (COSTS["mount"] + SHORTAGE * shortage) * (shortage > 0)
        turn = COSTS["topple"] if play < 0 else 0.0
        if distance <= 0:
            return turn
        shortage = distance - row.room(block, side)
        if shortage <= 0:
            return turn + self.access(row, block, side) + COSTS["push"] + PACE * distance
        crowded = turn + self.access(row, block, side) + COSTS["push"] + PACE * row.length
        if block.width < self.mouth:
            reach = self.width / 2 + FINGER_ROOM
            gaps = (abs(slab.x - self.middle) - slab.width / 2 for slab in row.slabs)
            return crowded + COSTS["push"] * sum(gap < reach for gap in gaps)
        return crowded + COSTS["mount"] + SHORTAGE * shortage

    def access(self, row: Row, block: Slab, side: int) -> float:
        """A guess at the steps that it takes to get behind the block, to push it."""
        gap = row.gap(block, -side)
        if block.width < self.mouth or gap > HAND_ROOM:
            return 0.0
        steps = COSTS["pry"] if gap < FINGER_ROOM else 0.0
        if not is_squat(block.width, block.height):
            hemmed = row.gap(block, side) < block.height
            steps += 2 * COSTS["topple"] + hemmed * COSTS["push"]
        return steps

    def moves(self, row: Row, last: Move | None = None) -> Iterator[tuple[Move, Row]]:
        """The moves to consider after `last`, each with the row that it leads to."""
        block = row.find(self.name)
        play = (self.width - block.width) / 2
        behind = row.ahead(block, -1 if self.middle > block.x else 1)
        # A plan that puts the block up on another takes it down again before it does anything else.
        under = [slab for slab in row.slabs if slab.rider is block and last]
        for slab in under or row.slabs:
            if slab in behind[1:] and abs(slab.x - block.x) > FAR:
                continue
            just = last.skill if last and last.name == slab.name else ""
            for side in (-1, 1):
                if just != "push":
                    yield from row.pushes(slab, side, self.marks(row, slab, side))
                yield from row.rolls(slab, side)
            if slab.width < self.mouth and not slab.rider and just != "carry":
                shares = (0.0, -0.9, 0.9) if slab is block else ()
                yield from row.carries(slab, {str(s): self.middle + s * play for s in shares})

    def marks(self, row: Row, slab: Slab, side: int) -> dict[str, float]:
        """The distances of the pushes that deliver the block, or clear the stretch for it."""
        block = row.find(self.name)
        marks = {"clear": side * (self.middle - slab.edge(-side)) + self.width / 2 + FINGER_ROOM}
        if block in row.slabs and side * (block.x - slab.x) >= 0:
            play = max(self.width - block.width, 0.0) / 2
            room = row.room(block, side)
            least = side * (self.middle - block.x) - play
            if 0 < least < room:
                slack = row.room(slab, side) - room
                marks["deliver"] = slack + least + min(play, (room - least) / 2)
        return marks

    def can_begin(self, row: Row, move: Move) -> bool:
        """Whether the robot can get at the block."""
        rects = {n: r for slab in row.slabs for n, r in slab.rects(self.table.floor).items()}
        blocks = {n: rect.grown(0.0 if n == move.name else DOUBT) for n, rect in rects.items()}
        table = self.table._replace(blocks=blocks)
        if move.skill == "carry":
            return to_grasp(table, move.name) is not None
        grip = to_push if move.skill in ("push", "shed") else to_topple
        return grip(table, move.name, move.side) is not None
