"""The kinds of thing that every frame is searched for, without anyone asking."""

ARTICULATED = ("refrigerator door", "cabinet door", "drawer")
PARTS = (*ARTICULATED, "shelf")
"""Parts of furniture. Several of a kind may lie side by side."""
FURNITURE = (
    *("dining table", "coffee table", "side table", "counter", "refrigerator", "cabinet"),
    *("sink", "stove", "microwave", "coffee machine", "rack", "sofa", "bookcase", "wall"),
)
OBJECTS = (
    *("apple", "orange", "lemon", "banana", "plate", "bowl", "cup", "cracker box"),
    *("cereal box", "tea box", "box", "mustard bottle", "bottle", "soup can", "can", "jar"),
    *("milk carton", "sponge", "book", "tray", "chair", "trash bin"),
)
HOUSEHOLD = (*PARTS, *FURNITURE, *OBJECTS)
