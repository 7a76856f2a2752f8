"""H.264 in MP4, as browsers play it."""

from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path

import av
import cv2

from attention_ros.io.whole_file import Output
from attention_ros.scene import Array

_TICKS_A_SECOND = 90_000
_BT601 = 6
_X264 = {"preset": "veryfast", "crf": "23", "bf": "0"}


class VideoWriter(Output):
    """The video keeps the first picture's size, made even. Pictures of another size are fitted into it."""

    def _open(self, partial: Path, stack: ExitStack) -> None:
        self._container = stack.enter_context(av.open(str(partial.absolute()), "w", "mp4", {"movflags": "+faststart"}))
        self._stream: av.VideoStream | None = None
        stack.callback(self._flush)

    def write(self, bgr: Array, time_s: float) -> None:
        """`time_s` must rise from one picture to the next."""
        stream = self._stream = self._stream or self._add_stream(bgr)
        codec = stream.codec_context
        planes: Array = cv2.cvtColor(_fitted(bgr, codec.width, codec.height), cv2.COLOR_BGR2YUV_I420)
        picture = av.VideoFrame.from_ndarray(planes, "yuv420p")
        picture.pts, picture.time_base = round(time_s * _TICKS_A_SECOND), Fraction(1, _TICKS_A_SECOND)
        self._container.mux(stream.encode(picture))

    def _add_stream(self, bgr: Array) -> av.VideoStream:
        stream = self._container.add_stream("h264", 30, _X264)
        codec = stream.codec_context
        codec.height, codec.width = (side + side % 2 for side in bgr.shape[:2])
        codec.pix_fmt = "yuv420p"
        codec.time_base, codec.colorspace, codec.thread_count = Fraction(1, _TICKS_A_SECOND), _BT601, 1
        return stream

    def _flush(self) -> None:
        if self._stream is not None:
            self._container.mux(self._stream.encode())


def _fitted(bgr: Array, width: int, height: int) -> Array:
    rows, columns = bgr.shape[:2]
    if (columns, rows) == (width, height):
        return bgr
    if not (0 <= width - columns <= 1 and 0 <= height - rows <= 1):
        scale = min(width / columns, height / rows)
        columns, rows = max(int(columns * scale), 1), max(int(rows * scale), 1)
        bgr = cv2.resize(bgr, (columns, rows))
    return cv2.copyMakeBorder(bgr, 0, height - rows, 0, width - columns, cv2.BORDER_CONSTANT)
