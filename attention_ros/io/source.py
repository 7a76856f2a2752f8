"""What every source of pictures has in common."""

import logging
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator

from attention_ros.errors import UserError
from attention_ros.io.encodings import BadImage
from attention_ros.scene import Frame

_log = logging.getLogger(__name__)


class Source(ABC):
    """Frames in order. Iterating again starts a recording afresh and reconnects a live source.

    `name` is safe to show. `frame_count` is None where it is not known beforehand. `dropped` counts the pictures of
    the latest pass that could not be decoded, by cause.
    """

    live = False

    def __init__(self, name: str) -> None:
        self.name = name
        self.frame_count: int | None = None
        self.dropped: Counter[str] = Counter()

    @abstractmethod
    def _read(self) -> Iterator[Frame | BadImage]: ...

    def __iter__(self) -> Iterator[Frame]:
        self.dropped.clear()
        good, reason, depth_reported = 0, "it is empty", False
        for item in self._read():
            if isinstance(item, BadImage):
                self.dropped[item.cause] += 1
                reason = str(item)
                continue
            if item.depth_problem and not depth_reported:
                depth_reported = True
                _log.warning("%s: depth is left out: %s", self.name, item.depth_problem)
            good += 1
            yield item
        if not good:
            raise UserError(f"{self.name} holds no picture that can be read ({reason}); check the recording")
        if self.dropped:
            causes = ", ".join(f"{count} {cause}" for cause, count in self.dropped.most_common())
            total = self.dropped.total()
            _log.warning("%s: dropped %d of %d frames (%s)", self.name, total, total + good, causes)
