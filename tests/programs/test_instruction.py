import pytest

from tampkit.programs.home.instruction import errands


@pytest.mark.parametrize(
    ("instruction", "expected"),
    [
        ("Place the apple on the plate on the dining table.", [("apple", "plate")]),
        ("place bowl from living room to kitchen table", [("bowl", "kitchen table")]),
        ("Throw away the used sponge!", [("sponge", "trash bin")]),
        ("Take the cup on the counter to the dining table.", [("cup", "dining table")]),
        (
            "Get the milk carton out of the fridge and put it on the counter",
            [("milk carton", "counter")],
        ),
        (
            "Put the apple and the orange in the bowl, then move the tea box onto the counter.",
            [("apple", "bowl"), ("orange", "bowl"), ("tea box", "counter")],
        ),
        ("Dance.", []),
    ],
)
def test_an_instruction_is_read_as_things_to_bring_somewhere(instruction, expected):
    assert [errand[:2] for errand in errands(instruction)] == expected


def test_where_a_thing_is_said_to_be_is_kept():
    [errand] = errands("Take the milk carton out of the fridge and set it on the side table.")
    assert errand == ("milk carton", "side table", "fridge")
