"""Boxes and body parts in the picture. Boxes are (..., 4) `xyxy`; keypoints are (..., 17, 3)."""

import numpy as np

from attention_ros.scene import Array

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
