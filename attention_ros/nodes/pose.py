"""The pose node: pictures in, people out."""

from attention_ros.messages import topics
from attention_ros.messages.write import Message
from attention_ros.nodes.base import StageNode
from attention_ros.nodes.pictures import decoded, listen_to_camera
from attention_ros.nodes.settings import SILENT_S, PoseNodeSettings
from attention_ros.perception.pose import PoseStage


class Node(StageNode[PoseNodeSettings]):
    KIND = "pose"

    def __init__(self) -> None:
        super().__init__()
        self._people = self.advertise(topics.PEOPLE)

    def load(self, settings: PoseNodeSettings) -> None:
        self._stage = PoseStage(settings)
        self.health.facts["model"] = settings.pose_weights

    def unload(self) -> None:
        vars(self).pop("_stage", None)

    def start(self) -> None:
        self._images = listen_to_camera(self, self._on_image, newest_only=True)

    def problem(self) -> str:
        return self._images.why_silent() if self._images.silence_s > SILENT_S else ""

    def _on_image(self, image: Message) -> None:
        if frame := decoded(self, image):
            self._people.publish(self.writer.people(self._stage.step(frame), image.header))
            self.health.published(frame.stamp_ns)
