"""What a class name says about how a thing is used. A name that is not listed is of no kind."""

import functools

from attention_ros.scene import HELD

_MEMBERS = {
    "vessel": "bottle, wine glass, cup, bowl, vase, mug, glass, can, jar, kettle, pot, pan, plate, jug, chopping board",
    "gadget": "cell phone, remote, mouse, toothbrush, hair drier, scissors, fork, knife, spoon, phone, pen, "
    "keys, glasses",
    "food": "banana, apple, sandwich, orange, broccoli, carrot, hot dog, pizza, donut, cake, bread, meat",
    "reading": "book, laptop, keyboard, newspaper, paper, tablet",
    "load": "backpack, handbag, suitcase, umbrella, teddy bear, box, medicine box, pill box, bag, cloth, towel",
    "sport": "frisbee, skis, snowboard, sports ball, kite, baseball bat, baseball glove, skateboard, surfboard, "
    "tennis racket",
    "appliance": "microwave, oven, toaster, sink, stove, coffee machine, juicer, washing machine, dishwasher, toilet",
    "door": "refrigerator, door, cabinet, wardrobe, light switch",
    "seat": "chair, couch, bed, bench, wheelchair",
    "table": "dining table, table",
    "decoration": "tv, clock, potted plant, lamp, bin",
    "worn": "tie",
    "held": HELD,
    "stray": "bicycle, car, motorcycle, airplane, bus, train, truck, boat, traffic light, fire hydrant, stop sign, "
    "parking meter, bird, cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe",
}
KINDS = tuple(_MEMBERS)
_KIND_OF = {name: index for index, members in enumerate(_MEMBERS.values()) for name in members.split(", ")}
NAMES = tuple(_KIND_OF)
_NUMBER_OF = {name: number for number, name in enumerate(NAMES, start=1)}


def plain(label: str) -> str:
    """The spelling under which names are compared: `Cell_Phone` is `cell phone`."""
    return label.strip().lower().replace("_", " ")


@functools.lru_cache(1024)
def kind_of(label: str) -> int:
    """Index into KINDS, or len(KINDS) for a name of no kind."""
    return _KIND_OF.get(plain(label), len(KINDS))


@functools.lru_cache(1024)
def number_of(label: str) -> int:
    """The name's place in NAMES, counting from 1; 0 for any other name."""
    return _NUMBER_OF.get(plain(label), 0)
