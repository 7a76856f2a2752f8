"""What a live robot published, read back from its bag as a result for each of the bag's pictures."""

import logging
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from attention_ros import geometry
from attention_ros.errors import UserError
from attention_ros.io.bag_source import BagSource, picture_topics
from attention_ros.io.bags.reader import Bag
from attention_ros.io.pairing import StampBuffer
from attention_ros.messages import topics
from attention_ros.messages.read import attended_from, detections_from, observation_from, stamp_of
from attention_ros.scene import Attention, Objects, Observation, Result

STANDS_NS = 500_000_000
"""A robot that skips frames is judged on its latest answer, for this long."""

_log = logging.getLogger(__name__)
_WAITING = 256


def holds_answers(bag: Bag) -> bool:
    return bool(_topic(bag, topics.OBJECTS) and _topic(bag, topics.PEOPLE))


class Published:
    """The object memory is not published, so the candidates are the detector's latest look, if that was recorded."""

    def __init__(self, bag: Bag, image_topic: str | None = None) -> None:
        if not holds_answers(bag):
            raise UserError(
                f"{bag.path} lacks /{topics.OBJECTS.name} or /{topics.PEOPLE.name}; record both, or name another model"
            )
        self._bag, self._image_topic = bag, image_topic
        self._people, self._objects, self._detections = (
            _topic(bag, topic) for topic in (topics.PEOPLE, topics.OBJECTS, topics.DETECTIONS)
        )
        self.candidates_known = bool(self._detections)

    def __iter__(self) -> Iterator[Result]:
        if picture_topics(self._bag):
            stamps = BagSource(self._bag, self._image_topic, depth=False).stamps()
        else:
            _log.warning("%s has no pictures, so frames are numbered by its people messages", self._bag.path)
            stamps = [message and stamp_of(message) for _, message in self._bag.messages([self._people])]
        matched = 0
        for index, answer in _standing(stamps, self._answers()):
            stamp_ns = stamps[index]
            if stamp_ns is not None and 0 <= stamp_ns - answer.observation.stamp_ns <= STANDS_NS:
                matched += stamp_ns == answer.observation.stamp_ns
                yield replace(answer, observation=replace(answer.observation, index=index, stamp_ns=stamp_ns))
        if not matched:
            raise UserError(
                f"no answer in {self._bag.path} has the stamp of one of its pictures; "
                "record the image topic that the nodes used, and name it with --topic"
            )

    def _answers(self) -> Iterator[Result]:
        """Joins the people and objects of each frame, whichever was recorded first."""
        people: StampBuffer[Any] = StampBuffer(_WAITING)
        objects: StampBuffer[Any] = StampBuffer(_WAITING)
        seen, candidates = None, Objects.empty()
        for topic, message in self._bag.messages([self._people, self._objects, self._detections]):
            if message is None:
                continue
            if topic == self._detections:
                candidates = detections_from(message)
                continue
            own, other = (people, objects) if topic == self._people else (objects, people)
            partner = other.take(stamp_of(message))
            if partner is None:
                own.add(stamp_of(message), message)
                continue
            people_message, objects_message = (message, partner) if topic == self._people else (partner, message)
            seen = observation_from(people_message, seen)
            yield result_from(seen, candidates, attended_from(objects_message))


def _topic(bag: Bag, topic: topics.Topic) -> str:
    """The topic's name in any namespace; empty where the bag lacks it."""
    found = [name for name in bag.topics(topic.type) if f"/{name}".endswith(f"/{topic.name}")]
    if len(found) > 1:
        raise UserError(f"{bag.path} holds both {found[0]} and {found[1]}; record one robot's topics in a bag")
    return found[0] if found else ""


def result_from(seen: Observation, candidates: Objects, attended: dict[str, Objects]) -> Result:
    ids = seen.people.ids
    attention = tuple(Attention(person_id, attended.get(person_id, Objects.empty())) for person_id in ids)
    return Result(seen, candidates, attention, ids[geometry.areas(seen.people.xyxy).argmax()] if ids else None)


def _standing(stamps: list[int | None], answers: Iterator[Result]) -> Iterator[tuple[int, Result]]:
    """Each frame's number with its own answer, or else the one before. Stamps may repeat, as in a looped bag."""
    frames_at: dict[int | None, list[int]] = defaultdict(list)
    for index, stamp_ns in enumerate(stamps):
        frames_at[stamp_ns].append(index)
    latest, start, earliest = None, 0, 0
    for answer in answers:
        frames = frames_at.get(answer.observation.stamp_ns, [])
        if (position := bisect_left(frames, earliest)) == len(frames):
            continue
        if latest is not None:
            yield from ((index, latest) for index in range(start, frames[position]))
        latest, start, earliest = answer, frames[position], frames[position] + 1
    if latest is not None:
        yield from ((index, latest) for index in range(start, len(stamps)))
