"""What things are called: each one's name in task files, and the other words for it."""

OBJECTS = {
    "apple": ("red apple", "fruit"),
    "orange": ("fruit",),
    "cup": ("mug", "tumbler", "coffee cup"),
    "bowl": (),
    "plate": ("dish",),
    "cracker box": ("box of crackers", "crackers", "cereal box", "box"),
    "tea box": ("box of tea", "tea", "box"),
    "mustard bottle": ("mustard", "bottle"),
    "soup can": ("can", "tin", "soup"),
    "milk carton": ("milk", "carton"),
    "sponge": (),
    "book": (),
}
FURNITURE = {
    "counter": ("kitchen counter", "countertop", "worktop"),
    "dining table": ("table", "kitchen table"),
    "refrigerator": ("fridge",),
    "drawer": ("kitchen drawer",),
    "refrigerator door": ("fridge door", "door"),
    "refrigerator handle": ("fridge handle", "door handle", "handle"),
    "refrigerator shelf": ("fridge shelf", "shelf"),
    "drawer handle": ("handle",),
    "shelf": (),
    "rack": ("plate rack",),
    "chair": ("dining chair",),
    "cabinet": ("wall cabinet", "cupboard"),
    "microwave": ("microwave oven", "appliance"),
    "coffee machine": ("coffee maker", "appliance"),
    "stove": ("hob", "cooktop", "oven"),
    "sink": (),
    "coffee table": ("round table", "living room table"),
    "side table": ("desk",),
    "sofa": ("couch",),
    "bookcase": ("bookshelf",),
    "trash bin": ("bin", "trash can", "trash", "garbage can", "waste bin"),
    "doorway": ("opening",),
    "window": (),
    "wall": ("walls",),
    "floor": (),
    "ceiling": (),
}
IN_THE_HOUSE = ("coffee table", "side table", "trash bin")
SUPPORTS = {
    "on": ("counter", "dining table", "coffee table", "side table", "plate"),
    "in": ("refrigerator", "drawer", "bowl", "trash bin"),
}
"""What an object can be on, and what it can be in."""


def plain(name: str) -> str:
    """`name` in lower case, with single spaces between its words."""
    return " ".join(name.lower().replace("_", " ").split())


def words_for(name: str) -> tuple[str, ...]:
    return (name, *(OBJECTS[name] if name in OBJECTS else FURNITURE[name]))
