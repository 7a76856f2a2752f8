"""What the stages hand to each other: frames, people, objects and answers.

Boxes are `[x1, y1, x2, y2]` in the source image's pixels. Nothing here is changed after it is built.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]

KEYPOINTS = (
    "nose", "left_eye", "right_eye", "left_ear", "right_ear", "left_shoulder", "right_shoulder",
    "left_elbow", "right_elbow", "left_wrist", "right_wrist", "left_hip", "right_hip",
    "left_knee", "right_knee", "left_ankle", "right_ankle",
)  # fmt: skip
PHASES = ("approach", "reach", "use")
UNKNOWN = "unknown"
HELD = "held"
"""The label of a detection that claims no class, only that a hand is on it."""


def _floats(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Array:
    array = np.asarray(values, dtype=np.float64)
    if array.size == 0 and shape[0] == 0:
        return array.reshape(shape)
    if array.shape != shape:
        raise ValueError(f"{name} has shape {array.shape}, not {shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds a value that is not a finite number")
    return array


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole camera, in the pixels of the colour image."""

    fx: float
    fy: float
    cx: float
    cy: float


@dataclass(frozen=True, eq=False)
class Frame:
    """One picture, `bgr` (H, W, 3) uint8, with its registered depth where the source has it.

    `depth_m` is (H, W) float32 with NaN for missing. Where a source's depth cannot be trusted,
    `depth_m` is None and `depth_problem` says why.
    """

    index: int
    stamp_ns: int
    bgr: Array
    frame_id: str = "camera"
    depth_m: Array | None = None
    intrinsics: Intrinsics | None = None
    depth_problem: str = ""

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.bgr.shape[1], self.bgr.shape[0]


@dataclass(frozen=True, eq=False)
class Depth:
    """The depth of a `Frame`, for a node that has no need of the picture."""

    depth_m: Array | None = None
    intrinsics: Intrinsics | None = None
    depth_problem: str = ""


@dataclass(frozen=True, eq=False)
class People:
    """N people: `xyxy` (N, 4), `scores` (N,), and `keypoints` (N, 17, 3) as x, y, confidence.

    A missing keypoint is all zeros.
    """

    ids: tuple[str, ...]
    xyxy: Array
    scores: Array
    keypoints: Array

    def __post_init__(self) -> None:
        count = len(self.ids)
        for name, shape in (("xyxy", (count, 4)), ("scores", (count,)), ("keypoints", (count, len(KEYPOINTS), 3))):
            object.__setattr__(self, name, _floats(name, getattr(self, name), shape))

    @classmethod
    def empty(cls) -> People:
        return cls((), np.empty(0), np.empty(0), np.empty(0))

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, which: Array | slice | list[int]) -> People:
        rows = np.arange(len(self))[which]
        return People(tuple(self.ids[row] for row in rows), self.xyxy[rows], self.scores[rows], self.keypoints[rows])


@dataclass(frozen=True, eq=False)
class Objects:
    """N objects: `xyxy` (N, 4) and `scores` (N,). An id is empty where nothing has tracked the object."""

    ids: tuple[str, ...]
    labels: tuple[str, ...]
    xyxy: Array
    scores: Array

    def __post_init__(self) -> None:
        count = len(self.ids)
        if len(self.labels) != count:
            raise ValueError(f"{len(self.labels)} labels for {count} objects")
        for name, shape in (("xyxy", (count, 4)), ("scores", (count,))):
            object.__setattr__(self, name, _floats(name, getattr(self, name), shape))

    @classmethod
    def empty(cls) -> Objects:
        return cls((), (), np.empty(0), np.empty(0))

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, which: Array | slice | list[int]) -> Objects:
        rows = np.arange(len(self))[which]
        ids, labels = (tuple(names[row] for row in rows) for names in (self.ids, self.labels))
        return Objects(ids, labels, self.xyxy[rows], self.scores[rows])

    def __add__(self, other: Objects) -> Objects:
        xyxy, scores = np.vstack([self.xyxy, other.xyxy]), np.append(self.scores, other.scores)
        return Objects(self.ids + other.ids, self.labels + other.labels, xyxy, scores)


@dataclass(frozen=True)
class View:
    """Where the camera has got to: a still point first seen at pixel p is now at `scale * p + (x, y)`.

    It adds up from the start of the stream, so a lost message loses no motion.
    """

    x: float = 0.0
    y: float = 0.0
    scale: float = 1.0

    def since(self, earlier: View) -> View:
        """The motion that takes pixels of the earlier frame to this one."""
        scale = self.scale / earlier.scale
        return View(self.x - scale * earlier.x, self.y - scale * earlier.y, scale)

    def move(self, pixels: Array) -> Array:
        """Applies the motion to points (..., 2) or boxes (..., 4)."""
        return pixels * self.scale + np.array((self.x, self.y) * (pixels.shape[-1] // 2))


@dataclass(frozen=True, eq=False)
class Observation:
    """All that perception took from one frame; one line of a tracks file.

    `detections` is None where the detector did not look, which is not the same as finding nothing.
    """

    index: int
    stamp_ns: int
    size: tuple[int, int]
    people: People
    detections: Objects | None = None
    view: View = View()


@dataclass(frozen=True, eq=False)
class Gaze:
    """A line of sight in the camera's optical frame, in metres. `point` is None when the target is out of view.

    `intention` is the likeliest of `intentions`, which maps names to probabilities and is empty in a label.
    """

    origin: Array
    direction: Array
    point: Array | None = None
    intention: str | None = None
    intentions: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Box3D:
    """A box along the axes of the camera's optical frame."""

    centre_m: Array
    size_m: Array


@dataclass(frozen=True, eq=False)
class Attention:
    """One person's answer. `attended` is best first, empty for nothing; its scores are probabilities.

    `phase`, `task` and `subtask` map names to probabilities, and are empty where the model has no opinion.
    Where depth places the person, there is a `gaze`, and `boxes_3d` has a box or None for each attended object.
    `heat` is the `heatmap` model's square map, from 0 to 1, which covers the whole picture.
    """

    person_id: str
    attended: Objects
    phase: Mapping[str, float] = field(default_factory=dict)
    task: Mapping[str, float] = field(default_factory=dict)
    subtask: Mapping[str, float] = field(default_factory=dict)
    gaze: Gaze | None = None
    boxes_3d: tuple[Box3D | None, ...] = ()
    heat: Array | None = None


@dataclass(frozen=True, eq=False)
class Result:
    """The answer for one frame: `attention` in the order of `observation.people`, chosen among `candidates`.

    `primary_id` names the person that topics without a person speak of. `in_3d` says that the frame had depth which
    could be used; where it had depth that could not, `depth_problem` says why.
    """

    observation: Observation
    candidates: Objects
    attention: tuple[Attention, ...]
    primary_id: str | None = None
    in_3d: bool = False
    depth_problem: str = ""


@dataclass(frozen=True, eq=False)
class Label:
    """The truth for one person in one frame. `person_xyxy` is None where nobody is in view.

    `phase` is one of PHASES, or "none" when nothing is attended.
    """

    frame: int
    person_xyxy: Array | None
    phase: str
    attended: Objects
    task: str | None = None
    subtask: str | None = None
    gaze: Gaze | None = None
