"""An Ultralytics network on ONNX Runtime, run on any region of a picture."""

import ast
import math
from typing import Literal, NamedTuple

import cv2
import numpy as np

from attention_ros import geometry
from attention_ros.errors import UserError
from attention_ros.perception import weights
from attention_ros.runtime import open_session, uses_cuda
from attention_ros.scene import KEYPOINTS, Array
from attention_ros.settings import RuntimeSettings

_PADDING = (114, 114, 114)


class Boxes(NamedTuple):
    """In source pixels. `extras` holds a pose model's keypoints, (N, 17, 3); for a detector it is (N, 0, 3)."""

    xyxy: Array
    scores: Array
    classes: Array
    extras: Array

    def take(self, rows: Array) -> "Boxes":
        return Boxes(*(column[rows] for column in self))

    @staticmethod
    def joined(parts: "list[Boxes]") -> "Boxes":
        return Boxes(*(np.concatenate(columns) for columns in zip(*parts, strict=True)))


def strongest(xyxy: Array, scores: Array, overlap: float) -> Array:
    """Rows that survive non-maximum suppression, best first, whatever their classes."""
    xywh = np.hstack([xyxy[:, :2], geometry.sizes(xyxy)])
    return np.array(cv2.dnn.NMSBoxes(xywh, scores, 0.0, overlap), dtype=int)  # type: ignore[arg-type]


class Yolo:
    def __init__(self, name: str, task: Literal["pose", "detect"], settings: RuntimeSettings) -> None:
        path = weights.onnx_file(name, settings)
        self._session = open_session(path, settings.threads, uses_cuda(settings.device))
        metadata = self._session.get_modelmeta().custom_metadata_map
        if metadata.get("task") != task:
            found = metadata.get("task", "no Ultralytics task")
            raise UserError(f"{name} ({path}) is for '{found}', but '{task}' weights are needed here; name others")
        (images,), (output, *_) = self._session.get_inputs(), self._session.get_outputs()
        if isinstance(images.shape[2], int) or images.type != "tensor(float)" or output.shape[2] in (6, 57):
            raise UserError(f"{path} has a fixed size, 16-bit input or its own NMS; give the .pt file instead")
        if task == "pose" and ast.literal_eval(metadata["kpt_shape"]) != [len(KEYPOINTS), 3]:
            raise UserError(f"{path} does not give COCO's 17 keypoints; name a model such as yolo11n-pose")
        self._input = images.name
        self._stride = int(metadata["stride"])
        self.names: tuple[str, ...] = tuple(ast.literal_eval(metadata["names"]).values())

    def whole(self, bgr: Array, threshold: float, side_px: int = 640, mirrored: bool = False) -> Boxes:
        height, width = bgr.shape[:2]
        return self.region(bgr, np.array([0, 0, width, height]), side_px / max(width, height), threshold, mirrored)

    def region(self, bgr: Array, xyxy: Array, zoom: float, threshold: float, mirrored: bool = False) -> Boxes:
        """Every anchor above `threshold`, before suppression, in the part `xyxy` enlarged `zoom` times."""
        height, width = bgr.shape[:2]
        x1, y1 = np.clip(xyxy[:2], 0, (width - 1, height - 1)).astype(int)
        x2, y2 = np.clip(xyxy[2:], (x1 + 1, y1 + 1), (width, height)).astype(int)
        size = max(round((x2 - x1) * zoom), 1), max(round((y2 - y1) * zoom), 1)
        picture = cv2.resize(bgr[y1:y2, x1:x2], size)
        rows = self._run(cv2.flip(picture, 1) if mirrored else picture)

        class_rows = rows[4 : 4 + len(self.names)]
        kept = rows[:, class_rows.max(axis=0) >= threshold].T.astype(np.float64)
        class_scores = kept[:, 4 : 4 + len(self.names)]
        extras = kept[:, 4 + len(self.names) :].reshape(len(kept), (len(rows) - 4 - len(self.names)) // 3, 3)
        step = np.array([(x2 - x1) / size[0], (y2 - y1) / size[1]])
        origin, signed_step = ((x2, y1), step * (-1, 1)) if mirrored else ((x1, y1), step)
        extras[..., :2] = extras[..., :2] * signed_step + origin
        boxes = geometry.boxes_around(kept[:, :2] * signed_step + origin, kept[:, 2:4] * step / 2)
        return Boxes(
            geometry.clip_to(boxes, (width, height)), class_scores.max(axis=1), class_scores.argmax(axis=1), extras
        )

    def _run(self, picture: Array) -> Array:
        below, right = (math.ceil(side / self._stride) * self._stride - side for side in picture.shape[:2])
        padded = cv2.copyMakeBorder(picture, 0, below, 0, right, cv2.BORDER_CONSTANT, value=_PADDING)
        planes = np.stack(cv2.split(padded)[::-1])[None] * np.float32(1 / 255)
        return self._session.run(None, {self._input: planes})[0][0]
