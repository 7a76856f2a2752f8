"""Scene types to messages."""

from collections.abc import Callable, Container
from typing import Any

import numpy as np

from attention_ros.messages import topics
from attention_ros.messages.topics import Topic
from attention_ros.messages.write_3d import Writer3D
from attention_ros.scene import KEYPOINTS, Array, Attention, Frame, Intrinsics, Objects, Observation, Result

Message = Any


class MessageWriter:
    """Builds the messages of one library, rclpy or rosbags.

    `lookup` gives the class for a name such as `std_msgs/msg/Header`, and `sequence` turns a flat numpy array into
    what that library wants in a field of variable length. Messages share their unused parts: do not edit them.
    """

    def __init__(self, lookup: Callable[[str], Any], sequence: Callable[[Array], Any]) -> None:
        self._lookup, self._sequence = lookup, sequence
        self._point, self._pose, self._pose_with_covariance, quaternion = (
            lookup(f"geometry_msgs/msg/{name}") for name in ("Point", "Pose", "PoseWithCovariance", "Quaternion")
        )
        self._upright = quaternion(x=0.0, y=0.0, z=0.0, w=1.0)
        self._no_covariance = np.zeros(36)
        self._nowhere = self._place(0.0, 0.0)
        self.in_3d = Writer3D(lookup)

    def header(self, stamp_ns: int, frame_id: str) -> Message:
        sec, nanosec = divmod(int(stamp_ns), 1_000_000_000)
        stamp = self._lookup("builtin_interfaces/msg/Time")(sec=sec, nanosec=nanosec)
        return self._lookup("std_msgs/msg/Header")(stamp=stamp, frame_id=frame_id)

    def text(self, text: str) -> Message:
        return self._lookup(topics.STATE.type)(data=text)

    def camera(self, frame: Frame, header: Message, wanted: Container[Topic] = topics.CAMERA) -> dict[Topic, Message]:
        """The frame's picture, with its depth and camera info where it has them."""
        messages = {}
        if topics.IMAGE in wanted:
            messages[topics.IMAGE] = self.image(frame.bgr, header)
        if topics.DEPTH in wanted and frame.depth_m is not None:
            messages[topics.DEPTH] = self.image(frame.depth_m.astype("<f4", copy=False), header, "32FC1")
        if topics.CAMERA_INFO in wanted and frame.intrinsics is not None:
            messages[topics.CAMERA_INFO] = self.camera_info(frame.intrinsics, frame.size, header)
        return messages

    def image(self, pixels: Array, header: Message, encoding: str = "bgr8") -> Message:
        height, width = pixels.shape[:2]
        data = np.ascontiguousarray(pixels).reshape(-1).view(np.uint8)
        return self._lookup(topics.IMAGE.type)(
            header=header,
            height=height,
            width=width,
            encoding=encoding,
            is_bigendian=0,
            step=data.size // height,
            data=self._sequence(data),
        )

    def jpeg(self, encoded: Array, header: Message) -> Message:
        return self._lookup(topics.COMPRESSED_IMAGE.type)(
            header=header, format="bgr8; jpeg compressed bgr8", data=self._sequence(encoded.reshape(-1))
        )

    def camera_info(self, intrinsics: Intrinsics, size: tuple[int, int], header: Message) -> Message:
        k = np.array([[intrinsics.fx, 0, intrinsics.cx], [0, intrinsics.fy, intrinsics.cy], [0, 0, 1]], np.float64)
        whole = self._lookup("sensor_msgs/msg/RegionOfInterest")(
            x_offset=0, y_offset=0, height=0, width=0, do_rectify=False
        )
        return self._lookup(topics.CAMERA_INFO.type)(
            header=header,
            width=size[0],
            height=size[1],
            distortion_model="plumb_bob",
            d=self._sequence(np.zeros(5)),
            k=k.ravel(),
            r=np.eye(3).ravel(),
            p=np.column_stack([k, np.zeros(3)]).ravel(),
            binning_x=0,
            binning_y=0,
            roi=whole,
        )

    def people(self, observation: Observation, header: Message) -> Message:
        """Each person's `results[0]` is `person`, and the other 17 are the keypoints, with their pixel in `pose`.

        The pose of `results[0]` carries what the attention stage needs of the picture: the camera's motion (x, y,
        scale) as the position, and the width and height as the first two numbers of the covariance.
        """
        people, view = observation.people, observation.view
        picture = self._place(view.x, view.y, view.scale, np.pad(np.array(observation.size, np.float64), (0, 34)))
        detections = []
        for id_, xyxy, score, keypoints in zip(
            people.ids, people.xyxy.tolist(), people.scores.tolist(), people.keypoints.tolist(), strict=True
        ):
            results = [self._result("person", score, picture)]
            for name, (x, y, confidence) in zip(KEYPOINTS, keypoints, strict=True):
                results.append(self._result(name, confidence, self._place(x, y)))
            detections.append(self._detection(header, id_, xyxy, results))
        return self._vision("Detection2DArray", header=header, detections=detections)

    def detections(self, objects: Objects, header: Message) -> Message:
        return self._vision("Detection2DArray", header=header, detections=self._boxes(objects, header))

    def outputs(self, result: Result, header: Message) -> dict[Topic, Message]:
        """Everything the attention node says about one frame."""
        primary = next(
            (answer for answer in result.attention if answer.person_id == result.primary_id),
            Attention("", Objects.empty()),
        )
        objects = self._attended(result, header)
        state = topics.ATTENDING if objects.detections else topics.IDLE if result.attention else topics.NO_PERSON
        return {
            topics.OBJECTS: objects,
            topics.STATE: self.text(state),
            topics.LABEL: self.text(primary.attended.labels[0] if len(primary.attended) else ""),
            topics.TASK: self._task(primary, header),
            **self.in_3d.outputs(result, header),
        }

    def _attended(self, result: Result, header: Message) -> Message:
        detections = []
        for answer in result.attention:
            who = self._result(topics.PERSON_PREFIX + answer.person_id, 0.0, self._nowhere)
            detections += self._boxes(answer.attended, header, who)
        detections.sort(key=lambda detection: -detection.results[0].hypothesis.score)
        return self._vision("Detection2DArray", header=header, detections=detections)

    def _task(self, answer: Attention, header: Message) -> Message:
        results = [
            self._vision("ObjectHypothesis", class_id=f"{kind}/{name}", score=float(score))
            for kind, scores in (("task", answer.task), ("subtask", answer.subtask), ("phase", answer.phase))
            for name, score in sorted(scores.items(), key=lambda item: -item[1])
        ]
        return self._vision("Classification", header=header, results=results)

    def _boxes(self, objects: Objects, header: Message, *more_results: Message) -> list[Message]:
        rows = zip(objects.ids, objects.labels, objects.xyxy.tolist(), objects.scores.tolist(), strict=True)
        return [
            self._detection(header, id_, xyxy, [self._result(label, score, self._nowhere), *more_results])
            for id_, label, xyxy, score in rows
        ]

    def _detection(self, header: Message, id_: str, xyxy: list[float], results: list[Message]) -> Message:
        x1, y1, x2, y2 = xyxy
        centre = self._vision("Pose2D", position=self._vision("Point2D", x=(x1 + x2) / 2, y=(y1 + y2) / 2), theta=0.0)
        box = self._vision("BoundingBox2D", center=centre, size_x=x2 - x1, size_y=y2 - y1)
        return self._vision("Detection2D", header=header, results=results, bbox=box, id=id_)

    def _result(self, class_id: str, score: float, place: Message) -> Message:
        hypothesis = self._vision("ObjectHypothesis", class_id=class_id, score=score)
        return self._vision("ObjectHypothesisWithPose", hypothesis=hypothesis, pose=place)

    def _place(self, x: float, y: float, z: float = 0.0, covariance: Array | None = None) -> Message:
        return self._pose_with_covariance(
            pose=self._pose(position=self._point(x=float(x), y=float(y), z=float(z)), orientation=self._upright),
            covariance=self._no_covariance if covariance is None else covariance,
        )

    def _vision(self, name: str, **fields: Any) -> Message:
        return self._lookup(f"vision_msgs/msg/{name}")(**fields)
