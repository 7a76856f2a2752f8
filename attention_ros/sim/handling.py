"""Taking things, putting them down, and working them."""

from dataclasses import replace

import numpy as np

from attention_ros.scene import Array
from attention_ros.sim.actor import Actor, Anchor, Hold, anchored
from attention_ros.sim.body import SIDES
from attention_ros.sim.chance import DeadEndError
from attention_ros.sim.curve import Curve
from attention_ros.sim.item import Item
from attention_ros.sim.looking import glance, look, look_around, look_at_held
from attention_ros.sim.reaching import reach, reach_time_s, straighten, withdraw
from attention_ros.sim.space import bearing, rotation, wrap
from attention_ros.sim.stage import Stage
from attention_ros.sim.tasks import Gesture

_FACING_THE_HOLDER = np.pi


def take(stage: Stage, item: Item) -> None:
    actor, placed = stage.actor, stage.now(item)
    side = _free_hand(stage, placed.position)
    early_s = stage.approach(placed.point(item.middle), side, item)
    if item.kind.shape == "round":
        grip = rotation(actor.heading + _FACING_THE_HOLDER - placed.yaw) @ _grip(item, side)
    else:
        grip = _grip(item, side)
    _reach_for(stage, side, placed.point(grip), item, early_s, _grasp(item))

    stage.note("take", "use", item)
    actor.now_s += actor.seconds(0.1, 0.3)
    yaw = float(wrap(placed.yaw - actor.heading - _FACING_THE_HOLDER)) + _FACING_THE_HOLDER
    hold = actor.hands[side].hold = Hold(item, side, grip, Curve((0, 0, yaw)), actor.now_s)
    actor.holds.append(hold)
    actor.contacts.append((actor.now_s, side, placed.point(grip)))
    duration_s = actor.seconds(0.7, 1.1)
    actor.hands[side].offset.bump(actor.now_s, duration_s, (0, 0, 0.06))
    _carry(actor, hold, duration_s)
    actor.now_s += 0.75 * duration_s


def put(stage: Stage, item: Item, place: Array, target: Item | None) -> None:
    """`target` is what the item is put on or beside, where that is what the person makes for."""
    actor, hold = stage.actor, _hold_on(stage.actor, item)
    early_s = stage.approach(place, hold.hand, target)
    start_s, duration_s = actor.now_s - early_s, 1.1 * reach_time_s(actor, place)
    hold.left = stage.moved[item] = replace(item, position=place, yaw=actor.heading + hold.angles(np.inf)[2])
    stage.note("put_down", "use", None if target and target.kind.surface else target, start_s)
    look(actor, start_s - 0.2, "guide", place)
    reach(actor, hold.hand, hold.left.point(hold.grip), start_s, duration_s)
    actor.now_s = hold.end_s = start_s + duration_s + 0.07
    actor.hands[hold.hand].hold = None
    actor.now_s += actor.seconds(0.1, 0.25)
    _let_go(stage, [hold.hand])


