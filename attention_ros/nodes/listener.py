"""The attention node's answers as a consumer should take them: fresh, or not at all."""

import enum
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rclpy.node import Node

from attention_ros.messages import topics
from attention_ros.messages.read import attended_from, stamp_of
from attention_ros.messages.write import Message
from attention_ros.nodes.ros import subscribe

MAX_AGE_S = 0.5


class Verdict(enum.Enum):
    ATTENDING = "attending"
    NOTHING = "nothing"
    CANNOT_TELL = "cannot_tell"


@dataclass(frozen=True)
class AttendedObject:
    """`xyxy` is in the pixels of the picture `stamp_ns`; `held_s` is how long it has been this person's top object."""

    id: str
    label: str
    xyxy: tuple[float, ...]
    score: float
    person: str
    stamp_ns: int
    held_s: float


class AttentionListener:
    """Ages count from a message's arrival, not its stamp, since cameras' clocks cannot be trusted."""

    def __init__(self, node: Node, namespace: str = "", max_age_s: float = MAX_AGE_S) -> None:
        self._node, self._max_age_s = node, max_age_s
        # One attribute, replaced whole, because the tree may tick in another thread than the one that spins.
        self._newest: tuple[float, list[AttendedObject]] | None = None
        prefix = f"/{namespace.strip('/')}/".replace("//", "/") if namespace else ""
        self._subscriptions = [
            subscribe(node, topic.type, prefix + topic.name, callback, 1)
            for topic, callback in ((topics.STATE, self._on_state), (topics.OBJECTS, self._on_objects))
        ]

    def current(self) -> list[AttendedObject] | None:
        """Each person's top object, best first. Empty is "nothing", and None is "cannot tell"."""
        newest = self._newest
        return newest[1] if newest and time.monotonic() - newest[0] <= self._max_age_s else None

    def close(self) -> None:
        while self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.pop())

    def _on_state(self, message: Message, delivery: Mapping[str, Any]) -> None:
        if message.data == topics.NO_INPUT:
            self._newest = None

    def _on_objects(self, message: Message, delivery: Mapping[str, Any]) -> None:
        # It may have waited in the queue while nobody spun the node.
        queued_s = max(time.time_ns() - (delivery.get("received_timestamp") or time.time_ns()), 0) / 1e9
        arrived_s = time.monotonic() - queued_s
        before_s, before = self._newest or (arrived_s, [])
        step_s = arrived_s - before_s
        held_s = {(each.person, each.id): each.held_s + step_s for each in before if step_s <= self._max_age_s}
        objects = []
        for person, attended in attended_from(message).items():
            id_, label, xyxy, score = attended.ids[0], attended.labels[0], attended.xyxy[0], attended.scores[0]
            held = held_s.get((person, id_), 0.0)
            objects.append(
                AttendedObject(id_, label, tuple(xyxy.tolist()), float(score), person, stamp_of(message), held)
            )
        self._newest = arrived_s, objects
