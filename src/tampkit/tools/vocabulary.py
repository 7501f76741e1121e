"""The kinds of thing that every frame is searched for, without anyone asking."""

import re

ARTICULATED = ("refrigerator door", "cabinet door", "drawer")
PARTS = (*ARTICULATED, "shelf")
"""Parts of furniture. Several of a kind may lie side by side."""
FURNITURE = (
    *("dining table", "coffee table", "side table", "counter", "refrigerator", "cabinet"),
    *("sink", "stove", "microwave", "coffee machine", "rack", "sofa", "bookcase", "wall"),
    *("doorway", "trash bin"),
)
OBJECTS = (
    *("apple", "orange", "lemon", "banana", "plate", "bowl", "cup", "cracker box"),
    *("cereal box", "tea box", "box", "mustard bottle", "bottle", "soup can", "can", "jar"),
    *("milk carton", "sponge", "book", "tray", "chair"),
)
HOUSEHOLD = (*PARTS, *FURNITURE, *OBJECTS)


def kind(name: str) -> str:
    """A name without its number: "drawer 2" is a "drawer"."""
    return re.sub(r" \d+$", "", name)


def is_bin(name: str) -> bool:
    """Whether things are dropped into it."""
    return kind(name) == "trash bin"