def use(stage: Stage, item: Item, gesture: Gesture, target: Item | None = None) -> None:
    actor, hold = stage.actor, _hold_on(stage.actor, item)
    hand, mirror = actor.hands[hold.hand], SIDES[hold.hand]
    for _ in range(actor.rng.integers(1, gesture.repeats + 1)):
        yaw, pitch, roll = np.radians((-gesture.yaw * mirror, gesture.pitch, gesture.roll * mirror))
        pitch *= actor.rng.uniform(0.75, 1.2)
        yaw += hold.angles(np.inf)[2]
        axes = rotation(0, pitch, roll) @ rotation(yaw)
        touch = item.size * {"middle": (0, 0, 0.5), "top": (0, 0, 1), "tip": (-0.5, 0, 0.5)}[gesture.touch]
        offset = np.multiply(gesture.offset_m, (1, mirror, 1)) + axes @ (hold.grip - touch)
        if target:
            duration_s = _bring_to_target(stage, hold, target, offset)
        else:
            duration_s = _bring_to_body(stage, hold, gesture, offset)
        hold.angles.move(actor.now_s + 0.3 * duration_s, 0.9 * duration_s, (pitch, roll, yaw))
        if gesture.palm_down is not None:
            hand.shape.move(actor.now_s, duration_s, (gesture.palm_down, *_grasp(item)[1:]))
        actor.now_s += duration_s

        work_s = actor.seconds(*gesture.seconds)
        hand.offset.shake(actor.now_s, work_s, gesture.shake_m, gesture.hertz * actor.body.pace)
        if gesture.eyes == "away":
            look_around(actor, stage.room, actor.now_s - 0.3, actor.now_s + work_s, 0.6)
            if gesture.at == "mouth" and gesture.pitch < 0:
                actor.head_goal.move(actor.now_s - 0.5, 0.8, anchored(Anchor.NECK, (2, 0, 0.4)))
        elif target:
            look(actor, actor.now_s + 0.3, "check", _top(stage.now(target)))
        elif work_s > 3 and actor.rng.random() < 0.6:
            glance(actor, stage.room, actor.now_s + work_s / 2)
            look_at_held(actor, actor.now_s + work_s / 2 + 0.8, item, np.array(gesture.offset_m) * (1, mirror, 1))
        actor.now_s += work_s

        duration_s = actor.seconds(0.7, 1.1)
        stage.note("use", "use")
        _carry(actor, hold, duration_s, yaw + np.radians(gesture.yaw * mirror))
        if gesture.both_hands and actor.hands[1 - hold.hand].hold is None:
            withdraw(actor, 1 - hold.hand, duration_s)
        actor.now_s += duration_s * actor.rng.uniform(0.7, 1.2)


def operate(stage: Stage, item: Item, gesture: Gesture) -> None:
    """Works something that stays where it is."""
    actor = stage.actor
    handle = item.point(item.size * (item.model.handle or item.kind.handle))
    side = _free_hand(stage, handle)
    early_s = stage.approach(handle, side, item, item.yaw)
    sides = [1 - side, side] if gesture.both_hands and not actor.held else [side]
    start_s, shape = actor.now_s, (gesture.palm_down or 0, 0.5, 0.02)
    for side in sides:
        actor.now_s = start_s
        apart = actor.ahead((0, 0.08 * SIDES[side] * (len(sides) - 1), 0)) - actor.ahead((0, 0, 0))
        _reach_for(stage, side, handle + apart, item, early_s, shape)
    stage.note("use", "use", item)
    work_s = actor.seconds(*gesture.seconds)
    look(actor, actor.now_s + 0.2, "check", item.point(item.size * (0, 0, 0.65)))
    for side in sides:
        actor.hands[side].offset.shake(actor.now_s + 0.2 * side, work_s - 0.2 * side, gesture.shake_m, gesture.hertz)
    actor.now_s += work_s
    _let_go(stage, sides)


def _top(item: Item) -> Array:
    return item.point((0, 0, item.top_m))


def _hold_on(actor: Actor, item: Item) -> Hold:
    return next(hand.hold for hand in actor.hands if hand.hold and hand.hold.item is item)


def _free_hand(stage: Stage, point: Array) -> int:
    """The better hand, unless it is full or the point is well over on the other side."""
    actor = stage.actor
    free = [side for side, hand in enumerate(actor.hands) if hand.hold is None]
    if not free:
        raise DeadEndError("both hands are full")
    angle = 0 if stage.mobile else wrap(bearing(point[:2] - actor.xy) - actor.heading)
    return max(free, key=lambda side: SIDES[side] * angle + (side == actor.body.better_hand) + actor.rng.normal(0, 0.6))


def _grip(item: Item, side: int) -> Array:
    """The point that the hand closes on, in the frame of an item that faces the person."""
    shares = {
        "side": (0, 0, 0.45),
        "top": (0, 0, 0.6),
        "edge": (0.15, -0.45 * SIDES[side], 0.7),
        "handle": (0.3, 0, 0.5),
    }
    point = item.size * shares[item.kind.grip or "top"]
    return np.array((*point[:2], max(point[2], item.size[2] - 0.02))) if item.kind.grip == "top" else point


