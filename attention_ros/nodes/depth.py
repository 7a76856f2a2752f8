"""The attention node's depth: each people message, joined to the depth of its picture."""

import time
from collections.abc import Callable
from typing import Any

from attention_ros.messages import topics
from attention_ros.messages.read import stamp_of
from attention_ros.messages.write import Message
from attention_ros.nodes.base import StageNode
from attention_ros.scene import Depth, Observation

_MOST_KEPT, _MOST_BYTES = 16, 128 << 20
_FLOWING_S = 0.5
_PATIENCE_S = 0.05


class DepthJoin:
    """Depth leaves the camera node before the picture's people are found, so it is nearly always here first.

    While depth flows, people wait for theirs until the next people, or for a moment, and then go on without.
    """

    def __init__(self, node: StageNode[Any], callback: Callable[[Message, Message | None], None]) -> None:
        self._node, self._callback = node, callback
        self._kept: dict[int, Message] = {}
        self._info: Message | None = None
        self._waiting: Message | None = None
        self._offered_s = 0.0
        self._inputs = (
            node.listen(topics.DEPTH.name, [topics.DEPTH.type], self._on_depth, depth=5),
            node.listen(topics.CAMERA_INFO.name, [topics.CAMERA_INFO.type], self._on_info),
        )

    @property
    def flowing(self) -> bool:
        return self._inputs[0].heard and self._inputs[0].silence_s < _FLOWING_S

    def close(self) -> None:
        for each in self._inputs:
            self._node.stop_listening(each)

    def offer(self, people: Message) -> None:
        self._release()
        self._waiting, self._offered_s = people, time.monotonic()
        if not self.flowing or stamp_of(people) in self._kept:
            self._release()

    def tick(self) -> None:
        if time.monotonic() - self._offered_s >= _PATIENCE_S:
            self._release()

    def decoded(self, people: Message, observation: Observation, depth: Message | None) -> Depth | None:
        if depth is None:
            return Depth(depth_problem="no depth has the people's stamp") if self.flowing else None
        from attention_ros.io.encodings import depth_from  # without depth, this node has no need of OpenCV

        # Only a message with someone in it tells the picture's size.
        size = observation.size if len(observation.people) and all(observation.size) else (depth.width, depth.height)
        return depth_from(people, size, depth, self._info)

    def _on_info(self, message: Message) -> None:
        self._info = message

    def _on_depth(self, message: Message) -> None:
        self._kept.pop(stamp_of(message), None)  # where stamps are frozen, the newest is the one meant
        self._kept[stamp_of(message)] = message
        while len(self._kept) > min(_MOST_KEPT, _MOST_BYTES // (len(message.data) + 1) + 2):
            del self._kept[next(iter(self._kept))]
        if self._waiting and stamp_of(self._waiting) == stamp_of(message):
            self._release()

    def _release(self) -> None:
        people, self._waiting = self._waiting, None
        if people is not None:
            self._callback(people, self._kept.pop(stamp_of(people), None))
