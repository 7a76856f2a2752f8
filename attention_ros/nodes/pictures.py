"""The camera node's pictures, as the other nodes take them."""

from collections import deque
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from attention_ros.io.encodings import BadImage, frame_from
from attention_ros.messages import topics
from attention_ros.messages.read import stamp_of
from attention_ros.messages.write import Message
from attention_ros.nodes.base import StageNode
from attention_ros.nodes.inputs import IMAGE_TYPES, Input
from attention_ros.scene import Frame

_Item = TypeVar("_Item")
_MOST_PICTURES = 64
_MOST_BYTES = 128 << 20


def listen_to_camera(node: StageNode[Any], callback: Callable[[Message], None], newest_only: bool) -> Input:
    topic = topics.COMPRESSED_IMAGE if node.settings.compressed else topics.IMAGE
    return node.listen(topic.name, IMAGE_TYPES, callback, depth=1 if newest_only else 10, count=newest_only)


def decoded(node: StageNode[Any], image: Message) -> Frame | None:
    """None for a bad picture, which is counted with its cause."""
    try:
        return frame_from(0, image)
    except BadImage as error:
        node.health.dropped(error.cause, detail=str(error))
        return None


class PictureJoin(Generic[_Item]):
    """Calls back once the newest item and the picture with its stamp are both here, whichever came first.

    Pictures wait undecoded, and those before one that was used are let go.
    """

    def __init__(self, node: StageNode[Any], callback: Callable[[Message, _Item], None]) -> None:
        self._callback = callback
        self._kept: deque[tuple[int, Message]] = deque(maxlen=_MOST_PICTURES)
        self._waiting: tuple[int, _Item] | None = None
        self.images = listen_to_camera(node, self._keep, newest_only=False)

    def offer(self, stamp_ns: int, item: _Item) -> None:
        self._waiting = stamp_ns, item
        self._join()

    def _keep(self, image: Message) -> None:
        self._kept.append((stamp_of(image), image))
        while len(self._kept) > max(_MOST_BYTES // max(len(image.data), 1), 2):
            self._kept.popleft()
        self._join()

    def _join(self) -> None:
        if self._waiting is None:
            return
        stamp_ns, item = self._waiting
        # Where stamps are frozen, every picture matches and the newest is the one meant.
        if places := [place for place, (kept_ns, _) in enumerate(self._kept) if kept_ns == stamp_ns]:
            for _ in range(places[-1]):
                self._kept.popleft()
            self._waiting = None
            self._callback(self._kept[0][1], item)