def _grasp(item: Item) -> tuple[float, float, float]:
    if item.kind.grip == "side":
        return 0.0, 0.65, min(item.size[:2].min() / 2, 0.04) + 0.015
    return 0.5 if item.kind.grip == "edge" else 0.9, 0.75, 0.04


def _reach_for(
    stage: Stage, side: int, point: Array, item: Item, early_s: float, shape: tuple[float, float, float]
) -> None:
    """The eyes go first; the hand opens on the way and closes as it arrives."""
    actor = stage.actor
    start_s, duration_s = actor.now_s - early_s, reach_time_s(actor, point)
    stage.note("reach", "reach", item, start_s + 0.1 * duration_s)
    look(actor, start_s - actor.rng.uniform(0.1, 0.5), "direct", point)
    reach(actor, side, point, start_s, duration_s)
    actor.hands[side].shape.move(start_s, 0.65 * duration_s, (shape[0], 0.05, shape[2]))
    actor.hands[side].shape.move(start_s + 0.75 * duration_s, 0.25 * duration_s + 0.1, shape)
    actor.now_s = start_s + duration_s


def _carry(actor: Actor, hold: Hold, duration_s: float, yaw: float | None = None) -> None:
    """Holds the item upright in front of the body."""
    hand = actor.hands[hold.hand]
    offset = actor.rng.uniform((0.24, 0.1, 0.26 if actor.seat else 0.1), (0.34, 0.2, 0.34 if actor.seat else 0.26))
    hand.goal.move(actor.now_s, duration_s, anchored(Anchor.PELVIS, offset * (1, SIDES[hold.hand], 1)))
    hand.shape.move(actor.now_s, duration_s, _grasp(hold.item))
    if yaw is None:
        yaw = hold.angles(np.inf)[2] if hold.item.kind.shape == "round" else _FACING_THE_HOLDER
    hold.angles.move(actor.now_s, duration_s * 0.7, (0, 0, yaw))
    straighten(actor, duration_s * 1.2)


def _bring_to_target(stage: Stage, hold: Hold, target: Item, offset: Array) -> float:
    actor, top = stage.actor, _top(stage.now(target))
    stage.approach(top, hold.hand, target)
    duration_s = reach_time_s(actor, top)
    stage.note("use", "use", target)
    look(actor, actor.now_s - 0.2, "guide", top)
    reach(actor, hold.hand, top + rotation(actor.heading) @ offset, actor.now_s, duration_s)
    return duration_s


def _bring_to_body(stage: Stage, hold: Hold, gesture: Gesture, offset: Array) -> float:
    actor, anchor = stage.actor, Anchor[gesture.at.upper()]
    duration_s = actor.seconds(0.8, 1.3)
    if anchor != Anchor.MOUTH:
        offset = offset + actor.rng.normal(0, (0.03, 0.015, 0.045))
    stage.note("use", "use")
    actor.hands[hold.hand].goal.move(actor.now_s, duration_s, anchored(anchor, offset))
    look_at_held(actor, actor.now_s - 0.1, hold.item, np.array((0.33, 0.05 * SIDES[hold.hand], -0.2)))
    other = actor.hands[1 - hold.hand]
    if gesture.both_hands and other.hold is None:
        gap_m = 0.9 * hold.item.size[1] if hold.item.kind.grip == "edge" else 0.05
        other.goal.move(actor.now_s + 0.1, duration_s, anchored(anchor, offset - (0, SIDES[hold.hand] * gap_m, 0)))
        other.shape.move(actor.now_s + 0.1, duration_s, (gesture.palm_down or 0, 0.6, 0.03))
        other.swing.move(actor.now_s, duration_s, [0])
    return duration_s


def _let_go(stage: Stage, sides: list[int]) -> None:
    actor = stage.actor
    duration_s = actor.seconds(0.7, 1.1)
    for side in sides:
        withdraw(actor, side, duration_s)
    straighten(actor, duration_s * 1.1)
    stage.note(*(("carry", "use") if actor.held else ("idle", "none")), start_s=actor.now_s + 0.3 * duration_s)
    actor.now_s += duration_s * actor.rng.uniform(0.5, 0.9)
