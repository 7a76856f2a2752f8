"""A camera that already publishes ROS topics, as the camera node's source."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from attention_ros.errors import UserError
from attention_ros.io.encodings import BadImage, frame_from
from attention_ros.io.pairing import CameraPairing, Paired
from attention_ros.messages import topics
from attention_ros.messages.write import Message
from attention_ros.nodes.base import StageNode
from attention_ros.nodes.inputs import IMAGE_TYPES, Input
from attention_ros.nodes.settings import SILENT_S, TOPIC_PATTERN, CameraNodeSettings
from attention_ros.scene import Frame


def is_topic(source: str) -> bool:
    """`/camera/image` is a topic, while `/dev/video9` and `/home/me/bag` are paths even if nothing is there."""
    if not source.startswith("/") or not re.match(TOPIC_PATTERN, source):
        return False
    path = Path(source)
    return not (path if path.parent == Path("/") else path.parent).exists()


class Relay:
    """Pairs colour with depth and camera info. While either of those is silent, colour goes on without waiting."""

    def __init__(self, node: StageNode[CameraNodeSettings], publish: Callable[[Frame, Message], None]) -> None:
        self._node, self._publish = node, publish
        settings = node.settings
        if settings.source in (node.resolve_topic_name(topic.name) for topic in topics.OWN_IMAGES):
            raise UserError(f"{settings.source} is one of our own outputs; name the camera driver's topic")
        if settings.tracks:
            raise UserError("tracks can only be replayed beside their recording; name that as the source")
        self._pairing = CameraPairing(bool(settings.depth), bool(settings.camera_info))
        self._depth = self._info = None
        if settings.camera_info:
            add_info = partial(self._add, self._pairing.add_info)
            self._info = node.listen(settings.camera_info, [topics.CAMERA_INFO.type], add_info)
        if settings.depth:
            self._depth = node.listen(settings.depth, IMAGE_TYPES, partial(self._add, self._pairing.add_depth), depth=2)
        self._colour = node.listen(settings.source, IMAGE_TYPES, self._add_colour, count=True)

    def problem(self) -> str:
        return self._colour.why_silent() if self._colour.silence_s > SILENT_S else ""

    def missing_partner(self) -> str:
        return self._silent_partner.why_silent() if self._silent_partner else ""

    @property
    def _silent_partner(self) -> Input | None:
        if self._depth and self._depth.silence_s > SILENT_S:
            return self._depth
        # Camera info may be sent just once.
        return self._info if self._info and not self._info.heard and self._info.silence_s > SILENT_S else None

    def _add_colour(self, message: Message) -> None:
        self._add(self._pairing.add_colour, message)
        if self._silent_partner:
            self._pass_on(self._pairing.flush())

    def _add(self, add: Callable[[Message], list[Paired]], message: Message) -> None:
        self._pass_on(add(message))

    def _pass_on(self, ready: list[Paired]) -> None:
        for paired in ready:
            try:
                self._publish(frame_from(0, *paired), paired.colour.header)
            except BadImage as error:
                self._node.health.dropped(error.cause, detail=str(error))
