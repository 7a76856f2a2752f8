"""DINOv2's description of the picture around a person's hands, patch by patch."""

from typing import NamedTuple

import cv2
import numpy as np

from attention_ros import geometry
from attention_ros.perception import weights
from attention_ros.perception.sharing import token_numbers
from attention_ros.runtime import open_session
from attention_ros.scene import Array
from attention_ros.settings import RuntimeSettings

GRID = 14
CROP_PX = 14 * GRID
CROP_TORSOS = 2.2
_MEAN, _SPREAD = np.array([[123.7, 116.3, 103.5], [58.4, 57.1, 57.4]], dtype=np.float32)
CENTRES = np.dstack(np.meshgrid(np.arange(GRID), np.arange(GRID))) + 0.5


class Crop(NamedTuple):
    """A square of the source picture, which may reach past its edges, as GRID by GRID patches."""

    xyxy: Array
    mirrored: bool

    def to_grid(self, points: Array) -> Array:
        grid = (points - self.xyxy[:2]) * GRID / (self.xyxy[2] - self.xyxy[0])
        return grid * (-1, 1) + (GRID, 0) if self.mirrored else grid

    def boxes_to_grid(self, xyxy: Array) -> Array:
        return np.sort(self.to_grid(xyxy.reshape(-1, 2, 2)), axis=1).reshape(-1, 4)

    def boxes_to_source(self, grid_xyxy: Array) -> Array:
        upright = grid_xyxy[:, [2, 1, 0, 3]] * (-1, 1, -1, 1) + (GRID, 0, GRID, 0) if self.mirrored else grid_xyxy
        return upright * (self.xyxy[2] - self.xyxy[0]) / GRID + np.tile(self.xyxy[:2], 2)


class Patches(NamedTuple):
    tokens: Array  # (1 + GRID * GRID, 384); the first describes the whole crop
    body: Array  # (5, GRID, GRID): how near each patch is to the palms, the elbows and the head


class Backbone:
    def __init__(self, settings: RuntimeSettings) -> None:
        path = weights.onnx_file(weights.BACKBONE, settings)
        self._session = open_session(path, settings.threads)

    def describe(self, bgr: Array, crop: Crop, keypoints: Array) -> Patches:
        # Sampled at twice the size and then averaged, so that a large picture does not alias.
        zoom = 2 * CROP_PX / (crop.xyxy[2] - crop.xyxy[0])
        placing = np.array([[zoom, 0, -zoom * crop.xyxy[0]], [0, zoom, -zoom * crop.xyxy[1]]])
        doubled = cv2.warpAffine(bgr, placing, (2 * CROP_PX, 2 * CROP_PX), borderValue=(114, 114, 114))
        rgb = cv2.resize(doubled, (CROP_PX, CROP_PX), interpolation=cv2.INTER_AREA)[
            :, :: -1 if crop.mirrored else 1, ::-1
        ]
        picture, body = (rgb - _MEAN) / _SPREAD, _body_maps(crop, keypoints)
        (source,) = crop.boxes_to_grid(np.array([0, 0, bgr.shape[1], bgr.shape[0]]))
        shown = ((source[:2] < CENTRES + 0.5) & (source[2:] > CENTRES - 0.5)).all(axis=-1)
        groups = np.append(0, 1 + token_numbers(picture, shown, body[1]))
        members = (np.arange(groups.max() + 1)[:, None] == groups).astype(np.float32)
        inputs = {"picture": picture.transpose(2, 0, 1)[None], "pooling": members / members.sum(axis=1, keepdims=True)}
        (tokens,) = self._session.run(None, inputs)
        return Patches(tokens[0, groups], body)


def _body_maps(crop: Crop, keypoints: Array) -> Array:
    def nearness(parts: Array, patches: float) -> Array:
        distance = np.linalg.norm(CENTRES - crop.to_grid(parts[:, :2])[:, None, None], axis=-1)
        return parts[:, 2, None, None] * np.exp(-distance / patches)

    palms = geometry.hands(keypoints)
    wide = nearness(palms, 4)
    others = [nearness(keypoints[part], 2).max(axis=0) for part in (geometry.ELBOWS, geometry.FACE)]
    return np.array([nearness(palms, 1.2).max(axis=0), wide.max(axis=0), wide.min(axis=0), *others], dtype=np.float32)
