"""The stages in one process: what the nodes do over topics, without ROS."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from attention_ros.perception.detector import DetectorStage
from attention_ros.perception.pose import PoseStage
from attention_ros.scene import Frame, Observation
from attention_ros.settings import Settings


def perceive(frames: Iterable[Frame], settings: Settings) -> Iterator[tuple[Frame, Observation]]:
    """Finds people in every frame, and objects at the detector's own pace."""
    pose, detector = PoseStage(settings), DetectorStage(settings)
    for frame in frames:
        observation = pose.step(frame)
        yield frame, replace(observation, detections=detector.step(frame, observation.people, observation.view))
