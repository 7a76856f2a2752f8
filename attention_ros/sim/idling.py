"""What a person does while attending to nothing. Much of it looks like the start of a task, on purpose."""

import numpy as np

from attention_ros.scene import Array
from attention_ros.sim.actor import Anchor, anchored
from attention_ros.sim.body import SIDES
from attention_ros.sim.chance import DeadEndError, pick
from attention_ros.sim.item import Item
from attention_ros.sim.looking import look_around
from attention_ros.sim.reaching import reach, rest_hands, straighten, withdraw
from attention_ros.sim.space import UP, bearing, length
from attention_ros.sim.stage import Stage

# Anchor, offset (forward, outward, up) and shake in metres, and whether both hands take part.
_GESTURES = {
    "talk": (Anchor.NECK, (0.33, 0.2, -0.28), (0.05, 0.07, 0.06), True),
    "wave": (Anchor.NECK, (0.22, 0.33, 0.12), (0, 0.08, 0.01), False),
    "scratch the head": (Anchor.MOUTH, (-0.1, 0.11, 0.13), (0.015, 0, 0.01), False),
    "touch the chin": (Anchor.MOUTH, (0.03, 0.01, -0.06), (0, 0.01, 0), False),
    "rub the hands": (Anchor.PELVIS, (0.25, 0.02, 0.2), (0.02, 0, 0.01), True),
    "hand on the hip": (Anchor.PELVIS, (0.03, 0.2, 0.13), (0, 0, 0), False),
    "stretch": (Anchor.NECK, (0.1, 0.38, 0.4), (0, 0.03, 0.02), True),
}


def idle(stage: Stage) -> None:
    options = [wait, gesture, gesture, rest_a_hand] + [wander] * 2 * stage.mobile
    pick(stage.actor.rng, options)(stage)


def wait(stage: Stage, duration_s: float | None = None, subtask: str = "idle") -> None:
    actor = stage.actor
    stage.note(subtask, "none")
    end_s = actor.now_s + (duration_s or actor.rng.uniform(1, 2.5))
    look_around(actor, stage.room, actor.now_s, end_s)
    actor.now_s = end_s


def gesture(stage: Stage) -> None:
    actor = stage.actor
    if stage.mobile and stage.room.clearance_m(actor.ahead((0.2, 0, 0))[:2]) < 0.35:
        return wait(stage)
    anchor, offset, shake_m, both = pick(actor.rng, list(_GESTURES.values()))
    sides = [0, 1] if both else [int(actor.rng.integers(2))]
    raise_s, keep_s = actor.seconds(0.6, 1.0), actor.rng.uniform(0.8, 2.2)
    for side in sides:
        hand = actor.hands[side]
        goal = np.multiply(offset, (1, SIDES[side], 1)) + actor.rng.normal(0, 0.012, 3)
        hand.goal.move(actor.now_s, raise_s, anchored(anchor, goal))
        hand.offset.bump(actor.now_s, raise_s, (0.1, 0, 0))
        hand.offset.shake(actor.now_s + raise_s / 2, keep_s + raise_s / 2, shake_m, actor.rng.uniform(0.8, 1.8))
    wait(stage, raise_s + keep_s, "gesture")
    for side in sides:
        withdraw(actor, side, raise_s)
    actor.now_s += 0.8 * raise_s


def rest_a_hand(stage: Stage) -> None:
    """On the nearest table or worktop, among the things there and without a look at them."""
    actor = stage.actor
    side = int(actor.rng.integers(2))
    wanted = actor.ahead((0.4, 0.2 * SIDES[side], 0))[:2]

    def cost(places: Array) -> Array:
        away_m = length(places[:, :2] - wanted)
        return np.where(away_m < 0.3, away_m, np.inf)

    try:
        place, _ = stage.room.reserve(actor.rng, Item.draw(actor.rng, "apple"), cost)
        reach(actor, side, place + 0.01 * UP, actor.now_s, 1.0)
    except DeadEndError:
        return wait(stage)
    actor.hands[side].shape.move(actor.now_s, 0.8, (1, 0.1, 0.02))
    wait(stage, actor.rng.uniform(2, 4))
    withdraw(actor, side, 0.9)
    straighten(actor, 0.9)
    actor.now_s += 0.6


def settle_hands(stage: Stage) -> None:
    """Someone at a table keeps their hands on it."""
    actor = stage.actor
    for table in stage.room.named("table"):
        if table.distance_m(actor.ahead((0.4, 0, 0))[:2]) > 0:
            continue
        above_m = table.top_m + 0.035 - actor.hip_height(np.inf)[0]
        offsets = actor.rng.uniform((0.33, 0.08, above_m), (0.42, 0.25, above_m), (2, 3))
        goals = [anchored(Anchor.PELVIS, offset * (1, side, 1)) for offset, side in zip(offsets, SIDES, strict=True)]
        rest_hands(actor, goals, 0.1, palm_down=0.9)


def wander(stage: Stage) -> None:
    actor, floor = stage.actor, stage.floor
    away_m = length(floor.places - actor.xy)
    ends = floor.places[(away_m > 1) & (away_m < 2.5) & (floor.spare_m > 0.15)]
    if not len(ends):
        return wait(stage)
    stroll(stage, floor.route(actor.xy, actor.rng.choice(ends)))


def stroll(stage: Stage, line: Array) -> None:
    stage.note("walk", "none")
    stage.walk(line, float(bearing(line[-1] - line[-9])))


def passing_places(stage: Stage, item: Item) -> Array:
    """Two places (2, 2) between which the way leads across the front of the item."""
    way = pick(stage.actor.rng, (1, -1))
    wanted = np.array([item.point((item.size[0] / 2 + 0.6, way * along_m, 0))[:2] for along_m in (-1.5, 1.5)])
    places = stage.floor.nearest(wanted)
    if length(places - wanted).max() > 0.8:
        raise DeadEndError(f"no way past the {item.name}")
    return places
