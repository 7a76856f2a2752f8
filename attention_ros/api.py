"""The offline pipeline, for Python programs and for `attention-ros run`. It needs no ROS."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from attention_ros.attention.stage import AttentionStage
from attention_ros.errors import UserError
from attention_ros.io.outputs import is_bag_output, open_output
from attention_ros.io.replay import replay
from attention_ros.io.source import Source
from attention_ros.io.sources import files_of, open_source
from attention_ros.io.tracks import is_tracks_file, read_tracks
from attention_ros.io.whole_file import refuse_overwriting
from attention_ros.scene import Frame, Observation, Result
from attention_ros.settings import Settings

Name = str | Path

_log = logging.getLogger(__name__)


def analyse(source: Name, *, topic: str | None = None, tracks: Name | None = None, **settings: Any) -> Iterator[Result]:
    """Yields a result for each frame of a video, image folder, bag, camera, stream URL or tracks file.

    `topic` names a bag's colour topic, `tracks` replays a tracks file in place of YOLO, and any other keyword is a
    field of `Settings`. A failure that the user can mend raises `UserError`.
    """
    return (result for _, result in Job(source, (), Settings.checked(settings), topic, tracks).steps())


def run(
    source: Name, out: Name | Sequence[Name], *, topic: str | None = None, tracks: Name | None = None, **settings: Any
) -> int:
    """Like `analyse`, but writes the results to .jsonl, .mp4 or .mcap files. Returns the number of frames."""
    return Job(source, [out] if isinstance(out, str | Path) else out, Settings.checked(settings), topic, tracks).write()


class Job:
    """One pass over one source. Building it checks the names and the model before any long work starts."""

    def __init__(
        self, source: Name, outputs: Sequence[Name], settings: Settings, topic: str | None, tracks: Name | None
    ) -> None:
        paths = [Path(name).expanduser() for name in outputs]
        self._tracks = None if tracks is None else Path(tracks).expanduser()
        refuse_overwriting(paths, [*files_of(source), *([self._tracks] if self._tracks else [])])
        self._outputs = [open_output(path) for path in paths]
        self._settings, self._stage = settings, AttentionStage(settings, settings.whole_sequence)
        self._source: Source | None
        if not is_tracks_file(source):
            self._source = open_source(source, topic, depth=settings.use_depth or any(map(is_bag_output, paths)))
        elif tracks is None and topic is None:
            self._source, self._tracks = None, Path(source).expanduser()
        else:
            raise UserError(f"{source} is itself a tracks file; leave out --tracks and --topic")
        self.frame_count = self._source.frame_count if self._source else None
        self.live = bool(self._source and self._source.live)
        if self.live and settings.whole_sequence:
            raise UserError("a camera or stream has no whole sequence; leave out whole_sequence, or record it first")

    def steps(self) -> Iterator[tuple[Frame | None, Result]]:
        if not (self._settings.whole_sequence and self._source):
            return self._causal_steps()
        # The pictures are read a second time, since they would not fit in memory.
        return zip(self._source, self._stage.in_hindsight(result for _, result in self._causal_steps()), strict=False)

    def _causal_steps(self) -> Iterator[tuple[Frame | None, Result]]:
        result, warned = None, False
        for frame, observation in self._observations():
            result = self._stage.step(observation, frame)
            if result.in_3d and result.depth_problem and not warned:
                warned = True
                _log.warning("frame %d has no gaze: %s", observation.index, result.depth_problem)
            yield frame, result
        if result is None:
            raise UserError(f"{self._tracks} holds no frames; give a tracks file with one line a frame")

    def write(self, carry_on: Callable[[], bool] = lambda: True) -> int:
        """Calls `carry_on` after each frame, and ends early, with whole files, when it says no.

        A live source cannot be read again, so if it fails, what it gave until then is kept.
        """
        count, failure = 0, None
        with ExitStack() as stack:
            writers = [stack.enter_context(output) for output in self._outputs]
            try:
                for frame, result in self.steps():
                    for write in writers:
                        write(frame, result)
                    count += 1
                    if not carry_on():
                        break
            except UserError as error:
                if not (self.live and count):
                    raise
                failure = UserError(f"{error} (the {count} frames until then were written)")
        if failure:
            raise failure
        return count

    def _observations(self) -> Iterable[tuple[Frame | None, Observation]]:
        if self._tracks is not None and self._source is not None:
            return replay(self._source, self._tracks)
        if self._tracks is not None:
            return ((None, observation) for observation in read_tracks(self._tracks))
        from attention_ros.pipeline import perceive  # a replay has no need of ONNX Runtime

        return perceive(self._source or (), self._settings)
