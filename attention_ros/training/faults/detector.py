"""YOLO11n's faults in real homes.

The figures follow the statistics of real detections at a threshold of 0.01: about 33 boxes a look, of which two lie
on the attended object (median score 0.08), two or three on the hands, five on the body and the rest on the room.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from attention_ros import geometry
from attention_ros.perception.yolo import strongest
from attention_ros.scene import Array, Objects, Observation
from attention_ros.training.faults.noise import distorted, wander

_THRESHOLD = 0.01
_NOT_IN_COCO = {
    *("mug", "glass", "can", "jar", "kettle", "pot", "pan", "plate", "jug", "chopping board", "keys", "glasses"),
    *("bread", "meat", "tablet", "box", "medicine box", "cloth", "coffee machine", "juicer", "door", "cabinet"),
    *("light switch", "table", "lamp", "bin", "wheelchair"),
}
# What the detector calls things it cannot name, by size, with how often.
_IN_HAND = {"remote": 36, "cell phone": 12, "cup": 10, "handbag": 7, "book": 7, "bowl": 5, "bottle": 5, "tie": 4,
            "toothbrush": 4, "frisbee": 3, "cake": 2, "wine glass": 2, "sports ball": 2}  # fmt: skip
_SMALL = {"bottle": 20, "cup": 20, "book": 20, "bowl": 12, "remote": 5, "vase": 4, "potted plant": 3, "mouse": 2,
          "cell phone": 2, "clock": 2, "knife": 2, "chair": 6}  # fmt: skip
_MIDDLING = {"chair": 25, "book": 12, "tv": 8, "sink": 8, "handbag": 7, "laptop": 6, "suitcase": 6, "bowl": 5,
             "microwave": 5, "oven": 5, "potted plant": 5, "backpack": 4, "teddy bear": 2, "cat": 2}  # fmt: skip
_LARGE = {"chair": 28, "refrigerator": 20, "dining table": 18, "bed": 10, "couch": 10, "oven": 7, "tv": 4, "bench": 3}
_ON_BODY = {"tie": 20, "chair": 15, "handbag": 14, "backpack": 8, "suitcase": 8, "teddy bear": 6, "remote": 12,
            "cell phone": 6, "cup": 4, "book": 4, "dog": 3}  # fmt: skip


class _Sources(NamedTuple):
    """Whatever draws boxes from the detector, over T frames: `xyxy` (T, N, 4) and `logits` (T, N)."""

    xyxy: Array
    logits: Array
    labels: Array  # (T, N) names


def detections(looks: Sequence[Observation], torso_px: float, rng: np.random.Generator) -> list[Objects]:
    """What YOLO might give for each look at the true boxes."""
    parts = [_objects(looks, torso_px, rng), _clutter(looks, torso_px, rng), *_on_people(looks, torso_px, rng)]
    return _detect(_Sources(*(np.concatenate(part, axis=1) for part in zip(*parts, strict=True))), looks, rng)


def _draw(rng: np.random.Generator, names: dict[str, int], shape: tuple[int, ...]) -> Array:
    weights = np.array(list(names.values()))
    return rng.choice(np.array(list(names), dtype=object), shape, p=weights / weights.sum())


def _guesses(rng: np.random.Generator, side_torsos: Array, steps: int) -> Array:
    """(T, N) wrong names that suit each size: mostly one name for each thing."""
    small, middling, large = (_draw(rng, names, (2, len(side_torsos))) for names in (_SMALL, _MIDDLING, _LARGE))
    usual, other = np.where(side_torsos < 0.4, small, np.where(side_torsos < 1.1, middling, large))
    return np.where(rng.random((steps, len(side_torsos))) < 0.85, usual, other)


def _objects(looks: Sequence[Observation], torso_px: float, rng: np.random.Generator) -> _Sources:
    """The true objects, weaker where small, unnameable or in a hand, each with a fainter echo beside it."""
    truths = [seen.detections or Objects.empty() for seen in looks]
    names = {object_id: label for truth in truths for object_id, label in zip(truth.ids, truth.labels, strict=True)}
    column = {object_id: index for index, object_id in enumerate(names)}
    shape = len(looks), len(names)
    xyxy, in_hand = np.zeros((*shape, 4)), np.zeros(shape, dtype=bool)
    for step, (seen, truth) in enumerate(zip(looks, truths, strict=True)):
        xyxy[step, [column[object_id] for object_id in truth.ids]] = truth.xyxy
        palms = geometry.hands(seen.people.keypoints).reshape(-1, 3)[:, :2]
        in_hand[step] = geometry.gaps(xyxy[step, :, None], palms).min(axis=1, initial=np.inf) < 0.05 * torso_px
    side = np.sqrt(geometry.areas(xyxy).max(axis=0)) / torso_px
    in_hand &= side < 0.6

    unnameable = np.array([name in _NOT_IN_COCO for name in names.values()], dtype=bool) | (rng.random(shape[1]) < 0.2)
    usual = np.where(unnameable, rng.normal(-3.2, 1.1, shape[1]), rng.normal(-0.9, 1.3, shape[1]))
    logits = usual + rng.normal(0, 0.5) + 0.6 * np.log(np.clip(side, 0.1, 1) / 0.4)
    logits = logits + in_hand * (rng.normal(-0.2, 0.7, shape[1]) - 0.4 * (logits + 3) + wander(rng, shape, 0.85))
    guesses = np.where(in_hand & (side < 0.45), _draw(rng, _IN_HAND, shape[1:]), _guesses(rng, side, shape[0]))
    named = ~unnameable & (logits + rng.normal(0, 0.7, shape) > rng.normal(-3, 0.8, shape[1]) + in_hand)
    labels = np.where(named, np.array(list(names.values()), dtype=object), guesses)
    bias = rng.normal(size=(shape[1], 4)) * (0.06 + 0.2 * expit(-logits - 2.5) + 0.08 * in_hand)[..., None]
    echo_logits = np.minimum(logits - 1, rng.normal(-4.3, 1.1, shape[1]))
    return _Sources(
        np.hstack([distorted(xyxy, bias), distorted(xyxy, rng.normal(0, 0.45, (shape[1], 4)))]),
        np.hstack([logits, echo_logits]),
        np.hstack([labels, np.where(rng.random(shape[1]) < 0.5, labels, guesses)]),
    )


def _clutter(looks: Sequence[Observation], torso_px: float, rng: np.random.Generator) -> _Sources:
    """Shelves, folds and shadows that pass for objects. They stay put, and a person in front hides the small ones."""
    count = round(rng.uniform(2, 7) ** 2)
    side = np.exp(rng.normal(np.log(0.45), 0.85, count)).clip(0.08, 3)
    size = torso_px * side[:, None] * np.exp(rng.normal(0, 0.3, (count, 1)) * (1, -1))
    placed = geometry.boxes_around(rng.uniform((0, 0.15), 1, (count, 2)) * looks[0].size, size / 2)
    first_seen = looks[len(looks) // 2].view
    xyxy = np.array([seen.view.since(first_seen).move(placed) for seen in looks])
    covered = [
        geometry.intersections(boxes, seen.people.xyxy).sum(axis=1) for boxes, seen in zip(xyxy, looks, strict=True)
    ]
    logits = rng.normal(-3.9, 1.3, count) - 1.5 * (np.array(covered) / geometry.areas(xyxy)) ** 2
    return _Sources(xyxy, logits, _guesses(rng, side, len(looks)))


def _on_people(looks: Sequence[Observation], torso_px: float, rng: np.random.Generator) -> list[_Sources]:
    """Empty hands taken for remotes, and clothes for ties and bags."""
    sources = []
    for person_id in dict.fromkeys(person_id for seen in looks for person_id in seen.people.ids):
        anchors = np.zeros((len(looks), 9, 3))
        for step, seen in enumerate(looks):
            if person_id in seen.people.ids:
                keypoints = seen.people.keypoints[seen.people.ids.index(person_id)]
                trunk = [keypoints[[5, 6, 5, 6, 11]].mean(axis=0), keypoints[geometry.HIPS].mean(axis=0)]
                anchors[step] = np.vstack([*[geometry.hands(keypoints)] * 2, *trunk, keypoints[[7, 12, 15]]])
        on_hand = np.arange(9) < 4
        side = np.exp(rng.normal(np.where(on_hand, -1.3, -0.8), 0.35) + 0.2 * wander(rng, (len(looks), 9), 0.8))
        size = torso_px * side[..., None] * np.exp(rng.normal(0, 0.25, (9, 1)) * (1, -1))
        places = anchors[..., :2] + 0.07 * torso_px * wander(rng, (len(looks), 9, 2), 0.8)
        logits = rng.normal(-5.1, 0.7, 9) + rng.normal(0, 0.5) + wander(rng, (len(looks), 9), 0.85)
        in_hand, on_body = (_draw(rng, names, (len(looks) // 8 + 1, 9)) for names in (_IN_HAND, _ON_BODY))
        labels = np.where(on_hand, in_hand, on_body).repeat(8, axis=0)[: len(looks)]
        sources.append(_Sources(geometry.boxes_around(places, size / 2), logits - 9 * (anchors[..., 2] < 0.3), labels))
    return sources


def _detect(sources: _Sources, looks: Sequence[Observation], rng: np.random.Generator) -> list[Objects]:
    shape = sources.logits.shape
    scores = expit(sources.logits + 0.5 * wander(rng, shape, 0.9) + rng.normal(0, 0.65, shape))
    jitter = rng.normal(size=(*shape, 4)) * (0.025 + 0.1 * (1 - scores) ** 6)[..., None]
    found = []
    for seen, boxes, score, labels in zip(looks, distorted(sources.xyxy, jitter), scores, sources.labels, strict=True):
        xyxy = geometry.clip_to(boxes, seen.size)
        rows = np.flatnonzero((score >= _THRESHOLD) & (geometry.areas(xyxy) > 9))
        rows = rows[strongest(xyxy[rows], score[rows], 0.6)]
        found.append(Objects(("",) * len(rows), tuple(labels[rows]), xyxy[rows], score[rows]))
    return found
