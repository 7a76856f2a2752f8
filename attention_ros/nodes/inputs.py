"""A subscription that fits itself to its publisher, and can say why nothing arrives."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription

from attention_ros.messages import topics
from attention_ros.messages.write import Message
from attention_ros.nodes.ros import subscribe

IMAGE_TYPES = (topics.IMAGE.type, topics.COMPRESSED_IMAGE.type)
_LOOK_AGAIN_S = 0.5


class Input:
    """Keeps only the newest `depth` messages, and tells `overtaken` how many it missed.

    A best-effort subscriber would fit every publisher, but loses most large pictures. So this one subscribes once
    it has seen the publishers, with their type, and reliably where all of them are reliable.
    """

    def __init__(
        self,
        node: Node,
        topic: str,
        types: Sequence[str],
        callback: Callable[[Message], None],
        depth: int = 1,
        overtaken: Callable[[int], None] = lambda count: None,
    ) -> None:
        self.name = node.resolve_topic_name(topic)
        self._node, self._topic, self._types, self._depth = node, topic, types, depth
        self._callback, self._overtaken = callback, overtaken
        self._subscription: Subscription | None = None
        self._fit: tuple[str, QoSProfile] | None = None
        self._sequence_number: int | None = None
        self.heard = False
        self._heard_s, self._looked_s = time.monotonic(), -math.inf
        self.connect()

    @property
    def silence_s(self) -> float:
        return time.monotonic() - self._heard_s

    def connect(self) -> None:
        """Call it often: while messages arrive it costs nothing, and the longer none does, the less often it looks."""
        if self._subscription and self.silence_s < _LOOK_AGAIN_S:
            return
        if time.monotonic() - self._looked_s < min(self.silence_s / 20, _LOOK_AGAIN_S):
            return
        self._looked_s = time.monotonic()
        publishers = [p for p in self._node.get_publishers_info_by_topic(self._topic) if p.topic_type in self._types]
        if not publishers:
            return
        reliable = all(p.qos_profile.reliability == ReliabilityPolicy.RELIABLE for p in publishers)
        latched = all(p.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL for p in publishers)
        type_name = publishers[-1].topic_type
        # An old calibration is still true, which cannot be said of an old picture.
        keep_old = latched and type_name == topics.CAMERA_INFO.type
        qos = QoSProfile(
            depth=self._depth,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if keep_old else DurabilityPolicy.VOLATILE,
        )
        if (type_name, qos) != self._fit:
            self.close()
            self._fit = type_name, qos
            self._subscription = subscribe(self._node, type_name, self._topic, self._receive, qos)

    def close(self) -> None:
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        self._fit = self._subscription = None

    def why_silent(self) -> str:
        offered = {publisher.topic_type for publisher in self._node.get_publishers_info_by_topic(self._topic)}
        if offered and offered.isdisjoint(self._types):
            cause = f"it carries {min(offered)}, not {' or '.join(self._types)}"
        else:
            cause = "its publisher sends nothing" if offered else "nobody publishes it"
        return f"no input on {self.name}: {cause}" + (self._image_topics() if self._types[0] in IMAGE_TYPES else "")

    def _image_topics(self) -> str:
        ours = {self._node.resolve_topic_name(topic.name) for topic in topics.OWN_IMAGES}
        names = [
            name
            for name, types in sorted(self._node.get_topic_names_and_types())
            if set(types) & set(IMAGE_TYPES) and name not in ours and self._node.count_publishers(name)
        ]
        return f"; other image topics: {', '.join(name for name in names if name != self.name) or 'none'}"

    def _receive(self, message: Message, delivery: Mapping[str, Any]) -> None:
        previous, number = self._sequence_number, delivery.get("publication_sequence_number")
        if previous and number and number > previous + 1:
            self._overtaken(number - previous - 1)
        self._sequence_number = number
        self._callback(message)
        self.heard, self._heard_s = True, time.monotonic()
