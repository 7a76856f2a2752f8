"""The detector node: pictures and people in, candidate objects out."""

from attention_ros.messages import topics
from attention_ros.messages.read import observation_from, stamp_of
from attention_ros.messages.write import Message
from attention_ros.nodes.base import StageNode
from attention_ros.nodes.pictures import PictureJoin, decoded
from attention_ros.nodes.settings import SILENT_S, DetectorNodeSettings
from attention_ros.perception.detector import DetectorStage
from attention_ros.scene import Observation


class Node(StageNode[DetectorNodeSettings]):
    KIND = "detector"

    def __init__(self) -> None:
        super().__init__()
        self._detections = self.advertise(topics.DETECTIONS)

    def load(self, settings: DetectorNodeSettings) -> None:
        self._stage = DetectorStage(settings)
        self.health.facts["model"] = settings.detector_weights

    def unload(self) -> None:
        vars(self).pop("_stage", None)

    def start(self) -> None:
        self._join = PictureJoin(self, self._look)
        self.listen(topics.PEOPLE.name, [topics.PEOPLE.type], self._on_people)

    def problem(self) -> str:
        return next((each.why_silent() for each in self.inputs if each.silence_s > SILENT_S), "")

    def _on_people(self, message: Message) -> None:
        self._join.offer(stamp_of(message), observation_from(message))

    def _look(self, image: Message, seen: Observation) -> None:
        if self._stage.pace.offer(stamp_of(image), seen.people) and (frame := decoded(self, image)):
            found = self._stage.look(frame, seen.people, seen.view)
            self._detections.publish(self.writer.detections(found, image.header))
            self.health.published(frame.stamp_ns)
