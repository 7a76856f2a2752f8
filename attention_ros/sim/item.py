"""One thing in a room, and the simple shape that stands for it in the ground truth."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import numpy as np
from numpy.random import Generator

from attention_ros.scene import Array
from attention_ros.sim.catalogue import Kind, Model, kinds
from attention_ros.sim.chance import pick
from attention_ros.sim.space import length, rotation, turn

_CORNERS = np.array(list(product((False, True), repeat=3)))
_BOX_EDGES = np.array([(a, b) for a, b in combinations(_CORNERS, 2) if (a != b).sum() == 1])


@dataclass(eq=False)
class Item:
    """`position` is the middle of its base, and `yaw` the way its front faces, before anybody moves it."""

    name: str
    model: Model
    colour: Array
    position: Array
    yaw: float = 0.0

    @classmethod
    def draw(cls, rng: Generator, name: str, model: Model | None = None) -> Item:
        kind = kinds()[name]
        colour = rng.uniform(0.15, 1, 3) if kind.tinted and rng.random() < 0.6 else np.array(kind.colour)
        return cls(name, model or pick(rng, kind.models), colour, np.zeros(3))

    @property
    def kind(self) -> Kind:
        return kinds()[self.name]

    @cached_property
    def size(self) -> Array:
        return np.array(self.model.size_m)

    @property
    def top_m(self) -> float:
        return self.model.top_m or self.model.size_m[2]

    @property
    def radius_m(self) -> float:
        return float(self.size[:2].max() if self.kind.shape == "round" else length(self.size[:2])) / 2

    @property
    def middle(self) -> Array:
        """In its own frame."""
        return self.size * (0, 0, 0.5)

    def point(self, local: Array | tuple[float, float, float]) -> Array:
        return self.position + turn(rotation(self.yaw), local)

    def distance_m(self, xy: Array) -> Array:
        """From points (..., 2) to its footprint; negative inside."""
        local = (xy - self.position[:2]) @ rotation(self.yaw)[:2, :2]
        beyond = np.abs(local) - self.size[:2] / 2
        return length(np.maximum(beyond, 0)) + np.minimum(np.maximum(beyond[..., 0], beyond[..., 1]), 0)

    @cached_property
    def blocks(self) -> Array:
        """Its bulk as boxes in its own frame, (B, 2, 3) low and high corners."""
        x, y, z = self.size * (0.5, 0.5, 1)
        if self.kind.shape == "table":
            return np.array([[(-x, -y, z - 0.05), (x, y, z)]])
        body = [(-x, -y, 0), (x, y, self.top_m)]
        return np.array([body, [(-x, -y, 0), (-0.65 * x, y, z)]] if self.kind.shape == "seat" else [body])

    @cached_property
    def edges(self) -> Array:
        """Line segments (E, 2, 3) in its own frame, whose picture has the same box as its own."""
        half = self.size * (0.5, 0.5, 1)
        if self.kind.shape == "round":
            ring = rotation(np.arange(8) * np.pi / 4)[..., 0]
            return np.stack([ring, ring + np.array((0, 0, 1))], axis=1) * half
        blocks = self.blocks if self.kind.shape == "seat" else [(half * (-1, -1, 0), half)]
        return np.concatenate([np.where(_BOX_EDGES, high, low) for low, high in blocks])


@dataclass(frozen=True, eq=False)
class Trajectory:
    """An item's `position` (T, 3) and `axes` (T, 3, 3); T is 1 for one that never moves."""

    position: Array
    axes: Array

    @classmethod
    def still(cls, item: Item) -> Trajectory:
        return cls(item.position[None], rotation(item.yaw)[None])

    def at(self, frames: Array | slice) -> Trajectory:
        return self if len(self.position) == 1 else Trajectory(self.position[frames], self.axes[frames])

    def points(self, local: Array) -> Array:
        """Points (P, 3) of the item's frame in the world, (T, P, 3)."""
        return self.position[:, None] + local @ self.axes.swapaxes(1, 2)
