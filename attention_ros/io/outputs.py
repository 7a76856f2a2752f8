"""The files that `run` writes. A file's name decides its kind."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import numpy as np

from attention_ros import overlay
from attention_ros.errors import UserError
from attention_ros.io.encodings import BadImage, check_size
from attention_ros.io.playtime import Playtime
from attention_ros.io.tracks import TracksWriter, is_tracks_file
from attention_ros.io.video_writer import VideoWriter
from attention_ros.messages import topics
from attention_ros.scene import Array, Frame, Result

Write = Callable[[Frame | None, Result], None]
"""Takes each frame's result; the frame is None where the input has no pictures."""


def open_output(path: Path) -> AbstractContextManager[Write]:
    if is_tracks_file(path):
        return _tracks(path)
    if path.suffix.lower() == ".mp4":
        return _video(path)
    if is_bag_output(path):
        return _bag(path)
    raise UserError(f"cannot tell what to write to {path}; end its name in .jsonl, .jsonl.gz, .mp4 or .mcap")


def is_bag_output(path: Path) -> bool:
    return path.suffix.lower() == ".mcap"


@contextmanager
def _tracks(path: Path) -> Iterator[Write]:
    with TracksWriter(path) as tracks:
        yield lambda _, result: tracks.write(result)


@contextmanager
def _video(path: Path) -> Iterator[Write]:
    playtime = Playtime()

    def write(frame: Frame | None, result: Result) -> None:
        bgr = _blank(result.observation.size) if frame is None else frame.bgr
        video.write(overlay.draw(bgr, result), playtime.at(result.observation))

    with VideoWriter(path) as video:
        yield write


def _blank(size: tuple[int, int]) -> Array:
    try:
        check_size(*size)
    except BadImage as error:
        raise UserError(f"the tracks' picture size is {error}; write .jsonl or .mcap instead") from None
    return np.full((size[1], size[0], 3), 40, np.uint8)


@contextmanager
def _bag(path: Path) -> Iterator[Write]:
    """What a recorder beside the live nodes would have heard."""
    from attention_ros.io.bag_writer import BagWriter  # its libraries are slow to load

    def write(frame: Frame | None, result: Result) -> None:
        seen = result.observation
        header = bag.messages.header(seen.stamp_ns, "camera" if frame is None else frame.frame_id)
        if frame is not None:
            bag.write_frame(frame)
        messages = {topics.PEOPLE: bag.messages.people(seen, header)}
        if seen.detections is not None:
            messages[topics.DETECTIONS] = bag.messages.detections(seen.detections, header)
        for topic, message in (messages | bag.messages.outputs(result, header)).items():
            bag.write(topic.name, message, seen.stamp_ns)
        if (heat := overlay.heat_picture(result, seen.size)) is not None:
            bag.write(topics.HEATMAP.name, bag.messages.image(heat, header, "mono8"), seen.stamp_ns)

    with BagWriter(path) as bag:
        yield write
