"""Which patches of a crop share one of DINOv2's tokens, each of which costs the same however little it holds."""

import cv2
import numpy as np

from attention_ros.scene import Array

_PLAIN = 0.03  # of the crop's own contrast, so that a dim room loses nothing
_LEAST_NEARNESS = 0.15


def token_numbers(picture: Array, shown: Array, near_palms: Array) -> Array:
    """Takes the crop and two maps of its patches, and gives each patch's token, row by row, from 0 without gaps.

    The patches that the source picture does not show share one token. So do each two by two that are plain, which is
    judged more strictly near the palms.
    """
    side = len(shown)
    moments = np.dstack([_shrunk(picture, side), _shrunk(picture**2, side)])
    overall = _contrast(moments[shown].sum(axis=0) / max(shown.sum(), 1))
    nearness = np.maximum((near_palms + 1e-3) / (near_palms.max() + 1e-3), _LEAST_NEARNESS)
    plain = _contrast(_shrunk(moments, side // 2)) * _shrunk(np.sqrt(nearness), side // 2) < _PLAIN * overall
    rows, columns = np.indices((side, side))
    together = plain[rows // 2, columns // 2]
    names = (rows - together * (rows % 2)) * side + columns - together * (columns % 2)
    return np.unique(np.where(shown, names, -1).ravel(), return_inverse=True)[1]


def _shrunk(values: Array, side: int) -> Array:
    return cv2.resize(values, (side, side), interpolation=cv2.INTER_AREA)


def _contrast(moments: Array) -> Array:
    """The colours' mean standard deviation, from their three means and three mean squares."""
    return np.sqrt(np.maximum(moments[..., 3:] - moments[..., :3] ** 2, 0)).mean(axis=-1)
