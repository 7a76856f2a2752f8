"""From recordings on disk to each network's examples."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from attention_ros.errors import UserError
from attention_ros.evaluation.cache import observations
from attention_ros.evaluation.recordings import Recording
from attention_ros.io.labels import read_labels
from attention_ros.io.replay import replay
from attention_ros.io.sources import open_source
from attention_ros.perception.patches import Backbone
from attention_ros.perception.pose import PoseStage
from attention_ros.scene import Frame
from attention_ros.settings import Settings
from attention_ros.training import held_examples, picture_examples, relational_examples
from attention_ros.training.faults import has_true_boxes, with_faults

_KEPT_CLEAN = 0.2
_MOST_VIEWS = 4

Reader = Callable[[Recording, Settings, np.random.Generator], list[Any]]


def for_relational(recording: Recording, settings: Settings, rng: np.random.Generator) -> list[Any]:
    """Full skeletons with true boxes, as the simulator gives them, mostly get a real detector's faults first."""
    seen, labels = list(observations(recording, settings)), read_labels(recording.labels)
    if has_true_boxes(seen) and rng.random() > _KEPT_CLEAN:
        seen, labels = with_faults(seen, labels, rng)
    return list(relational_examples.examples_from(seen, labels))


def for_held(recording: Recording, settings: Settings, rng: np.random.Generator, most_crops: int = 120) -> list[Any]:
    """A crop takes 0.15 MB. Dense labels are thinned evenly."""
    frames, labels = _frames(recording), read_labels(recording.labels)
    labels = labels[:: 1 + len(labels) // most_crops]
    views = min(most_crops // max(len(labels), 1), _MOST_VIEWS)
    pose = PoseStage(settings)
    seen = ((frame, pose.step(frame)) for frame in frames)
    return list(held_examples.examples_from(seen, labels, Backbone(settings), views, rng))


def for_pictures(recording: Recording, settings: Settings, rng: np.random.Generator) -> list[Any]:
    """A tracks file beside the pictures, as the simulator writes one, is used in place of YOLO."""
    frames, labels = _frames(recording), read_labels(recording.labels)
    if recording.tracks:
        seen: Iterable[Any] = replay(frames, recording.tracks)
    else:
        seen = zip(frames, observations(recording, settings), strict=True)
    return list(picture_examples.examples_from(seen, labels))


def _frames(recording: Recording) -> Iterable[Frame]:
    if recording.pictures is None:
        raise UserError(f"{recording.name} has no pictures, which this model learns from; give videos or bags")
    return open_source(recording.pictures, depth=False)


def read_all(
    reader: Reader, recordings: Sequence[Recording], settings: Settings, seed: int, advance: Callable[[], None]
) -> list[list[Any]]:
    """Each recording's examples. Its chances follow from its name, so they do not depend on the others."""
    jobs = (
        delayed(reader)(recording, settings, np.random.default_rng([seed, zlib.crc32(recording.name.encode())]))
        for recording in recordings
    )
    found = []
    for examples in Parallel(n_jobs=-1 if len(recordings) > 4 else 1, return_as="generator")(jobs):
        found.append(examples)
        advance()
    if not any(found):
        raise UserError(f"no label of {recordings[0].labels.parent} overlaps a person who was found; check with `eval`")
    return found
