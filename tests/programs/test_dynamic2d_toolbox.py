"""The models of pushing that the dynamic2d programs plan with."""

from math import cos, dist, inf, pi, sin
from random import Random

import pytest

from tampkit.programs.toolbox.planar.overhead import Box
from tampkit.programs.toolbox.planar.shapes import Pose, Rect
from tampkit.programs.toolbox.pushing.blocks import pivot, rear_at, rolled, upright
from tampkit.programs.toolbox.pushing.delivery import Delivery
from tampkit.programs.toolbox.pushing.gripper import Robot
from tampkit.programs.toolbox.pushing.grips import to_grasp, to_push
from tampkit.programs.toolbox.pushing.raking import Rake
from tampkit.programs.toolbox.pushing.rows import Row, Slab, can_mount
from tampkit.programs.toolbox.pushing.shunting import GRAZE, Layout, Yard
from tampkit.programs.toolbox.pushing.slider import Face, Twist, centroid, way_round
from tampkit.programs.toolbox.pushing.tabletop import Table

ROOM = Box(0.0, 0.0, 4.0, 2.0)
TABLE = Table(Robot(0.24, 0.48, 0.06, 0.32, 0.2, 0.06), (3.0, 2.0), 0.1, {})


def random_rect(rng, x, y):
    return Rect(x, y, rng.uniform(-pi, pi), rng.uniform(0.1, 0.3), rng.uniform(0.1, 0.3))


def test_the_twist_between_two_poses_leads_from_one_to_the_other():
    rng = Random(0)
    for _ in range(100):
        start, end = (Pose(*(rng.uniform(-3, 3) for _ in range(3))) for _ in range(2))
        assert start.compose(Twist.between(start, end).pose(1.0)) == pytest.approx(end)


def test_a_contact_lies_on_the_line_of_force_and_within_friction():
    face = Face(-0.5, 0.0, 1.0, 0.0, 0.4)
    twist = Twist(1.0, 0.3, -0.5)
    x, y = face.point(face.contact(twist, 0.2, 1.0))
    assert (x * twist.y - y * twist.x) / 0.2 == pytest.approx(twist.theta)
    assert face.contact(twist, 0.2, 0.25) is None
    assert face.contact(Twist(-1.0, 0.0, 0.0), 0.2, 1.0) is None
    assert face.contact(Twist(1.0, 0.0, 3.0), 0.2, 1.0) is None


def test_two_halves_have_the_centroid_of_the_whole():
    assert centroid([Box(0, 0, 1, 2), Box(1, 0, 4, 2)]) == pytest.approx((2, 1, 20 / 12))


def test_the_way_round_a_box_takes_its_nearer_corners_or_does_not_exist():
    box, corners = Box(-1, -1, 1, 2), [(x, y) for x in (-1, 1) for y in (-1, 2)]
    length, stops = way_round([box], corners, (-2, 0), (2, 0))
    assert stops == [(-1, -1), (1, -1), (2, 0)]
    assert length == pytest.approx(2 + 2 * 2**0.5)
    assert way_round([box], [], (-2, 0), (2, 0)) == (inf, [])


def test_a_tool_starts_to_move_a_block_just_when_it_meets_it():
    rng, met = Random(1), 0
    for _ in range(200):
        tool, block = random_rect(rng, 0, 0), random_rect(rng, 2.0, 1.0)
        angle = rng.uniform(-0.6, 0.6)
        way = cos(angle), sin(angle)
        (gap,) = Yard([ROOM], [tool], [block]).stroke(Layout((1, 1), ((2, 1),)), way).gaps

        def meets(length, tool=tool, block=block, way=way):
            there = Pose(1 + length * way[0], 1 + length * way[1], tool.theta)
            return tool.at(there).overlaps(block, -GRAZE)

        if gap < inf:
            met += 1
            assert meets(gap + 1e-6)
            assert not meets(gap - 1e-6)
        else:
            assert not any(meets(length / 50) for length in range(100))
    assert 50 < met < 200


def test_a_row_of_blocks_closes_up_and_stops_at_the_wall():
    blocks = [Rect(x, y, 0.0, 0.25, 0.25) for x, y in ((2, 1), (3, 1), (3, 0.3))]
    layout = Layout((1.0, 1.0), tuple((block.x, block.y) for block in blocks))
    stroke = Yard([ROOM], [Rect(0, 0, 0, 0.25, 0.1)], blocks).stroke(layout, (1.0, 0.0))
    after = stroke.after(layout, min(stroke.stops))
    assert [x for x, _ in after.blocks] == pytest.approx([3.25 + GRAZE, 3.75, 3.0])


