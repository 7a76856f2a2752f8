"""Furnishes kitchens and living rooms. A layout's number decides all its furniture."""

from contextlib import suppress
from typing import Literal

import numpy as np
from numpy.random import Generator

from attention_ros.sim.catalogue import kinds
from attention_ros.sim.chance import DeadEndError, pick
from attention_ros.sim.item import Item
from attention_ros.sim.room import Room
from attention_ros.sim.space import rotation, vector

Split = Literal["train", "test"]
LAYOUTS: dict[Split, range] = {"test": range(40), "train": range(40, 1000)}
ROOMS = ("kitchen", "living room")

_OUTLINE = vector(np.linspace(-0.48, 0.48, 7), np.linspace(-0.48, 0.48, 7)[:, None], 0).reshape(-1, 3)


def furnish(name: str, layout: int) -> Room:
    rng = np.random.default_rng([ROOMS.index(name), layout])
    while True:
        room = Room(name, layout, vector(rng.uniform(4.4, 6.2), rng.uniform(4.0, 5.4), rng.uniform(2.45, 2.8)))
        with suppress(DeadEndError):
            (_kitchen if name == "kitchen" else _living_room)(rng, room)
            _fittings(rng, room)
            return room


def _put(room: Room, item: Item, beside: Item, local: tuple[float, float, float], turned: float = 0.0) -> Item:
    item.position, item.yaw = beside.point(local), beside.yaw + turned
    room.furniture.append(item)
    return item


def _back_to_wall(room: Room, item: Item, wall: int, along_m: float) -> None:
    item.yaw = wall * np.pi / 2
    local = (item.size[0] / 2 - room.size_m[wall % 2] / 2, along_m, 0)
    item.position = room.size_m * (0.5, 0.5, 0) + rotation(item.yaw) @ local


def _along_wall(rng: Generator, room: Room, name: str, wall: int | None = None, spare_m: float = 0.05) -> Item:
    """Stands a new item at a free stretch of wall, with space in front of it."""
    item = Item.draw(rng, name)
    for _ in range(20):
        side = int(rng.integers(4)) if wall is None else wall
        _back_to_wall(room, item, side, rng.uniform(-1, 1) * ((room.size_m[1 - side % 2] - item.size[1]) / 2 - spare_m))
        space = item.point(_OUTLINE * (item.size + np.array((0.8, 2 * spare_m, 0))) + (0.4, 0, 0))
        if room.clearance_m(space[:, :2]).min() > 0:
            room.furniture.append(item)
            return item
    raise DeadEndError(f"no wall for the {name}")


def _dining_table(rng: Generator, room: Room) -> None:
    table = Item.draw(rng, "table")
    table.yaw = pick(rng, (0, np.pi / 2)) + rng.normal(0, 0.08)
    places = rng.random((60, 3)) * room.size_m * (1, 1, 0)
    clearances = room.clearance_m((places[:, None] + table.point(_OUTLINE * table.size))[..., :2]).min(axis=1)
    if clearances.max() < 0.95:
        raise DeadEndError("no space for a table")
    table.position = places[np.argmax(clearances >= 0.95)]
    room.furniture.append(table)
    model = pick(rng, kinds()["chair"].models)
    for side in rng.permutation(4)[: rng.integers(1, 4)]:
        angle = side * np.pi / 2
        local = (table.size[side % 2] / 2 + rng.uniform(0.2, 0.3), rng.uniform(-0.3, 0.3) * (side % 2 == 0), 0)
        _put(room, Item.draw(rng, "chair", model), table, rotation(angle) @ local, angle + np.pi + rng.normal(0, 0.12))


def _kitchen(rng: Generator, room: Room) -> None:
    style = int(rng.integers(2))
    cabinets = ["wide cabinet"] * 2 if style else ["cabinet"] * 3
    names = ["fridge", *rng.permutation([*cabinets, "sink", "stove"])][:: pick(rng, (1, -1))]
    run = [Item.draw(rng, str(name), kinds()[name].models[style] if name == "sink" else None) for name in names]
    spare_m = room.size_m[0] - sum(item.size[1] for item in run)
    if spare_m < 0:
        raise DeadEndError("the units are longer than the wall")
    along_m = rng.uniform(0, spare_m) - room.size_m[0] / 2
    for item in run:
        _back_to_wall(room, item, 3, along_m + item.size[1] / 2)
        along_m += item.size[1]
        room.furniture.append(item)
        if item.name not in ("fridge", "stove") and rng.random() < 0.8:
            upper = Item.draw(rng, "wall cabinet", kinds()["wall cabinet"].models[style])
            _put(room, upper, item, ((upper.size[0] - item.size[0]) / 2, 0, 1.5))
    _dining_table(rng, room)


def _living_room(rng: Generator, room: Room) -> None:
    couch = _along_wall(rng, room, "couch", wall=3, spare_m=0.6)
    front_m, half_width_m = couch.size[:2] / 2
    table = Item.draw(rng, "coffee table")
    _put(room, table, couch, (front_m + rng.uniform(0.36, 0.44) + table.size[0] / 2, rng.uniform(-0.2, 0.2), 0))
    _put(room, Item.draw(rng, "side table"), couch, (front_m - 0.2, pick(rng, (1, -1)) * (half_width_m + 0.28), 0))
    if rng.random() < 0.6:
        _put(room, Item.draw(rng, "rug"), table, (0.2, 0, 0))
    stand = _along_wall(rng, room, "tv stand", wall=1, spare_m=0.5)
    _put(room, Item.draw(rng, "tv"), stand, (0, 0, stand.top_m))
    _along_wall(rng, room, "sideboard")
    with suppress(DeadEndError):
        _dining_table(rng, room)
    with suppress(DeadEndError):
        chair = _along_wall(rng, room, "armchair", spare_m=0.55)
        _put(room, Item.draw(rng, "side table"), chair, (0.2, pick(rng, (1, -1)) * (chair.size[1] / 2 + 0.26), 0))


def _fittings(rng: Generator, room: Room) -> None:
    door = _along_wall(rng, room, "door", spare_m=0.4)
    _put(room, Item.draw(rng, "light switch"), door, (-0.042, door.size[1] / 2 + 0.18, rng.uniform(1.0, 1.25)))
    for name in ("bookcase", "sideboard", "window", "plant", "bin", "window"):
        if rng.random() < 0.6:
            with suppress(DeadEndError):
                _along_wall(rng, room, name)
    for window in room.named("window"):
        window.position[2] = 0.95
