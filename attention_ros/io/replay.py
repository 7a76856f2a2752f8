"""Recorded poses and detections in place of YOLO."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from attention_ros.errors import UserError
from attention_ros.io.tracks import read_tracks
from attention_ros.scene import Frame, Observation, People, View

_log = logging.getLogger(__name__)


def replay(frames: Iterable[Frame], tracks: Path) -> Iterator[tuple[Frame, Observation]]:
    """Like `pipeline.perceive`. A frame takes the line with its number; with no line, it has nobody in it."""
    lines = read_tracks(tracks)
    line, view, missing = next(lines, None), View(), 0
    for frame in frames:
        while line is not None and line.index < frame.index:
            line = next(lines, None)
        if line is None or line.index != frame.index:
            missing += 1
            yield frame, Observation(frame.index, frame.stamp_ns, frame.size, People.empty(), view=view)
        elif line.size != frame.size:
            raise UserError(
                f"{tracks} is for pictures of {line.size[0]}x{line.size[1]}, but frame {frame.index} is "
                f"{frame.size[0]}x{frame.size[1]}; give the tracks of this recording"
            )
        else:
            view = line.view
            yield frame, replace(line, stamp_ns=frame.stamp_ns)
    if missing:
        _log.warning("%s has no line for %d frames, which count as having nobody in view", tracks, missing)
