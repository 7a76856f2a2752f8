"""Chooses which misses to show, and fetches their pictures."""

import base64
from collections import defaultdict
from collections.abc import Collection
from itertools import chain, zip_longest
from typing import NamedTuple

import cv2

from attention_ros.evaluation.judge import Judgement, Verdict
from attention_ros.evaluation.recordings import Recording
from attention_ros.io.bag_source import picture_topics
from attention_ros.io.bags import bag_files
from attention_ros.io.bags.reader import Bag
from attention_ros.io.sources import open_source

MOST_SHOWN = 8
"""For each recording and model."""

_LONGER_SIDE = 320
_SAME_STRETCH_FRAMES = 3


class Picture(NamedTuple):
    """`size` is the source picture's, which the boxes refer to."""

    size: tuple[int, int]
    jpeg_base64: str = ""


def shown_misses(judgement: Judgement) -> list[Verdict]:
    """The middle of each stretch of like misses; of too many, the longest stretches of each cause in turn."""
    by_cause: dict[str, list[list[Verdict]]] = defaultdict(list)
    for verdict in judgement.verdicts:
        if not verdict.right:
            stretches = by_cause[verdict.outcome]
            if not stretches or verdict.label.frame - stretches[-1][-1].label.frame > _SAME_STRETCH_FRAMES:
                stretches.append([])
            stretches[-1].append(verdict)
    in_turn = chain(*zip_longest(*(sorted(each, key=len, reverse=True) for each in by_cause.values())))
    middles = [stretch[len(stretch) // 2] for stretch in in_turn if stretch]
    return sorted(middles[:MOST_SHOWN], key=lambda verdict: verdict.label.frame)


def pictures(recording: Recording, frames: Collection[int], topic: str | None) -> dict[int, Picture]:
    """Small JPEGs of those frames, where the recording has pictures."""
    found: dict[int, Picture] = {}
    if recording.pictures is None or not frames:
        return found
    is_bag = bool(bag_files(recording.pictures))
    if is_bag and not picture_topics(Bag(recording.pictures)):
        return found
    last = max(frames)
    for frame in open_source(recording.pictures, topic if is_bag else None, depth=False):
        if frame.index in frames:
            scale = min(_LONGER_SIDE / max(frame.size), 1)
            size = [max(round(side * scale), 1) for side in frame.size]
            small = cv2.resize(frame.bgr, size, interpolation=cv2.INTER_AREA)
            jpeg = cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, 70))[1]
            found[frame.index] = Picture(frame.size, base64.b64encode(jpeg.tobytes()).decode())
        if frame.index >= last:
            break
    return found
