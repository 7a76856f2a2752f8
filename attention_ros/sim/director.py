"""Turns a task's steps into movement."""

from collections.abc import Callable

import numpy as np

from attention_ros.scene import Array
from attention_ros.sim import handling, idling
from attention_ros.sim.chance import pick
from attention_ros.sim.item import Item
from attention_ros.sim.props import near, provide
from attention_ros.sim.space import bearing, length
from attention_ros.sim.stage import Stage
from attention_ros.sim.tasks import Gesture, repertoire


class Director:
    """Building one lays out the task's props. The methods after `perform` are the verbs of `tasks.yaml`."""

    def __init__(self, stage: Stage, name: str) -> None:
        self.stage, self.name = stage, name
        rng, task = stage.actor.rng, repertoire().tasks[name]
        around = np.array((*(rng.choice(stage.floor.places) if stage.mobile else stage.actor.xy), 0.8))
        cast: dict[str, Item | Gesture] = dict(repertoire().gestures)
        self._steps: list[tuple[Callable[..., None], list[Item | Gesture]]] = []
        for step in task.steps:
            verb, *words = (word if isinstance(word, str) else pick(rng, word) for word in step)
            for word in words:
                if word not in cast:
                    kind = pick(rng, task.roles.get(word, (word,)))
                    cast[word] = item = provide(stage, kind, around, task.stands_on.get(word))
                    around = item.position
            self._steps.append((getattr(self, verb), [cast[word] for word in words]))

    def perform(self) -> None:
        self.stage.task = self.name
        for verb, arguments in self._steps:
            verb(*arguments)
        self.stage.task = "idle"

    def take(self, item: Item) -> None:
        handling.take(self.stage, item)

    def use(self, item: Item, gesture: Gesture, target: Item | None = None) -> None:
        handling.use(self.stage, item, gesture, target)

    def operate(self, item: Item, gesture: Gesture) -> None:
        handling.operate(self.stage, item, gesture)

    def put(self, item: Item) -> None:
        """Back where it was if that is close by, or else on the nearest free place."""
        actor = self.stage.actor
        if length(item.position[:2] - actor.xy) < (0.7 if self.stage.mobile else 1):
            handling.put(self.stage, item, item.position, None)
        else:
            self._put_near(item, actor.ahead((0.45, 0, 0.8)), 0.15)

    def put_away(self, item: Item) -> None:
        """Anywhere, which may be across the room."""
        self._put_near(item, self.stage.actor.ahead((0, 0, 0.8)), 30)

    def put_by(self, item: Item, target: Item) -> None:
        self._put_near(item, target.point((target.size[0] / 2, 0, target.top_m / 2)), 0.02, target)

    def put_on(self, item: Item, target: Item) -> None:
        below = self.stage.now(target)
        floor_m = below.top_m * (0.4 if below.kind.shape == "round" else 1)
        handling.put(self.stage, item, below.point((0, 0, floor_m)), target)

    def idle(self) -> None:
        idling.idle(self.stage)

    def wait(self) -> None:
        idling.wait(self.stage)

    def pass_by(self, item: Item) -> None:
        """As the first thing in an episode, it opens with the person already on their mark."""
        stage, actor = self.stage, self.stage.actor
        start_xy, end_xy = idling.passing_places(stage, item)
        opening = all(activity.task == "idle" for activity in actor.activities)
        line = stage.floor.route(start_xy, end_xy)
        stage.note("walk", "none")
        stage.walk(stage.floor.route(actor.xy, start_xy), float(bearing(end_xy - start_xy)))
        if opening:
            actor.begin_s = actor.now_s
        idling.wait(stage)
        idling.stroll(stage, line)

    def _put_near(self, item: Item, point: Array, scatter_m: float, target: Item | None = None) -> None:
        stage = self.stage
        place, surface = stage.room.reserve(stage.actor.rng, item, near(stage, point, scatter_m))
        if target and target.distance_m(place[:2]) > 0.5:
            target = None
        far = length(place[:2] - stage.actor.xy) > 1.3
        handling.put(stage, item, place, target or (surface if far and surface.kind.label else None))
