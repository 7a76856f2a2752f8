"""The 3D part of a result as messages. Every position is in the frame that the picture's header names."""

from collections.abc import Callable
from typing import Any

import numpy as np

from attention_ros.messages import topics
from attention_ros.messages.topics import Topic
from attention_ros.scene import Array, Gaze, Result

Message = Any

_ARROW, _CUBE, _SPHERE = 0, 1, 2
_ADD, _DELETE_ALL = 0, 3
_SIGHT, _ATTENDED = (0.24, 0.78, 1.0, 1.0), (1.0, 0.78, 0.0, 0.5)
_MARKER_LIFE_NS = 500_000_000
_AHEAD = np.array([1.0, 0.0, 0.0])


def turn_to(direction: Array) -> list[float]:
    """The quaternion x, y, z, w of the shortest turn that takes the x axis to a unit direction."""
    x, y, z = direction.tolist()
    turn = np.array([0, -z, y, 1 + x] if x > -1 + 1e-9 else [0, 0, 1, 0])
    return (turn / np.linalg.norm(turn)).tolist()


class Writer3D:
    """`lookup` is that of `MessageWriter`."""

    def __init__(self, lookup: Callable[[str], Any]) -> None:
        self._lookup = lookup

    def outputs(self, result: Result, header: Message) -> dict[Topic, Message]:
        """Nothing without depth. A topic whose value is not known for this frame is left out."""
        if not result.in_3d:
            return {}
        messages = {topics.OBJECTS_3D: self._objects(result, header)}
        gaze = next((each.gaze for each in result.attention if each.person_id == result.primary_id), None)
        if gaze is not None:
            messages[topics.GAZE] = self._lookup(topics.GAZE.type)(
                header=header, pose=self._pose(gaze.origin, gaze.direction)
            )
            messages[topics.INTENTION] = self._intention(gaze, header)
            if gaze.point is not None:
                messages[topics.POINT] = self._lookup(topics.POINT.type)(
                    header=header, point=self._xyz("Point", gaze.point)
                )
        return messages

    def markers(self, result: Result, header: Message) -> Message:
        """For rclpy only: a Marker's fields differ between ROS releases, and it fills in the rest."""
        marker = self._lookup("visualization_msgs/msg/Marker")
        markers = [marker(header=header, action=_DELETE_ALL)]

        def add(name: str, shape: int, pose: Message, size_m: Array, rgba: tuple[float, ...]) -> None:
            colour = self._lookup("std_msgs/msg/ColorRGBA")(**dict(zip("rgba", rgba, strict=True)))
            life = self._lookup("builtin_interfaces/msg/Duration")(nanosec=_MARKER_LIFE_NS)
            looks = {"type": shape, "pose": pose, "scale": self._xyz("Vector3", size_m), "color": colour}
            markers.append(marker(header=header, ns=name, id=len(markers), action=_ADD, lifetime=life, **looks))

        for attention in result.attention:
            if gaze := attention.gaze:
                length_m = 1 if gaze.point is None else np.linalg.norm(gaze.point - gaze.origin)
                add("gaze", _ARROW, self._pose(gaze.origin, gaze.direction), np.array([length_m, 0.02, 0.02]), _SIGHT)
                if gaze.point is not None:
                    add("point", _SPHERE, self._pose(gaze.point), np.full(3, 0.08), _SIGHT)
            for box in filter(None, attention.boxes_3d):
                add("objects", _CUBE, self._pose(box.centre_m), box.size_m, _ATTENDED)
        return self._lookup(topics.MARKERS.type)(markers=markers)

    def _objects(self, result: Result, header: Message) -> Message:
        detections = []
        for attention in result.attention:
            attended = attention.attended
            for id_, label, score, box in zip(
                attended.ids, attended.labels, attended.scores.tolist(), attention.boxes_3d, strict=False
            ):
                if box is None:
                    continue
                centre = self._pose(box.centre_m)
                place = self._lookup("geometry_msgs/msg/PoseWithCovariance")(pose=centre, covariance=np.zeros(36))
                results = [
                    self._vision("ObjectHypothesisWithPose", hypothesis=self._hypothesis(*named), pose=place)
                    for named in ((label, score), (topics.PERSON_PREFIX + attention.person_id, 0.0))
                ]
                bbox = self._vision("BoundingBox3D", center=centre, size=self._xyz("Vector3", box.size_m))
                detections.append(self._vision("Detection3D", header=header, results=results, bbox=bbox, id=id_))
        detections.sort(key=lambda detection: -detection.results[0].hypothesis.score)
        return self._vision("Detection3DArray", header=header, detections=detections)

    def _intention(self, gaze: Gaze, header: Message) -> Message:
        ranked = sorted(gaze.intentions.items(), key=lambda item: -item[1])
        return self._vision("Classification", header=header, results=[self._hypothesis(*named) for named in ranked])

    def _hypothesis(self, name: str, score: float) -> Message:
        return self._vision("ObjectHypothesis", class_id=name, score=score)

    def _pose(self, position_m: Array, direction: Array = _AHEAD) -> Message:
        turn = self._lookup("geometry_msgs/msg/Quaternion")(**dict(zip("xyzw", turn_to(direction), strict=True)))
        return self._lookup("geometry_msgs/msg/Pose")(position=self._xyz("Point", position_m), orientation=turn)

    def _xyz(self, name: str, values: Array) -> Message:
        return self._lookup(f"geometry_msgs/msg/{name}")(**dict(zip("xyz", map(float, values), strict=True)))

    def _vision(self, name: str, **fields: Any) -> Message:
        return self._lookup(f"vision_msgs/msg/{name}")(**fields)
