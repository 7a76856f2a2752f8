"""What perception saw in a recording, computed once and kept as a tracks file."""

import hashlib
import inspect
import json
from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np
import PIL
from platformdirs import user_cache_path

from attention_ros import io
from attention_ros.evaluation.recordings import Recording
from attention_ros.hashing import sha256
from attention_ros.io.bags import bag_files
from attention_ros.io.sources import files_of, open_source
from attention_ros.io.tracks import TracksWriter, read_tracks
from attention_ros.scene import Observation
from attention_ros.settings import DetectorSettings, PoseSettings, Settings

# Weights count by their hashes, wherever they lie and whatever they are called.
_NO_EFFECT = {"models", "threads", "pose_weights", "detector_weights"}


def observations(
    recording: Recording, settings: Settings, topic: str | None = None, cache: Path | None = None
) -> Iterator[Observation]:
    """Perception's view of the pictures, through the cache folder; the recording's own tracks if it has no pictures."""
    if recording.pictures is None:
        return read_tracks(str(recording.tracks))
    from attention_ros.pipeline import perceive  # tracks have no need of ONNX Runtime

    topic = topic if bag_files(recording.pictures) else None
    folder = cache or user_cache_path("attention_ros") / "perception"
    path = folder / f"{cache_key(recording.pictures, settings, topic)}.tracks.jsonl.gz"
    if not path.exists():
        with TracksWriter(path) as tracks:
            for _, observation in perceive(open_source(recording.pictures, topic, depth=False), settings):
                tracks.write(observation)
    return read_tracks(path)


def cache_key(pictures: Path, settings: Settings, topic: str | None = None) -> str:
    """Covers everything that changes what perception sees, and nothing about the attention model."""
    import onnxruntime

    from attention_ros.perception.weights import fingerprint
    from attention_ros.pipeline import perceive

    fields = (PoseSettings.model_fields.keys() | DetectorSettings.model_fields.keys()) - _NO_EFFECT
    ingredients = {
        "content": [sha256(file) for file in files_of(pictures)],
        "topic": topic,
        "settings": settings.model_dump(include=fields),
        "perception": [fingerprint(settings), inspect.getsource(perceive)],
        "decoding": [sha256(file) for file in _decoding_code(pictures)],
        "libraries": [library.__version__ for library in (av, cv2, np, onnxruntime, PIL)],
        "providers": onnxruntime.get_available_providers(),
    }
    return hashlib.sha256(json.dumps(ingredients, sort_keys=True).encode()).hexdigest()[:32]


def _decoding_code(pictures: Path) -> list[Path]:
    if bag_files(pictures):
        patterns = ["bag_source.py", "bags/*.py", "encodings.py", "pairing.py"]
    else:
        patterns = ["image_folder.py", "encodings.py"] if pictures.is_dir() else ["video.py"]
    return [file for pattern in patterns for file in sorted(Path(io.__file__).parent.glob(pattern))]
