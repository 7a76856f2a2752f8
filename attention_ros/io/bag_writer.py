"""Writes a ROS 2 bag as one MCAP file, with no ROS installed."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from mcap.writer import Writer

from attention_ros.io.whole_file import Output
from attention_ros.messages import topics
from attention_ros.messages.bag import bag_writer, typestore
from attention_ros.scene import Array, Frame

_JPEG_QUALITY = 92
_DEPTH_HEADER = bytes(12)


class BagWriter(Output):
    """A context manager. `messages` builds what `write` takes. The same calls always give the same bytes."""

    def _open(self, partial: Path, stack: ExitStack) -> None:
        self.messages = bag_writer()
        self._channels: dict[str, int] = {}
        self._log_time_ns = 0
        self._writer = Writer(stack.enter_context(partial.open("wb")))
        self._writer.start(profile="ros2", library="attention_ros")
        stack.callback(self._writer.finish)

    def write(self, topic: str, message: Any, stamp_ns: int) -> None:
        """Records any rosbags message. Recorded time never runs back, so the bag plays in the order written."""
        topic, message_type = "/" + topic.lstrip("/"), message.__msgtype__
        if topic not in self._channels:
            definition, _ = typestore().generate_msgdef(message_type, ros_version=2)
            schema = self._writer.register_schema(message_type, "ros2msg", definition.encode())
            self._channels[topic] = self._writer.register_channel(topic, "cdr", schema, {"offered_qos_profiles": ""})
        self._log_time_ns = max(self._log_time_ns, stamp_ns)
        data = bytes(typestore().serialize_cdr(message, message_type))
        self._writer.add_message(self._channels[topic], self._log_time_ns, data, self._log_time_ns)

    def write_frame(self, frame: Frame, lossless: bool = False) -> None:
        """Records the picture, and its depth and camera info where it has them, on the camera node's topics.

        Lossless is raw bgr8 and 32FC1. Otherwise colour is JPEG, and depth is compressedDepth in whole millimetres.
        """
        header = self.messages.header(frame.stamp_ns, frame.frame_id)
        for topic, message in self.messages.camera(frame, header).items():
            if not lossless and topic == topics.IMAGE:
                jpeg = cv2.imencode(".jpg", frame.bgr, (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))[1]
                self.write(topics.COMPRESSED_IMAGE.name, self.messages.jpeg(jpeg, header), frame.stamp_ns)
            elif not lossless and topic == topics.DEPTH and frame.depth_m is not None:
                self.write(f"{topic.name}/compressedDepth", _compressed_depth(frame.depth_m, header), frame.stamp_ns)
            else:
                self.write(topic.name, message, frame.stamp_ns)


def _compressed_depth(depth_m: Array, header: Any) -> Any:
    depth_mm = np.where((depth_m > 0) & (depth_m < 65.535), np.rint(depth_m * 1000), 0).astype(np.uint16)
    data = np.frombuffer(_DEPTH_HEADER + cv2.imencode(".png", depth_mm)[1].tobytes(), np.uint8)
    return typestore().types[topics.COMPRESSED_IMAGE.type](header, "16UC1; compressedDepth png", data)
