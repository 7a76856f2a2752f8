"""What the first paper's two networks share: their input, and the candidates that they choose among."""

from collections.abc import Iterable

import cv2
import numpy as np

from attention_ros import geometry
from attention_ros.attention.candidates import Candidates
from attention_ros.scene import Array

SIDE_PX = 224
_BONE_PX = 3
_WEAKEST = 0.15
_MOST_CANDIDATES = 24


def squashed(bgr: Array, side_px: int = SIDE_PX) -> Array:
    return cv2.resize(bgr, (side_px, side_px), interpolation=cv2.INTER_AREA)


def in_square(pixels: Array, bgr: Array, side_px: int = SIDE_PX) -> Array:
    """Keypoints (..., 3) or boxes (..., 4) of `bgr`, in the pixels of the squashed picture."""
    x, y = side_px / bgr.shape[1], side_px / bgr.shape[0]
    return pixels * ((x, y, 1) if pixels.shape[-1] == 3 else (x, y, x, y))


def areas_of(xyxy: Array) -> list[tuple[slice, slice]]:
    """The rows and columns that each box covers: at least one pixel, unless it is out of the picture."""
    corners = np.rint(xyxy)
    corners[:, 2:] = np.maximum(corners[:, 2:], corners[:, :2] + 1)
    return [(slice(y1, y2), slice(x1, x2)) for x1, y1, x2, y2 in corners.clip(0, SIDE_PX).astype(int).tolist()]


def with_mask(square: Array, keypoints: Array, areas: Iterable[tuple[slice, slice]] = ()) -> Array:
    """Equation 1's input, (SIDE_PX, SIDE_PX, 4) uint8: the picture, and 1 on the skeleton and on any `areas`."""
    mask = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
    seen = keypoints[keypoints[:, 2] >= geometry.SEEN, None, :2]
    # A joint with no neighbour is drawn as a bone of no length.
    segments = np.concatenate([geometry.bones(keypoints), seen.repeat(2, axis=1)])
    cv2.polylines(mask, list(segments.clip(-30_000, 30_000).astype(np.int32)), False, 1, _BONE_PX)
    for area in areas:
        mask[area] = 1
    return cv2.merge([square, mask])


def detected(candidates: Candidates) -> Array:
    """Rows of the candidates that a plain detector would report. These networks cannot weigh a box's evidence."""
    strength = candidates.evidence["recent"]
    rows = np.argsort(-strength, kind="stable")[:_MOST_CANDIDATES]
    return rows[strength[rows] >= _WEAKEST]


def only_the_best(count: int, rows: Array, scores: Array) -> Array:
    """(count,) probabilities: the paper answers with its highest score alone."""
    probabilities = np.zeros(count)
    if len(rows):
        probabilities[rows[scores.argmax()]] = scores.max()
    return probabilities
