"""The score that one person's movement is played from: a curve for each part of the body, and what it all means."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from attention_ros.scene import Array
from attention_ros.sim.body import HIP_HEIGHT, SIDES, Body, Trunk
from attention_ros.sim.curve import Curve
from attention_ros.sim.item import Item
from attention_ros.sim.space import rotation, turn, vector

RELAXED = (0.0, 0.3, 0.0)


class Anchor(IntEnum):
    """What a hand's goal moves with. Offsets from the body turn with the person's heading."""

    WORLD = 0
    PELVIS = 1
    NECK = 2
    MOUTH = 3


def anchored(anchor: Anchor, offset: ArrayLike) -> Array:
    """A goal as a weighted offset and a weight for each anchor, so that a curve can blend from one to another."""
    goal = np.zeros((len(Anchor), 4))
    goal[anchor] = (*np.asarray(offset), 1)
    return goal.ravel()


@dataclass(eq=False)
class Hold:
    """An item in a hand. `grip` is the held point in its frame; `angles` are its pitch, roll and yaw to the body."""

    item: Item
    hand: int
    grip: Array
    angles: Curve
    start_s: float
    end_s: float = np.inf
    left: Item | None = None
    """A copy of the item, where it is put down."""


@dataclass(frozen=True, eq=False)
class Fixation:
    """The eyes go to `point`, which is in the item's frame where there is an item."""

    start_s: float
    intention: str
    point: Array
    item: Item | None = None


@dataclass(frozen=True, eq=False)
class Activity:
    start_s: float
    task: str
    subtask: str
    phase: str
    attended: tuple[Item, ...]


@dataclass(eq=False)
class Hand:
    """`shape` is how far the palm faces down (-1 for up), how far the fingers curl, and the palm's gap to the goal."""

    goal: Curve
    rest: Array
    shape: Curve = field(default_factory=lambda: Curve(RELAXED))
    offset: Curve = field(default_factory=lambda: Curve((0, 0, 0)))
    swing: Curve = field(default_factory=lambda: Curve([1.0]))
    hold: Hold | None = None


class Actor:
    """The score has been written up to `now_s`, and is shown from `begin_s`.

    `root` is x, y and heading; a foot is x, y, lift and heading.
    """

    def __init__(self, rng: Generator, body: Body, xy: Array, heading: float) -> None:
        self.rng, self.body = rng, body
        self.now_s = 0.0
        self.begin_s = 0.6
        self.seat: Item | None = None
        self.root = Curve((*xy, heading))
        self.hip_height = Curve([self.standing_hip_m])
        self.bend = Curve((0, 0, 0))
        self.recline_rad = 0.0
        self.feet = [Curve(self.footprint(self.root(0), side)) for side in range(2)]
        self.hands = [Hand(Curve(rest), rest) for rest in self.hanging()]
        self.head_goal = Curve(anchored(Anchor.NECK, (2, 0, -0.3)))
        self.fixations: list[Fixation] = []
        self.holds: list[Hold] = []
        self.activities: list[Activity] = []
        self.contacts: list[tuple[float, int, Array]] = []
        """When which hand has to be at what point for the episode to be believed."""

    @property
    def standing_hip_m(self) -> float:
        return (HIP_HEIGHT - 0.008 * self.body.unsteadiness) * self.body.scale

    @property
    def xy(self) -> Array:
        return self.root(self.now_s)[:2]

    @property
    def heading(self) -> float:
        return float(self.root(self.now_s)[2])

    @property
    def wheeled(self) -> bool:
        return self.seat is not None and self.seat.name == "wheelchair"

    @property
    def held(self) -> tuple[Item, ...]:
        """The one taken last comes first."""
        return tuple(hold.item for hold in reversed(self.holds) if hold.end_s > self.now_s)

    def seconds(self, low: float, high: float) -> float:
        return self.rng.uniform(low, high) / self.body.pace

    def ahead(self, offset: ArrayLike) -> Array:
        """A point given from the floor under the pelvis, in the world."""
        return np.array((*self.xy, 0)) + turn(rotation(self.heading), offset)

    def trunk(self, bend: Array, hip_height_m: Array) -> Trunk:
        x, y = self.xy
        return Trunk.posed(self.body, vector(x, y, hip_height_m), np.array(self.heading), bend)

    def footprint(self, root: Array, side: int, forward_m: float = 0.0) -> Array:
        width_m = (0.085 + 0.04 * self.body.unsteadiness) * self.body.scale
        x, y, _ = turn(rotation(root[2]), (forward_m, SIDES[side] * width_m, 0))
        return np.array((root[0] + x, root[1] + y, 0, root[2] + 0.12 * SIDES[side]))

    def hanging(self) -> list[Array]:
        offset = np.array((0.05 + 0.4 * self.body.stoop_rad, 0.225, -0.152)) * self.body.scale + self.rng.normal(
            0, 0.012, 3
        )
        return [anchored(Anchor.PELVIS, offset * (1, side, 1)) for side in SIDES]
