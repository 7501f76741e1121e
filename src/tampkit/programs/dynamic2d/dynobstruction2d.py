"""DynObstruction2D: search a model of the row of blocks for moves that deliver the target.

Most blocks are too wide to grasp, so the target is mostly pushed. If those ahead of it would jam
against the wall, the plan carries off the narrow ones, topples those that are narrower on their
side, and rolls any other on top of its neighbour. Or it rolls the target itself over the top.
"""

from math import copysign, sqrt

from ..toolbox.program import Attempt, Steps, names
from ..toolbox.pushing.blocks import LOOSE, edge, upright, width
from ..toolbox.pushing.delivery import Delivery
from ..toolbox.pushing.handling import Handler
from ..toolbox.pushing.rows import HAND_ROOM, Move, Row, Slab

BLOCK = "target_block"
FLAT = 0.08  # Radians by which a block may be tilted, and still count as standing.
FALLING = 0.8  # Radians of tilt at which a block that is pushed off another is left to fall.
BUDGET = 400  # Rows that a search may expand; fewer after each one that finds nothing.
LEAST = 15  # Rows that it may always expand.


class GeneratedApproach(Handler):
    """Plan on the model, make one move, and look again."""

    size = (1 + sqrt(5), 2.0)
    floor = 0.1

    def begin(self) -> None:
        super().begin()
        self.names = [BLOCK, *names(self.state, "obstruction")]
        self.surface = surface = self.rect("target_surface")
        self.delivery = Delivery(self.table, BLOCK, edge(surface, -1), edge(surface, 1))
        self.moves: list[Move] = []
        self.failed: set[Move] = set()
        self.searches = 1

    def plan(self) -> Steps:
        """Make the next move, or first lay flat a block that the model cannot describe."""
        yield from self.stretch()
        yield from self.settle()
        row = self.row()
        for slab in row.slabs:
            tilted = abs(upright(self.rect(slab.name)).theta) > FLAT
            if tilted and (yield from self.lay_flat(row, slab)):
                return
        rows = self.delivery.follow(row, self.moves)
        if not rows or len(rows) < len(self.moves):
            self.moves = self.delivery.search(row, self.failed, max(BUDGET // self.searches, LEAST))
            if not self.moves:
                self.searches += 1
                self.moves = self.any_move(row)
            rows = self.delivery.follow(row, self.moves[:1])
        if not rows:
            return
        move = self.moves.pop(0)
        made = yield from self.make(move, rows[0])
        yield from self.settle()
        if made and self.distance(rows[0]) < self.distance(row):
            self.failed.clear()
        else:
            self.failed.add(move.opening)
            self.delivery.failures[move.opening] += 1
            self.moves.clear()

    def row(self) -> Row:
        """The blocks as the model sees them."""
        slabs: dict[str, Slab] = {}
        for name, rect in sorted(self.table.blocks.items(), key=lambda item: item[1].bounds()[1]):
            _, bottom, _, top = rect.bounds()
            slab = Slab(name, rect.x, width(rect), top - bottom)
            if bottom < self.floor + 2 * LOOSE:
                slabs[name] = slab
            elif slabs:
                under = min(slabs.values(), key=lambda other: abs(other.x - slab.x))
                slabs[under.name] = under._replace(rider=under.rider or slab)
        return Row((), self.size[0]).changed(*slabs.values())

    def distance(self, row: Row) -> float:
        """Metres, in all, between the blocks and where `row` has them."""
        return sum(abs(self.pose(name).x - x) for name, x in row.places().items())

    def make(self, move: Move, after: Row) -> Attempt:
        """Carry out a move, which should lead to the row `after`."""
        skill, name, side, purpose = move
        x = after.find(name).x
        match skill:
            case "carry":
                under = (slab for slab in after.slabs if slab.rider and slab.rider.name == name)
                return (yield from self.carry(name, (x, self.floor + sum(s.height for s in under))))
            case "topple":
                return (yield from self.topple(name, side))
            case "shed":
                return (yield from self.push(name, side, x, tilt=FALLING))
            case "shove":
                return (yield from self.shove(name, side))
            case "pry":
                return (yield from self.pry(name, side))
            case "mount":
                if not (yield from self.topple(name, side)):
                    return False
                yield from self.settle()
                return (yield from self.lift(name, side, purpose))
        return (yield from self.push(name, side, x))

    def lay_flat(self, row: Row, slab: Slab) -> Attempt:
        """Push away what a block leans on, or else push the block's foot back under it."""
        foot, _ = min(self.rect(slab.name).corners(), key=lambda corner: corner[1])
        side = int(copysign(1, slab.x - foot))
        pushes = [(other, side) for other in row.ahead(slab, side)[:1]]
        pushes += [(slab, side), (slab, -side)]
        for pushed, way in self.rng.sample(pushes, len(pushes)):
            start, distance = self.config, min(row.room(pushed, way) + LOOSE, HAND_ROOM / 2)
            yield from self.push(pushed.name, way, pushed.x + way * distance)
            if self.config != start:
                return True
        return False

    def any_move(self, row: Row) -> list[Move]:
        """A possible move at random, for when the search finds none that helps."""
        moves = [move for move, _ in self.delivery.moves(row) if move.purpose != "wall"]
        moves = [move for move in moves if self.delivery.can_begin(row, move)]
        return self.rng.sample(moves, min(len(moves), 1))
