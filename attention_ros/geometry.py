"""Boxes and body parts in the picture. Boxes are (..., 4) `xyxy`; keypoints are (..., 17, 3)."""

import numpy as np

from attention_ros.scene import KEYPOINTS, Array

SEEN = 0.3
"""A keypoint below this confidence counts as missing."""

FACE, EARS, SHOULDERS, ELBOWS, WRISTS, HIPS = (
    slice(0, 5),
    slice(3, 5),
    slice(5, 7),
    slice(7, 9),
    slice(9, 11),
    slice(11, 13),
)
_HAND_PAST_WRIST = 0.35
_LIMBS = np.array([(5, 11), (6, 12), (5, 7), (6, 8), (7, 9), (8, 10), (5, 6), (3, 4)])
_LIMB_TORSOS = np.array([1.0, 1.0, 0.6, 0.6, 0.55, 0.55, 0.72, 0.36])
_JOINED = (("shoulder", "elbow"), ("elbow", "wrist"), ("shoulder", "hip"), ("hip", "knee"), ("knee", "ankle"))
_BONES = np.array(
    [
        [KEYPOINTS.index(name) for name in bone]
        for bone in (
            *((f"{side}_{a}", f"{side}_{b}") for side in ("left", "right") for a, b in (*_JOINED, ("ear", "eye"))),
            *((f"left_{joint}", f"right_{joint}") for joint in ("shoulder", "hip")),
            ("left_eye", "nose"),
            ("right_eye", "nose"),
        )
    ]
)


def centres(xyxy: Array) -> Array:
    return (xyxy[..., :2] + xyxy[..., 2:]) / 2


def sizes(xyxy: Array) -> Array:
    return np.maximum(xyxy[..., 2:] - xyxy[..., :2], 0)


def areas(xyxy: Array) -> Array:
    size = sizes(xyxy)
    return size[..., 0] * size[..., 1]


def boxes_around(points: Array, half_size: Array | float) -> Array:
    return np.concatenate([points - half_size, points + half_size], axis=-1)


def clip_to(xyxy: Array, size: tuple[int, int]) -> Array:
    return np.clip(xyxy, 0, size * 2)


def intersections(a: Array, b: Array) -> Array:
    """Shared area of each of (N, 4) with each of (M, 4), as (N, M)."""
    width = np.minimum(a[:, None, 2], b[:, 2]) - np.maximum(a[:, None, 0], b[:, 0])
    height = np.minimum(a[:, None, 3], b[:, 3]) - np.maximum(a[:, None, 1], b[:, 1])
    return np.maximum(width, 0) * np.maximum(height, 0)


def iou(a: Array, b: Array) -> Array:
    """Intersection over union of each of (N, 4) with each of (M, 4), as (N, M)."""
    shared = intersections(a, b)
    return shared / np.maximum(areas(a)[:, None] + areas(b) - shared, 1e-9)


def gaps(xyxy: Array, points: Array) -> Array:
    """Distance from points (..., 2) to boxes (..., 4), broadcast; 0 inside."""
    outside = np.maximum(np.maximum(xyxy[..., :2] - points, points - xyxy[..., 2:]), 0)
    return np.hypot(outside[..., 0], outside[..., 1])


def mean_seen(keypoints: Array, otherwise: Array) -> Array:
    """The mean position of those of (..., K, 3) that are seen, or `otherwise` (..., 2) where none is."""
    seen = keypoints[..., 2:] >= SEEN
    count = seen.sum(axis=-2)
    return np.where(count > 0, (keypoints[..., :2] * seen).sum(axis=-2) / np.maximum(count, 1), otherwise)


def head(keypoints: Array, person_xyxy: Array) -> Array:
    """The centre of the head, (..., 2); near the top of the person's box where no face is seen."""
    top = person_xyxy[..., :2] + sizes(person_xyxy) * (0.5, 0.1)
    return mean_seen(keypoints[..., FACE, :], top)


def hands(keypoints: Array) -> Array:
    """Left and right palm as (..., 2, 3) x, y, confidence: the wrist, carried on along the forearm."""
    wrists, elbows = keypoints[..., WRISTS, :], keypoints[..., ELBOWS, :]
    has_forearm = (elbows[..., 2:] > 0) & (wrists[..., 2:] > 0)
    palms = wrists.copy()
    palms[..., :2] += _HAND_PAST_WRIST * (wrists[..., :2] - elbows[..., :2]) * has_forearm
    return palms


def bones(keypoints: Array) -> Array:
    """The segments between one person's seen keypoints, (N, 2, 2)."""
    ends = keypoints[_BONES]
    return ends[(ends[..., 2] >= SEEN).all(axis=1), :, :2]


def best_pairs(affinity: Array, at_least: float) -> tuple[Array, Array]:
    """Rows and columns of (N, M) paired one to one, best first.

    Greedy on purpose: an optimal assignment gives up one certain pair for two doubtful ones.
    """
    rows, columns = np.nonzero(affinity >= at_least)
    order = np.argsort(-affinity[rows, columns], kind="stable")
    pairs: dict[int, int] = {}
    taken = set()
    for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
        if row not in pairs and column not in taken:
            pairs[row] = column
            taken.add(column)
    return np.array(list(pairs), dtype=int), np.array(list(pairs.values()), dtype=int)


def body_scale(keypoints: Array, person_xyxy: Array) -> Array:
    """About one torso length in pixels, (...,), from whichever parts are seen.

    Each limb can only look shorter than it is, so the second longest estimate is taken: the longest may be a fault.
    """
    a, b = keypoints[..., _LIMBS[:, 0], :], keypoints[..., _LIMBS[:, 1], :]
    seen = np.minimum(a[..., 2], b[..., 2]) >= SEEN
    estimates = np.sort(np.hypot(a[..., 0] - b[..., 0], a[..., 1] - b[..., 1]) * seen / _LIMB_TORSOS, axis=-1)
    from_limbs = np.where(estimates[..., -2] > 0, estimates[..., -2], estimates[..., -1])
    return np.maximum(from_limbs, np.maximum(0.25 * sizes(person_xyxy).max(axis=-1), 1.0))


def facing(keypoints: Array) -> Array:
    """From between the ears to the nose, (..., 2) in pixels; zero where that is not seen."""
    nose = keypoints[..., 0, :]
    return (nose[..., :2] - mean_seen(keypoints[..., EARS, :], nose[..., :2])) * (nose[..., 2:] >= SEEN)


def best_overlap(xyxy: Array, box: Array | None) -> int | None:
    """The row of (N, 4) that overlaps `box` most, or None where none does."""
    if box is None:
        return None
    overlap = iou(xyxy, box[None])[:, 0]
    return int(overlap.argmax()) if overlap.any() else None


def around_hands(keypoints: Array, person_xyxy: Array, side_torsos: float) -> Array:
    """A square on one person's hands and just ahead of them, larger where they are far apart."""
    torso_px, palms = body_scale(keypoints, person_xyxy), hands(keypoints)
    seen = palms[palms[:, 2] >= 0.5 * palms[:, 2].max(), :2] if palms[:, 2].any() else centres(person_xyxy)[None]
    centre = seen.mean(axis=0)
    centre += 0.15 * (centre - mean_seen(keypoints[SHOULDERS], centre))
    side_px = max(side_torsos * torso_px, np.ptp(seen, axis=0).max() + (0.4 + 0.35 * side_torsos) * torso_px)
    return boxes_around(centre, side_px / 2)
