"""ClutteredStorage2D: a column of the shelf takes more blocks once its first is at the back."""

from collections.abc import Iterator
from itertools import count
from math import pi

from ...programs.kinematic2d.clutteredstorage2d import Shelf
from ...programs.toolbox.planar.carrying import contact
from ...programs.toolbox.planar.scene import read_rect
from ...programs.toolbox.planar.shapes import Pose, Rect
from ...programs.toolbox.program import Steps
from ..operators import Fact, Operator, hand_fact, putting, taking
from .skills import PlanarPlanner

GAPS = (0.001, 0.004)  # Metres left behind a block that is put in the shelf.
SHIFT = 0.01  # Metres that it may be from the middle of its column.
SLANT = 0.25  # The spread of a grasp's heading about square-on, radians.


class GeneratedApproach(PlanarPlanner):
    """The shelf is a row of columns, each one block wide."""

    env = "ClutteredStorage2D"
    size = (5.0, 3.0)
    movable = ("block",)
    retreat = 0.45

    def look(self) -> None:
        super().look()
        wall, inside = read_rect(self.state, "shelf"), read_rect(self.state, "shelf", "1")
        self.shelf = Shelf(wall, inside, list(self.rects.values()))

    def fixtures(self) -> list[Rect]:
        return self.shelf.sides

    def facts(self) -> Iterator[Fact]:
        yield hand_fact(self.held)
        for name, rect in self.rects.items():
            yield f"{'loose' if rect in self.shelf.loose else 'stored'} {name}"
        for index, (_, blocks, _) in enumerate(self.shelf.columns):
            is_open = not blocks or self.shelf.back - blocks[-1].y < self.shelf.thickness
            yield f"{'open' if is_open else 'shut'} {index}"
            yield f"holds {index} {len(blocks)}"

    def goal(self) -> list[Fact]:
        return [f"stored {name}" for name in self.rects]

    def operators(self) -> Iterator[Operator]:
        shelf = self.shelf
        loose = [name for name, rect in self.rects.items() if rect in shelf.loose]
        rows = int((shelf.back - shelf.mouth) / (shelf.thickness + GAPS[1]))
        for name in loose:
            yield taking(self.pick, name, needs=[f"loose {name}"])
        for index, column in enumerate(shelf.columns):
            is_open, shut = f"open {index}", f"shut {index}"
            for name in (name for name, rect in self.rects.items() if rect in column.blocks):
                yield taking(self.pick, name, needs=[shut])
                yield putting(self.push_back, name, index, adds=[is_open], deletes=[shut])
            for row in range(len(column.blocks), rows):
                before, after = f"holds {index} {row}", f"holds {index} {row + 1}"
                for name in loose:
                    yield putting(
                        self.store,
                        *(name, index, row),
                        needs=[is_open, before],
                        adds=[f"stored {name}", after],
                        deletes=[f"loose {name}", before],
                    )

    def pick(self, name: str) -> Steps:
        """Take a block anywhere along either of its long sides."""
        rect, rng = self.rects[name], self.rng
        headings = (
            rect.theta + rng.gauss(rng.choice((-1, 1)) * pi / 2, rng.choice((0.0, SLANT)))
            for _ in count()
        )
        reach = rect.half_width / 2
        hands = (contact(self.robot, rect, each, rng.uniform(-reach, reach)) for each in headings)
        yield from self.grasp(name, hands, self.any_arm)

    def push_back(self, name: str, column: int) -> Steps:
        """Move the held block to the back of its column."""
        yield from self.lay(name, self.shelf.columns[column].x, self.shelf.back)

    def store(self, name: str, column: int, row: int) -> Steps:
        """Put the held block in front of the `row` blocks that a column has."""
        x, blocks, _ = self.shelf.columns[column]
        yield from self.lay(name, x, blocks[-row].bounds()[1] if row else self.shelf.back)

    def lay(self, name: str, x: float, behind: float) -> Steps:
        """Lay the held block flat, near `x` and just in front of the line y = `behind`."""
        rect, uniform = self.rects[name], self.rng.uniform
        turn = round((rect.theta - self.config.theta + pi / 2) / pi) * pi
        poses = (
            Pose(x + uniform(-SHIFT, SHIFT), behind - uniform(*GAPS) - rect.half_height, turn)
            for _ in count()
        )
        yield from self.release(poses, self.any_arm)
