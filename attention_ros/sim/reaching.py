"""Moving a hand to a point, with as much of the trunk and knees as that takes."""

import numpy as np

from attention_ros.scene import Array
from attention_ros.sim.actor import RELAXED, Actor, Anchor, anchored
from attention_ros.sim.body import SIDES
from attention_ros.sim.chance import DeadEndError
from attention_ros.sim.space import bearing, length, wrap

_LEANS, _DROPS = (grid.ravel() for grid in np.meshgrid(np.linspace(0, 1.15, 24), np.linspace(0, 0.3, 4)))


def lean_towards(actor: Actor, side: int, point: Array, start_s: float, duration_s: float) -> None:
    """Takes the easiest posture from which the arm gets there."""
    angle = float(wrap(bearing(point[:2] - actor.xy) - actor.heading))
    twist = np.clip(0.35 * angle - 0.3 * SIDES[side] * np.minimum(_LEANS * 3, 1), -0.7, 0.7)
    leans = actor.recline_rad * (1 - _LEANS / _LEANS.max()) + _LEANS * np.cos(angle)
    bends = np.stack([twist, leans, -0.7 * _LEANS * np.sin(angle)], axis=1)
    drops = _DROPS * (actor.seat is None)
    upright_m = actor.hip_height(np.inf)[0] if actor.seat else actor.standing_hip_m
    shoulders = actor.trunk(bends, upright_m - drops).shoulders[:, side]
    stretch = length(point - shoulders) / actor.body.arm_m
    effort = _LEANS + 3 * drops + 6 * np.maximum(stretch - actor.rng.uniform(0.78, 0.92), 0)
    best = np.where(stretch < 0.97, effort, np.inf).argmin()
    if stretch[best] >= 0.97:
        raise DeadEndError("out of reach")
    actor.bend.move(start_s, duration_s, bends[best])
    actor.hip_height.move(start_s, duration_s, [upright_m - drops[best]])


def straighten(actor: Actor, duration_s: float) -> None:
    actor.bend.move(actor.now_s, duration_s, (0, actor.recline_rad + actor.rng.uniform(0, 0.08), 0))
    if actor.seat is None:
        actor.hip_height.move(actor.now_s, duration_s, [actor.standing_hip_m])


def reach_time_s(actor: Actor, point: Array) -> float:
    """Longer for a longer way."""
    return actor.seconds(0.8, 1.6) * (0.55 + 0.65 * float(length(point[:2] - actor.xy)))


def reach(actor: Actor, side: int, point: Array, start_s: float, duration_s: float) -> None:
    """In an arc, which clears the edge of a table."""
    hand = actor.hands[side]
    lean_towards(actor, side, point, start_s - 0.05, duration_s)
    hand.goal.move(start_s, duration_s, anchored(Anchor.WORLD, point), skew=0.75)
    hand.offset.bump(start_s, 0.9 * duration_s, (-0.04, 0.02 * SIDES[side], actor.rng.uniform(0.05, 0.11)))
    hand.swing.move(start_s, duration_s / 2, [0])
    actor.contacts.append((start_s + duration_s, side, point))


def withdraw(actor: Actor, side: int, duration_s: float) -> None:
    hand = actor.hands[side]
    hand.goal.move(actor.now_s, duration_s, hand.rest)
    hand.offset.bump(actor.now_s, duration_s, (-0.04, 0, 0.08))
    hand.shape.move(actor.now_s, duration_s, (0.9, 0.3, 0) if actor.seat else RELAXED)
    hand.swing.move(actor.now_s, duration_s, [actor.seat is None])


def rest_hands(actor: Actor, goals: list[Array], duration_s: float, palm_down: float = 0.0) -> None:
    """Gives the hands new places to rest, and sends the free ones there."""
    for hand, goal in zip(actor.hands, goals, strict=True):
        hand.rest = goal
        if hand.hold is None:
            hand.goal.move(actor.now_s, duration_s, goal)
            hand.shape.move(actor.now_s, duration_s, (palm_down, 0.3, 0))
