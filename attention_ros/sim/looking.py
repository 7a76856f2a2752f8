"""Where the eyes go. They jump, and the head comes after them and only part of the way.

The intentions are those of Land et al. (1999), as Wei et al. (2017) use them: `locate` a thing, `direct` the hand to
it, `guide` one thing to another, `check` how it is going.
"""

import numpy as np

from attention_ros.scene import Array
from attention_ros.sim.actor import Actor, Anchor, Fixation, anchored
from attention_ros.sim.item import Item
from attention_ros.sim.room import Room
from attention_ros.sim.space import UP, bearing, length, wrap


def look(actor: Actor, start_s: float, intention: str, point: Array) -> None:
    """Looks at a still point of the world."""
    _fixate(actor, Fixation(start_s, intention, point), anchored(Anchor.WORLD, point))


def look_at_held(actor: Actor, start_s: float, item: Item, from_neck: Array) -> None:
    _fixate(actor, Fixation(start_s, "check", item.middle, item), anchored(Anchor.NECK, from_neck))


def _fixate(actor: Actor, fixation: Fixation, head_goal: Array) -> None:
    actor.fixations = [earlier for earlier in actor.fixations if earlier.start_s < fixation.start_s] + [fixation]
    actor.head_goal.move(fixation.start_s - 0.05, actor.seconds(0.45, 0.7), head_goal, skew=0.8)


def glance(actor: Actor, room: Room, start_s: float, widest_rad: float = 1.2) -> None:
    """At something in front that has nothing to do with the task, or else at the floor."""
    root = actor.root(start_s + 0.3)
    things = [item for item in room.furniture + room.props if item.kind.solid and item not in actor.held]
    points = np.array([item.position + 0.9 * item.top_m * UP for item in things])
    offsets = points[:, :2] - root[:2]
    ahead = np.flatnonzero((abs(wrap(bearing(offsets) - root[2])) < widest_rad) & (length(offsets) > 0.45))
    floor = np.array((root[0] + 1.5 * np.cos(root[2]), root[1] + 1.5 * np.sin(root[2]), 0))
    look(actor, start_s, "locate", points[actor.rng.choice(ahead)] if len(ahead) else floor)


def look_around(actor: Actor, room: Room, start_s: float, end_s: float, widest_rad: float = 1.2) -> None:
    while start_s < end_s:
        glance(actor, room, start_s, widest_rad)
        start_s += actor.rng.uniform(0.7, 2.2)


def watch_the_way(actor: Actor, room: Room, start_s: float, end_s: float, goal: Array | None) -> None:
    """While walking: mostly the goal once it is in front, otherwise the floor ahead, and now and then a glance."""
    while start_s < end_s - 0.3:
        root, chance = actor.root(start_s + 0.5), actor.rng.random()
        in_front = goal is not None and abs(wrap(bearing(goal[:2] - root[:2]) - root[2])) < 1.1
        if goal is not None and in_front and (chance < 0.7 or end_s - start_s < 1.4):
            look(actor, start_s, "locate", goal)
        elif chance < 0.85 and length(actor.root(end_s)[:2] - root[:2]) > 1.5:
            look(actor, start_s, "locate", np.array((*actor.root(start_s + 3)[:2], 0)))
        else:
            glance(actor, room, start_s, 0.7)
        start_s += actor.rng.uniform(0.5, 1.0)
