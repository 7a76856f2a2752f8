"""The attention node's overlay, which exists only while someone subscribes to it."""

from typing import Any

from rclpy.publisher import Publisher

from attention_ros.messages.write import Message
from attention_ros.nodes.base import StageNode
from attention_ros.nodes.pictures import PictureJoin, decoded
from attention_ros.overlay import draw
from attention_ros.scene import Result


class LiveOverlay:
    def __init__(self, node: StageNode[Any], publisher: Publisher) -> None:
        self._node, self._publisher = node, publisher
        self._join = PictureJoin(node, self._draw)

    def show(self, result: Result) -> None:
        self._join.offer(result.observation.stamp_ns, result)

    def close(self) -> None:
        self._node.stop_listening(self._join.images)

    def _draw(self, image: Message, result: Result) -> None:
        if frame := decoded(self._node, image):
            self._publisher.publish(self._node.writer.image(draw(frame.bgr, result), image.header))
