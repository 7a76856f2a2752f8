"""Video files and network streams, with the frames' true times."""

import logging
import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from attention_ros.errors import UserError
from attention_ros.io.encodings import MAX_PIXELS, BadImage, check_size
from attention_ros.io.source import Source
from attention_ros.scene import Array, Frame

STREAM_TIMEOUT_S = 5.0

_log = logging.getLogger(__name__)
_TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}
_TEXT_CODECS = ("ansi", "bintext", "xbin", "idf")  # FFmpeg would draw a text file as a terminal
# PyAV 19 needs a newer Python than Humble's. Earlier ones refuse tags that are not UTF-8, unless told otherwise.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}


def is_url(source: str) -> bool:
    return re.match(r"[A-Za-z][\w+.-]*://", source) is not None


def without_secrets(source: str) -> str:
    """A source fit for a log: a URL loses its user, password and parameters."""
    if not is_url(source):
        return source
    scheme, _, rest = source.partition("://")
    login, _, place = rest.rpartition("@")
    if re.search(r"/.*=|\?", login):  # that @ may lie among the parameters, and so may all that follows it
        return f"{scheme}://***"
    return f"{scheme}://{'***@' if login else ''}" + re.sub(r"([?;#=]).*", r"\1***", place)


class VideoSource(Source):
    """Stamps count from the first frame. Pictures are turned upright as the video's metadata asks."""

    def __init__(self, source: str | Path) -> None:
        super().__init__(without_secrets(str(source)))
        self.live = isinstance(source, str)
        self._location = source if isinstance(source, str) else str(source.absolute())
        self._opened: InputContainer | None = self._open()
        if self._opened.format.name != "avi":  # its count includes the frames that the camera skipped
            self.frame_count = self._opened.streams.video[0].frames or None

    def _open(self) -> InputContainer:
        remedy = "check the address, the login and the camera" if self.live else "give a video, a bag or a folder"
        try:
            container = av.open(
                self._location,
                options={"rtsp_flags": "prefer_tcp", "max_pixels": str(MAX_PIXELS)},
                timeout=STREAM_TIMEOUT_S if self.live else None,
                **_ANY_TAGS,
            )
        except av.FFmpegError as error:
            raise UserError(f"cannot open {self.name} as a video: {_reason(error)}; {remedy}") from None
        codec = container.streams.video[0].codec_context if container.streams.video else None
        try:
            if codec is None or codec.name in _TEXT_CODECS:
                raise UserError(f"{self.name} holds no video that can be decoded; {remedy}")
            check_size(codec.width or 1, codec.height or 1)
        except BadImage as error:
            raise UserError(f"{self.name} is {error}; scale it down") from None
        codec.thread_count = 1
        return container

    def _read(self) -> Iterator[Frame | BadImage]:
        container, self._opened = self._opened or self._open(), None
        with container:
            step_s = Fraction(1) / (container.streams.video[0].guessed_rate or 30)
            converter, first_s, time_s = VideoReformatter(), None, -step_s
            for index, picture in enumerate(self._decode(container)):
                if isinstance(picture, BadImage):
                    yield picture
                else:
                    time_s = time_s + step_s if picture.pts is None else picture.pts * (picture.time_base or step_s)
                    first_s = time_s if first_s is None else first_s
                    yield Frame(index, round((time_s - first_s) * 10**9), _upright_bgr(picture, converter))

    def _decode(self, container: InputContainer) -> Iterator[av.VideoFrame | BadImage]:
        stream, packets, torn = container.streams.video[0], 0, False
        try:
            for packet in container.demux(stream):
                if packet.size:
                    packets, torn = packets + 1, packet.is_corrupt
                try:
                    yield from stream.decode(packet)
                except av.FFmpegError as error:
                    yield BadImage("broken picture", _reason(error))
        except av.FFmpegError as error:
            if self.live:
                raise UserError(f"{self.name} stopped: {_reason(error)}; check the camera and the network") from None
            _log.warning("%s is damaged after %d frames (%s); read that far", self.name, packets, _reason(error))
        else:
            if torn or packets < (self.frame_count or 0):
                _log.warning("%s is cut short after %d frames; read that far", self.name, packets)


def _reason(error: av.FFmpegError) -> str:
    """FFmpeg's words without the file name, which may hold a password."""
    return f"no answer in {STREAM_TIMEOUT_S:g} s" if isinstance(error, av.ExitError) else str(error.strerror)


def _upright_bgr(picture: av.VideoFrame, converter: VideoReformatter) -> Array:
    bgr = converter.reformat(picture, format="bgr24", threads=1).to_ndarray()
    turn = _TURNS.get(round(picture.rotation) % 360)
    return np.ascontiguousarray(bgr) if turn is None else cv2.rotate(bgr, turn)
