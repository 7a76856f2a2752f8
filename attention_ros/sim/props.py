"""Lays out what a task needs, look-alikes right beside it, and the clutter of a lived-in room."""

from contextlib import suppress

from attention_ros.scene import Array
from attention_ros.sim.catalogue import kinds
from attention_ros.sim.chance import DeadEndError, pick
from attention_ros.sim.item import Item
from attention_ros.sim.room import Cost
from attention_ros.sim.space import bearing, length
from attention_ros.sim.stage import Stage

_APPLIANCES = ("microwave", "toaster", "coffee machine")
_ORNAMENTS = ("vase", "house plant", "fruit bowl", "lamp", "laptop")


def _portable() -> list[str]:
    return [name for name, kind in kinds().items() if kind.grip]


def _add(stage: Stage, name: str, cost: Cost, on: str | None = None) -> Item:
    rng, room = stage.actor.rng, stage.room
    item = Item.draw(rng, name)
    if name in _APPLIANCES:
        on = "wide cabinet" if room.named("wide cabinet") else "cabinet"
    item.position, surface = room.reserve(rng, item, cost, on)
    user_xy = stage.floor.nearest(item.position[:2]) if stage.mobile else stage.actor.xy
    item.yaw = float(bearing(user_xy - item.position[:2])) + rng.normal(0, 0.5 if item.kind.grip else 0.1)
    if name in _APPLIANCES:
        item.yaw = surface.yaw
    room.props.append(item)
    return item


def near(stage: Stage, point: Array, scatter_m: float) -> Cost:
    """Prefers places in the person's reach, near the point."""
    rng = stage.actor.rng
    return lambda places: stage.awkwardness(places) + length(places - point) + rng.uniform(0, scatter_m, len(places))


def provide(stage: Stage, name: str, around: Array, on: str | None) -> Item:
    """The piece of furniture of that kind, or a new prop."""
    rng = stage.actor.rng
    if furniture := stage.room.named(name):
        return furniture[0]
    item = _add(stage, name, near(stage, around, 2.0 if stage.mobile else 0.3), on)
    for _ in range(rng.integers(3) if item.kind.grip else 0):
        with suppress(DeadEndError):
            twin = name if rng.random() < 0.5 else pick(rng, _portable())
            _add(stage, twin, lambda places: length(places - item.position) + rng.uniform(0, 0.12, len(places)))
    return item


def clutter(stage: Stage) -> None:
    rng, room = stage.actor.rng, stage.room
    names = [pick(rng, _portable()) for _ in range(rng.integers(6, 13))] + [pick(rng, _ORNAMENTS) for _ in range(2)]
    if room.name == "kitchen":
        names = [name for name in _APPLIANCES if rng.random() < 0.5 and all(p.name != name for p in room.props)] + names
    for name in names:
        with suppress(DeadEndError):
            _add(stage, name, lambda places: rng.random(len(places)))
