"""One person in a room: how they get to things, and the record of what they attend to."""

from dataclasses import dataclass, field

import numpy as np

from attention_ros.scene import Array
from attention_ros.sim.actor import Activity, Actor
from attention_ros.sim.body import SIDES
from attention_ros.sim.chance import DeadEndError
from attention_ros.sim.floor import Floor
from attention_ros.sim.item import Item
from attention_ros.sim.looking import look, watch_the_way
from attention_ros.sim.reaching import rest_hands, straighten
from attention_ros.sim.room import Room
from attention_ros.sim.space import bearing, length, rotation, wrap
from attention_ros.sim.walking import travel


@dataclass(eq=False)
class Stage:
    """`moved` has a copy of each item that has been put down, where it now is."""

    room: Room
    floor: Floor
    actor: Actor
    task: str = "idle"
    moved: dict[Item, Item] = field(default_factory=dict)

    @property
    def mobile(self) -> bool:
        return self.actor.seat is None or self.actor.wheeled

    def now(self, item: Item) -> Item:
        return self.moved.get(item, item)

    def note(self, subtask: str, phase: str, target: Item | None = None, start_s: float | None = None) -> None:
        """From now on the person attends to the target, and after it to whatever is in their hands."""
        actor = self.actor
        attended = tuple(dict.fromkeys(([target] if target else []) + list(actor.held)))
        activity = Activity(actor.now_s if start_s is None else start_s, self.task, subtask, phase, attended)
        actor.activities = [old for old in actor.activities if old.start_s < activity.start_s] + [activity]

    def awkwardness(self, places: Array) -> Array:
        """How far each of (N, 3) is from where the person can be; infinite beyond their reach."""
        actor = self.actor
        if self.mobile:
            away_m = length(places[:, :2] - self.floor.nearest(places[:, :2]))
            stooping_m = 2 * np.maximum(0.7 - places[:, 2], 0)
            return np.where(away_m < (0.7 if actor.wheeled else 0.62), away_m + stooping_m, np.inf)
        offsets = places[:, :2] - actor.xy
        away_m, angle = length(offsets), abs(wrap(bearing(offsets) - actor.heading))
        # A high table stops the trunk from leaning far.
        limit_m = np.where(places[:, 2] > 0.65, 0.72, 0.88) * actor.body.scale
        return np.where((away_m < limit_m) & (angle < 1.5), away_m + 0.15 * angle, np.inf)

    def walk(self, line: Array, heading: float, goal: Array | None = None) -> None:
        actor, start_s = self.actor, self.actor.now_s
        straighten(actor, 0.6)
        if actor.seat is None:
            rest_hands(actor, actor.hanging(), 0.7)
        travel(actor, line, heading)
        watch_the_way(actor, self.room, start_s + 0.5 * (goal is not None), actor.now_s, goal)

    def approach(self, point: Array, side: int, target: Item | None, front: float | None = None) -> float:
        """Goes to where the hand can get at the point, from the direction `front` if it matters.

        Returns by how many seconds a reach may begin before the last step ends.
        """
        actor = self.actor
        look(actor, actor.now_s - 0.25, "locate", point)
        offset = point[:2] - actor.xy
        askew = abs(wrap(bearing(offset) - actor.heading - SIDES[side] * (0.8 if actor.wheeled else 0)))
        in_front = front is None or np.cos(bearing(-offset) - front) > 0.6
        if not self.mobile or (0.3 < length(offset) < 0.68 and askew < 0.85 and in_front):
            return 0.0
        xy, heading = self._standpoint(point, side, front)
        self.note("carry" if actor.held else "approach", "approach" if target else "use", target)
        self.walk(self.floor.route(actor.xy, xy), heading, point)
        return 0.0 if actor.wheeled else actor.rng.uniform(0.2, 0.5)

    def _standpoint(self, point: Array, side: int, front: float | None) -> tuple[Array, float]:
        actor, places = self.actor, self.floor.places
        offsets = point[:2] - places
        away_m = length(offsets)
        costs = 4 * abs(away_m - actor.rng.uniform(0.42, 0.56)) + 0.5 * length(places - actor.xy)
        if front is not None:
            costs += 2 * (1 - np.cos(bearing(-offsets) - front))
        best = np.where(away_m < 0.8, costs, np.inf).argmin()
        if away_m[best] >= 0.8:
            raise DeadEndError("nowhere to stand")
        if not actor.wheeled:
            return places[best], float(bearing(offsets[best])) - SIDES[side] * actor.rng.uniform(-0.1, 0.45)
        headings = bearing(offsets[best]) - SIDES[side] * np.linspace(0.4, 1.6, 7)
        toes_clear = self.room.clearance_m(places[best] + 0.55 * rotation(headings)[:, :2, 0]) > 0.17
        if not toes_clear.any():
            raise DeadEndError("no space for the footrests")
        return places[best], float(headings[toes_clear.argmax()])
