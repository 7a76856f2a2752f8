"""A bag as a source of frames: finds the camera's topics and pairs them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from attention_ros.errors import UserError
from attention_ros.io.bags.reader import Bag
from attention_ros.io.encodings import BadImage, frame_from, has_colour, is_depth, same_frame_id
from attention_ros.io.pairing import CameraPairing, Paired
from attention_ros.io.source import Source
from attention_ros.messages import topics
from attention_ros.messages.read import stamp_of
from attention_ros.scene import Frame

_MAX_WAIT_S, _MAX_WAITING = 1.0, 32


def picture_topics(bag: Bag) -> list[str]:
    return bag.topics(topics.IMAGE.type, topics.COMPRESSED_IMAGE.type)


class BagSource(Source):
    """Frames keep their header's stamp, and are numbered by their place on the colour topic."""

    def __init__(self, bag: Bag, topic: str | None = None, depth: bool = True) -> None:
        super().__init__(str(bag.path))
        self._bag = bag
        images = self._samples(picture_topics(self._bag))
        depths = {name: sample for name, sample in images.items() if _holds_depth(name, sample)}
        self.topic = self._named(topic, images) if topic else self._only_colour(images, depths)
        depths.pop(self.topic, None)
        colour = images[self.topic]
        self.depth_topic = self._partner(depths, colour) if depth else None
        self.info_topic = self._partner(self._samples(self._bag.topics(topics.CAMERA_INFO.type)), colour)
        self.frame_count = sum(count for channel, count in self._bag.counts.items() if channel.topic == self.topic)

    def stamps(self) -> list[int | None]:
        """Each frame's stamp, without decoding it; None for a broken message."""
        return [None if message is None else stamp_of(message) for _, message in self._bag.messages([self.topic])]

    def _samples(self, names: list[str]) -> dict[str, Any]:
        return {name: sample for name in names if (sample := self._bag.first(name)) is not None}

    def _named(self, topic: str, images: dict[str, Any]) -> str:
        for wanted in (topic.strip("/"), f"{topic.strip('/')}/compressed"):
            for name in images:
                if name.strip("/") == wanted:
                    return name
        there = ", ".join(images) or self._bag.contents()
        raise UserError(f"{self.name} has no pictures on {topic}; choose --topic from what it holds: {there}")

    def _only_colour(self, images: dict[str, Any], depths: dict[str, Any]) -> str:
        pictures = [name for name in images if name not in depths]
        pictures = [name for name in pictures if not name.endswith(topics.OVERLAY.name)] or pictures
        pictures = [name for name in pictures if name.rpartition("/compressed")[0] not in pictures]
        if not pictures:
            raise UserError(f"{self.name} has no colour topic, only {self._bag.contents()}; record the camera's image")
        best = [name for name in pictures if has_colour(images[name])] or pictures
        if len(best) > 1:
            raise UserError(f"{self.name} has several image topics; choose one with --topic: {', '.join(pictures)}")
        return best[0]

    def _partner(self, samples: dict[str, Any], colour: Any) -> str | None:
        """The topic of the colour camera's frame id, and failing that or among several, the nearest by name."""
        parts = set(self.topic.split("/"))
        return max(
            samples,
            key=lambda name: (same_frame_id(samples[name], colour), len(parts & set(name.split("/")))),
            default=None,
        )

    def _read(self) -> Iterator[Frame | BadImage]:
        for index, paired in enumerate(self._paired()):
            if paired is None:
                yield BadImage("broken message")
                continue
            try:
                frame = frame_from(index, *paired)
            except BadImage as error:
                yield error
                continue
            if self.depth_topic and paired.depth is None:
                frame = replace(frame, depth_problem=f"{self.depth_topic} has no message at this frame's stamp")
            yield frame

    def _paired(self) -> Iterator[Paired | None]:
        pairing = CameraPairing(bool(self.depth_topic), bool(self.info_topic), _MAX_WAIT_S, _MAX_WAITING)
        add = {self.topic: pairing.add_colour, self.depth_topic: pairing.add_depth, self.info_topic: pairing.add_info}
        for topic, message in self._bag.messages([name for name in add if name]):
            if message is not None:
                yield from add[topic](message)
            elif topic == self.topic:
                yield from pairing.flush()
                yield None
        yield from pairing.flush()


def _holds_depth(topic: str, sample: Any) -> bool:
    return is_depth(sample) or ("depth" in topic.lower() and not has_colour(sample))
