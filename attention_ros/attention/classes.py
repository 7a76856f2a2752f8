"""What a class name says about how a thing is used. A name that is not listed is of no kind."""

_MEMBERS = {
    "vessel": "bottle, wine glass, cup, bowl, vase, mug, glass, can, jar, kettle, pot, pan, plate, jug",
    "gadget": "cell phone, remote, mouse, toothbrush, hair drier, scissors, fork, knife, spoon, phone, pen",
    "food": "banana, apple, sandwich, orange, broccoli, carrot, hot dog, pizza, donut, cake, bread, meat, steak",
    "reading": "book, laptop, keyboard, newspaper, paper, tablet",
    "load": "backpack, handbag, suitcase, umbrella, teddy bear, box, medicine box, pill box, bag, cloth, towel",
    "sport": "frisbee, skis, snowboard, sports ball, kite, baseball bat, baseball glove, skateboard, surfboard, "
    "tennis racket",
    "appliance": "microwave, oven, toaster, sink, stove, coffee machine, juicer, washing machine, dishwasher, toilet",
    "door": "refrigerator, door, cabinet, wardrobe",
    "seat": "chair, couch, bed, bench, wheelchair",
    "table": "dining table, table",
    "decoration": "tv, clock, potted plant, lamp",
    "worn": "tie",
    "stray": "bicycle, car, motorcycle, airplane, bus, train, truck, boat, traffic light, fire hydrant, stop sign, "
    "parking meter, bird, cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe",
}
KINDS = tuple(_MEMBERS)
_KIND_OF = {name: index for index, members in enumerate(_MEMBERS.values()) for name in members.split(", ")}


def plain(label: str) -> str:
    """The spelling under which names are compared: `Cell_Phone` is `cell phone`."""
    return label.strip().lower().replace("_", " ")


def members(kind: str) -> list[str]:
    return _MEMBERS[kind].split(", ")


def kind_of(label: str) -> int:
    """Index into KINDS, or len(KINDS) for a name of no kind."""
    return _KIND_OF.get(plain(label), len(KINDS))
