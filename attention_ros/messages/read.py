"""Messages of rclpy or rosbags to scene types. Pictures are decoded in `attention_ros.io.encodings`.

Other people's nodes may fill these messages, so an element with no result or with a number that is not finite
is left out.
"""

from collections import defaultdict
from math import isfinite

import numpy as np

from attention_ros.messages.topics import PERSON_PREFIX
from attention_ros.messages.write import Message
from attention_ros.scene import KEYPOINTS, UNKNOWN, Objects, Observation, People, View

_KEYPOINT_ROWS = {name: row for row, name in enumerate(KEYPOINTS)}


def stamp_of(message: Message) -> int:
    """The stamp in a message's header, in nanoseconds."""
    return int(message.header.stamp.sec) * 1_000_000_000 + int(message.header.stamp.nanosec)


def detections_from(message: Message) -> Objects:
    """The boxes of a Detection2DArray, each under its likeliest class."""
    return _objects(_sound(message))


def attended_from(message: Message) -> dict[str, Objects]:
    """The attended objects of each person who has any, best first, by person id."""
    by_person = defaultdict(list)
    for detection in _sound(message):
        names = (result.hypothesis.class_id for result in detection.results[1:])
        who = next((name for name in names if name.startswith(PERSON_PREFIX)), "")
        by_person[who.removeprefix(PERSON_PREFIX)].append(detection)
    return {person_id: _objects(detections) for person_id, detections in by_person.items()}


def observation_from(message: Message, previous: Observation | None = None) -> Observation:
    """The people message that follows `previous`, whose picture size and view hold while nobody is there to say."""
    index, size, view = (previous.index + 1, previous.size, previous.view) if previous else (0, (0, 0), View())
    detections = _sound(message)
    if detections:
        picture = detections[0].results[0].pose
        motion, (width, height) = picture.pose.position, picture.covariance[:2]
        if motion.z > 0 and isfinite(motion.x + motion.y + motion.z + width + height):
            size, view = (int(width), int(height)), View(motion.x, motion.y, motion.z)
    people = People(
        tuple(detection.id for detection in detections),
        np.array([_xyxy(detection) for detection in detections]),
        np.array([detection.results[0].hypothesis.score for detection in detections]),
        np.array([_keypoints(detection) for detection in detections]),
    )
    return Observation(index, stamp_of(message), size, people, view=view)


def _sound(message: Message) -> list[Message]:
    return [
        detection
        for detection in message.detections
        if detection.results
        and isfinite(sum(_xyxy(detection)) + sum(result.hypothesis.score for result in detection.results))
    ]


def _objects(detections: list[Message]) -> Objects:
    best = [max((result.hypothesis for result in each.results), key=lambda h: h.score) for each in detections]
    return Objects(
        tuple(detection.id for detection in detections),
        tuple(hypothesis.class_id or UNKNOWN for hypothesis in best),
        np.array([_xyxy(detection) for detection in detections]),
        np.array([hypothesis.score for hypothesis in best]),
    )


def _xyxy(detection: Message) -> tuple[float, float, float, float]:
    box = detection.bbox
    centre, half_width, half_height = box.center.position, abs(box.size_x) / 2, abs(box.size_y) / 2
    return centre.x - half_width, centre.y - half_height, centre.x + half_width, centre.y + half_height


def _keypoints(detection: Message) -> list[tuple[float, float, float]]:
    keypoints = [(0.0, 0.0, 0.0)] * len(KEYPOINTS)
    for result in detection.results[1:]:
        row, pixel = _KEYPOINT_ROWS.get(result.hypothesis.class_id), result.pose.pose.position
        if row is not None and isfinite(pixel.x + pixel.y):
            keypoints[row] = (pixel.x, pixel.y, result.hypothesis.score)
    return keypoints
