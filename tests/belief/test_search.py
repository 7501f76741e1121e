import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tampkit import UsageError
from tampkit.belief.atoms import fact
from tampkit.belief.planner import Planner
from tampkit.belief.problem import Hypothesis

INVENTORY = {
    "apple": "movable",
    "plate": ["receptacle", "movable"],
    "counter": "surface",
    "cup": "movable",
    "box": "movable",
    "drawer": "drawer",
    "fridge": "door",
}
OBSTACLES = [
    "Blocks(cup, apple)",
    "Hides(box, apple)",
    "Blocks(drawer, cup)",
    "Blocks(drawer, apple)",
    "Hides(fridge, apple)",
    "Blocks(box, plate)",
    "Blocks(cup, fridge)",
]


def planner(*assumed, inventory=INVENTORY):
    made = Planner()
    made.revise(["In(Apple, plate)"], inventory, {}, [], [Hypothesis("a guess", list(assumed))])
    return made


def plan(made, *steps):
    made.propose(steps)
    return [str(action) for action in made.graph.plan]


def handling(steps):
    return [step for step in steps if not step.startswith(("detect", "move"))]


def test_an_empty_plan_is_completed_to_the_goal():
    assert plan(planner()) == [
        *("detect(apple)", "move(apple)", "pick(apple)"),
        *("detect(plate)", "move(plate)", "place(apple, plate)"),
    ]


def test_what_is_in_the_way_is_cleared_first_and_not_onto_the_goal():
    assert handling(plan(planner("Blocks(cup, apple)", "Blocks(drawer, cup)"))) == [
        *("close(drawer)", "pick(cup)", "place(cup, counter)"),
        *("pick(apple)", "place(apple, plate)"),
    ]


def test_a_partial_plan_keeps_its_steps_in_order():
    steps = plan(planner(), "look(room)", "PICK( 'cup' )", "open[fridge]")
    assert handling(steps)[:4] == ["look(room)", "pick(cup)", "place(cup, counter)", "open(fridge)"]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sets(st.sampled_from(OBSTACLES)))
def test_every_plan_is_valid_reaches_the_goal_and_passes_its_own_check(assumed):
    made = planner(*assumed)
    steps, state = plan(made), made.problem.state
    for action in made.graph.plan:
        assert all(literal.holds(state) for literal in action.requires)
        state = action.apply(state)
    assert fact("On(apple, plate)") in state
    assert plan(made, *steps) == steps


def test_a_pick_shares_its_grasp_with_its_place_and_unobserved_things_are_gaps():
    made = planner()
    plan(made)
    assert ("grasp", 2, 5) in made.graph.shared
    assert "Placeable: placement = placements(grasp, support)" in map(str, made.graph.of_step(2))
    assert list(made.graph.gaps(observed={"apple"})) == ["plate"]


@pytest.mark.parametrize(
    ("assumed", "steps", "message"),
    [
        ([], ["pik(apple)"], "Did you mean pick?"),
        ([], ["place(apple)"], "place takes 2"),
        ([], ["pick apple"], "Cannot read the action"),
        ([], ["pick(counter)"], "'counter' in the inventory as movable"),
        (["Blocks(vase, apple)"], [], "Give 'vase' a role"),
        (["Blocks(counter, apple)"], [], "Check the roles"),
        (["Located(apple)"], [], "has to be observed"),
    ],
)
def test_a_mistake_is_named_with_its_fix(assumed, steps, message):
    with pytest.raises(UsageError, match=message):
        plan(planner(*assumed), *steps)
