"""A camera plugged into this machine."""

import os
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import cv2

from attention_ros.errors import UserError
from attention_ros.io.source import Source
from attention_ros.scene import Frame


class CameraSource(Source):
    """Takes an index or a device's path. Frames are stamped with the system's clock as they arrive."""

    live = True

    def __init__(self, camera: int | Path) -> None:
        self._device = Path(f"/dev/video{camera}") if isinstance(camera, int) and sys.platform == "linux" else camera
        super().__init__(f"camera {self._device}")
        self._opened: cv2.VideoCapture | None = self._open()

    def _open(self) -> cv2.VideoCapture:
        if isinstance(self._device, int):
            capture = cv2.VideoCapture(self._device)
        elif not self._device.exists():
            present = ", ".join(sorted(map(str, Path("/dev").glob("video*")))) or "none"
            raise UserError(f"there is no {self.name} (cameras here: {present}); plug one in or name another source")
        elif not os.access(self._device, os.R_OK | os.W_OK):
            raise UserError(f"no permission to use {self.name}; add this user to the video group")
        else:
            capture = cv2.VideoCapture(str(self._device), cv2.CAP_V4L2)
        if not capture.isOpened():
            raise UserError(f"cannot open {self.name}; check that it is a camera and that nothing else is using it")
        return capture

    def _read(self) -> Iterator[Frame]:
        capture, self._opened = self._opened or self._open(), None
        try:
            for index in count():
                received, bgr = capture.read()
                if not received:
                    raise UserError(f"{self.name} stopped giving pictures; check its cable")
                yield Frame(index, time.time_ns(), bgr)
        finally:
            capture.release()