def test_the_rake_clears_a_block_from_under_the_target_before_it_pulls():
    hook = [Rect(0, -0.7, pi / 2, 0.7, 0.05), Rect(0.25, -0.05, pi, 0.3, 0.05)]
    blocks = [Rect(2.0, 1.0, 0.0, 0.15, 0.15), Rect(2.0, 0.35, 0.0, 0.6, 0.15)]
    start = Layout((0.5, 0.15), ((2.0, 1.0), (2.0, 0.35)))
    plan = Rake([ROOM], Box(0.2, 0.15, 3.8, 1.7), hook, blocks).search(start, 200)
    target, other = plan.layouts[-1].blocks
    assert plan.gain == inf
    assert target[1] <= 0.15
    assert abs(other[0] - target[0]) > 0.7


def test_an_upright_rectangle_has_the_same_corners():
    rng = Random(2)
    for _ in range(50):
        rect = random_rect(rng, 1.0, 1.0)
        same = upright(rect)
        assert abs(same.theta) <= pi / 4
        assert all(min(dist(a, b) for b in same.corners()) < 1e-9 for a in rect.corners())


@pytest.mark.parametrize("side", [-1, 1])
def test_a_block_rolls_about_its_front_edge_until_it_leans_on_another(side):
    block, other = Rect(0.0, 0.2, 0.0, 0.1, 0.2), Rect(side * 0.5, 0.3, 0.0, 0.2, 0.3)
    foot, _ = pivot(block, side, [other], 0.0)
    assert foot == pytest.approx((side * 0.1, 0.0))
    leaning = block.placed(rolled(foot, side, pi / 6))
    assert pivot(leaning, side, [other], 0.0)[0] == pytest.approx((side * 0.3, 0.4 * cos(pi / 6)))
    assert rear_at(leaning, side, 0.05) == pytest.approx(side * (0.1 - 0.1 * cos(pi / 6)))


def table_with(slab):
    return TABLE._replace(blocks=slab.rects(TABLE.floor))


def test_only_a_squat_block_can_be_pushed_away_from_close_to_a_wall():
    assert to_push(table_with(Slab("a", 0.35, 0.4, 0.3)), "a", 1).tip.lean < 0
    assert to_push(table_with(Slab("a", 0.35, 0.4, 0.45)), "a", 1) is None
    assert to_push(table_with(Slab("a", 1.0, 0.4, 0.45)), "a", 1).tip.lean == 0


def test_only_a_block_narrower_than_the_open_fingers_can_be_grasped():
    assert to_grasp(table_with(Slab("a", 1.0, 0.24, 0.3)), "a")
    assert to_grasp(table_with(Slab("a", 1.0, 0.27, 0.3)), "a") is None


@pytest.mark.parametrize(("side", "expected"), [(1, [1.5, 1.9, 2.5]), (-1, [0.5, 1.5, 2.5])])
def test_a_push_moves_only_the_blocks_that_it_meets(side, expected):
    row = Row(tuple(Slab(str(x), x, 0.4, 0.3) for x in (1.0, 1.5, 2.5)), 3.0)
    assert [slab.x for slab in row.pushed(row.slabs[0], side, 0.5).slabs] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("other", "needed"),
    [
        (Slab("other", 1.5, 0.2, 0.3), "carry"),
        (Slab("other", 1.5, 0.45, 0.24), "topple"),
        (Slab("other", 1.5, 0.35, 0.4), "mount"),
    ],
)
def test_a_block_that_would_jam_at_the_wall_is_taken_out_of_the_row(other, needed):
    row = Row((Slab("target", 0.7, 0.4, 0.3), other), 3.0)
    delivery = Delivery(TABLE, "target", 2.5, 3.0)
    moves = delivery.search(row, (), 250)
    assert needed in [move.skill for move in moves]
    assert delivery.follow(row, moves)[-1].find("target").x == pytest.approx(2.75, abs=0.05)


def test_the_target_goes_over_a_block_that_is_too_low_to_be_rolled_onto_it():
    row = Row((Slab("target", 1.5, 0.43, 0.46), Slab("other", 2.55, 0.38, 0.3)), 3.0)
    delivery = Delivery(TABLE, "target", 2.33, 2.83)
    moves = delivery.search(row, (), 250)
    assert [move.skill for move in moves if move.name == "target"].count("mount") == 1
    assert [slab.name for slab in delivery.follow(row, moves)[-1].slabs] == ["other", "target"]


def test_a_block_is_not_rolled_onto_one_that_it_would_overhang_by_half():
    block = Slab("block", 1.0, 0.3, 0.38)
    assert can_mount(block, Slab("low", 1.5, 0.4, 0.3))
    assert not can_mount(block, Slab("high", 1.5, 0.4, 0.46))
