"""A furnished room, and the free places on its tables and worktops."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from attention_ros.scene import Array
from attention_ros.sim.chance import DeadEndError
from attention_ros.sim.item import Item
from attention_ros.sim.space import length

Cost = Callable[[Array], Array]
"""How bad each of the places (N, 3) is; infinite for one that will not do."""


@dataclass(eq=False)
class Room:
    """It spans from the origin to `size_m`. `taken` holds x, y and radius of every place that a prop is ever put."""

    name: str
    layout: int
    size_m: Array
    furniture: list[Item] = field(default_factory=list)
    props: list[Item] = field(default_factory=list)
    taken: list[tuple[float, float, float]] = field(default_factory=list)

    def named(self, *names: str) -> list[Item]:
        return [item for item in self.furniture if item.name in names]

    def clearance_m(self, xy: Array) -> Array:
        """From points (..., 2) to the nearest wall or piece of furniture that stands on the floor."""
        clearance = np.minimum(xy, self.size_m[:2] - xy).min(axis=-1)
        for item in self.furniture:
            if item.position[2] == 0 and item.name != "rug":
                clearance = np.minimum(clearance, item.distance_m(xy))
        return clearance

    def reserve(self, rng: Generator, item: Item, cost: Cost, on: str | None = None) -> tuple[Array, Item]:
        """The cheapest free place for the item, and the surface that it is on."""
        surfaces = self.named(on) if on else [piece for piece in self.furniture if piece.kind.surface]
        margin_m = max(item.size[:2].min() / 2 + 0.02, 0.75 * item.radius_m)
        count = 90
        shares = rng.uniform((-1, -1, 1), 1, (count, 3))
        places = np.concatenate(
            [s.point(shares * (*np.maximum(s.size[:2] / 2 - margin_m, 0), s.top_m)) for s in surfaces]
        )
        costs = cost(places)
        if self.taken:
            taken = np.array(self.taken)
            gaps = length(places[:, None, :2] - taken[:, :2]) - taken[:, 2]
            costs = np.where(gaps.min(axis=1) > item.radius_m + 0.01, costs, np.inf)
        best = int(costs.argmin())
        if not np.isfinite(costs[best]):
            raise DeadEndError(f"no place for the {item.name}")
        self.taken.append((places[best, 0], places[best, 1], item.radius_m))
        return places[best], surfaces[best // count]
