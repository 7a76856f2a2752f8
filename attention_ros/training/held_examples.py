"""Labelled pictures as the held-object head's training examples."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from attention_ros import geometry
from attention_ros.perception.patches import CENTRES, CROP_TORSOS, GRID, Backbone, Crop
from attention_ros.scene import Array, Frame, Label, Observation


class Example(NamedTuple):
    tokens: Array
    body: Array
    grid_xyxy: Array  # (N, 4): the attended objects
    phase: str


def examples_from(
    seen: Iterable[tuple[Frame, Observation]],
    labels: Sequence[Label],
    backbone: Backbone,
    views: int,
    rng: np.random.Generator,
) -> Iterator[Example]:
    """Each label as `views` crops, shifted, scaled, mirrored and lit differently."""
    by_frame = defaultdict(list)
    for label in labels:
        by_frame[label.frame].append(label)
    for frame, observation in seen:
        people = observation.people
        for label in by_frame[frame.index]:
            row = geometry.best_overlap(people.xyxy, label.person_xyxy)
            if row is None:
                continue
            usual = geometry.around_hands(people.keypoints[row], people.xyxy[row], CROP_TORSOS)
            for view in range(views):
                half_px = geometry.sizes(usual)[0] / 2 * np.exp(rng.normal(-0.1, 0.33))
                square = geometry.boxes_around(geometry.centres(usual) + rng.normal(0, 0.12 * half_px, 2), half_px)
                crop = Crop(square, mirrored=(view + frame.index) % 2 == 1)
                lighting = (255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2))).astype(np.uint8)
                tokens, body = backbone.describe(lighting[frame.bgr], crop, people.keypoints[row])
                yield Example(tokens.astype(np.float16), body, crop.boxes_to_grid(label.attended.xyxy), label.phase)


def targets_of(example: Example) -> tuple[Array, Array, Array]:
    """For each patch: how central it is to an object, that object's box, and the patch's weight in the loss."""
    centres = CENTRES.reshape(-1, 2)
    xyxy = np.clip(example.grid_xyxy, -GRID / 2, 1.5 * GRID)
    visible = np.clip(xyxy, 0, GRID)
    spread = np.maximum(geometry.sizes(visible) / 3.5, 0.55)
    closeness = np.exp(-0.5 * (((centres[:, None] - geometry.centres(visible)) / spread) ** 2).sum(axis=-1))
    closeness *= geometry.areas(visible) > 0.1 * geometry.areas(xyxy)
    if not closeness.any():
        return np.zeros(len(centres)), np.tile([0.0, 0, 1, 1], (len(centres), 1)), np.ones(len(centres))
    closeness /= np.maximum(closeness.max(axis=0), 1e-6)
    # A large object has many patches, and would otherwise count for many small ones.
    weight = 1 - np.minimum(3 * closeness, 1) * (1 - np.minimum(np.sqrt(6 / (closeness.sum(axis=0) + 1e-6)), 1))
    return closeness.max(axis=1), xyxy[closeness.argmax(axis=1)], weight.min(axis=1)
