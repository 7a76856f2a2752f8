"""The attention node: people and detections in, everything a planner reads out."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from attention_ros.attention.stage import AttentionStage
from attention_ros.messages import topics
from attention_ros.messages.read import detections_from, observation_from, stamp_of
from attention_ros.messages.write import Message
from attention_ros.nodes.base import StageNode
from attention_ros.nodes.depth import DepthJoin
from attention_ros.nodes.settings import AttentionNodeSettings
from attention_ros.nodes.watchdog import DetectorWatch
from attention_ros.scene import Depth, Frame, Observation, Result

if TYPE_CHECKING:
    from attention_ros.nodes.overlay import LiveOverlay
    from attention_ros.nodes.pictures import PictureJoin

_NO_INPUT_PERIOD_TICKS = 2


class Node(StageNode[AttentionNodeSettings]):
    """People clock it. While they or the detections are silent, it says `no_input` and names no object."""

    KIND = "attention"
    TICK_S = 0.1

    def __init__(self) -> None:
        super().__init__()
        outputs = topics.OBJECTS, topics.STATE, topics.LABEL, topics.TASK, topics.MARKERS, *topics.IN_3D
        self._outputs = {topic: self.advertise(topic) for topic in outputs}
        self._overlay_publisher = self.advertise(topics.OVERLAY, depth=2)
        self._heatmap_publisher = self.advertise(topics.HEATMAP, depth=2)
        self._pictures: PictureJoin[tuple[Message, Message | None]] | None = None
        self._overlay: LiveOverlay | None = None
        self._depth: DepthJoin | None = None

    def load(self, settings: AttentionNodeSettings) -> None:
        if hasattr(self, "_stage") and self._stage.settings.model == settings.model:
            self._stage.settings = settings
        else:
            self._stage: AttentionStage = AttentionStage(settings)
        self.health.facts["model"] = self._stage.model_name

    def unload(self) -> None:
        vars(self).pop("_stage", None)

    def start(self) -> None:
        self._previous: Observation | None = None
        self._watch = DetectorWatch()
        self._blind_ticks, self._detections_fit = 0, True
        self._depth_problem, self._pictured_s = "", time.monotonic()
        self._follow_use_depth()
        self._follow_model()
        self._detections = self.listen(topics.DETECTIONS.name, [topics.DETECTIONS.type], self._on_detections, depth=2)
        self._people = self.listen(topics.PEOPLE.name, [topics.PEOPLE.type], self._on_people, count=True)

    def stop(self) -> None:
        super().stop()
        self._overlay = self._depth = self._pictures = None
        self._forget()
        self._say_no_input()

    def tick(self) -> None:
        super().tick()
        self._follow_overlay_subscribers()
        self._follow_use_depth()
        self._follow_model()
        if self._depth:
            self._depth.tick()
        if self._people.silence_s > self.settings.input_timeout_s or self._pictures_missing():
            self._forget()
        if not self._watch.silent(self.settings.input_timeout_s):
            self._blind_ticks = 0
            return
        if self._blind_ticks % _NO_INPUT_PERIOD_TICKS == 0:
            self._say_no_input()
        self._blind_ticks += 1

    def problem(self) -> str:
        if self._pictures and self._pictures_missing() and self._people.silence_s <= self.settings.input_timeout_s:
            if self._pictures.images.silence_s > self.settings.input_timeout_s:
                return self._pictures.images.why_silent()
            return f"no picture on {self._pictures.images.name} has the people's stamp"
        if self._previous is None:
            return self._people.why_silent()
        if not self._watch.silent(self.settings.input_timeout_s):
            return ""
        if self._detections_fit or self._detections.silence_s > self.settings.input_timeout_s:
            return self._detections.why_silent()
        return f"the stamps on {self._detections.name} are over max_detection_age_s from the people's"

    def warning(self) -> str:
        return f"3D is off: {self._depth_problem}" if self._depth_problem else ""

    def _on_detections(self, message: Message) -> None:
        stamp_ns = stamp_of(message)
        apart_s = abs(self._previous.stamp_ns - stamp_ns) / 1e9 if self._previous else 0
        self._detections_fit = apart_s <= self.settings.max_detection_age_s
        if self._detections_fit:
            self._watch.heard()
        self._stage.remember(detections_from(message), stamp_ns)

    def _on_people(self, message: Message) -> None:
        if self._depth:
            self._depth.offer(message)
        else:
            self._on_depth(message, None)

    def _on_depth(self, people: Message, depth: Message | None) -> None:
        self._follow_model()
        if self._pictures:
            self._pictures.offer(stamp_of(people), (people, depth))
        else:
            self._answer(people, depth, None)

    def _on_picture(self, image: Message, people_and_depth: tuple[Message, Message | None]) -> None:
        from attention_ros.nodes.pictures import decoded

        if frame := decoded(self, image):
            self._pictured_s = time.monotonic()
            self._answer(*people_and_depth, frame)

    def _answer(self, message: Message, depth: Message | None, frame: Frame | None) -> None:
        self._previous = observation = observation_from(message, self._previous)
        decoded = self._depth.decoded(message, observation, depth) if self._depth else None
        result = self._stage.step(observation, replace(frame, **vars(decoded or Depth())) if frame else decoded)
        self._depth_problem = result.depth_problem
        self.health.facts["3d"] = "on" if result.in_3d and not result.depth_problem else "off"
        self._watch.step(observation)
        if self._watch.silent(self.settings.input_timeout_s):
            return
        for topic, output in self.writer.outputs(result, message.header).items():
            self._outputs[topic].publish(output)
        if result.in_3d and (markers := self._outputs[topics.MARKERS]).get_subscription_count():
            markers.publish(self.writer.in_3d.markers(result, message.header))
        self.health.published(observation.stamp_ns)
        if self._overlay:
            self._overlay.show(result)
        if frame and self._heatmap_publisher.get_subscription_count():
            self._publish_heat(result, frame.size, message.header)

    def _publish_heat(self, result: Result, size: tuple[int, int], header: Message) -> None:
        from attention_ros.overlay import heat_picture

        heat = heat_picture(result, size)
        cold = np.zeros(size[::-1], np.uint8)
        self._heatmap_publisher.publish(self.writer.image(cold if heat is None else heat, header, "mono8"))

    def _pictures_missing(self) -> bool:
        return self._pictures is not None and time.monotonic() - self._pictured_s > self.settings.input_timeout_s

    def _follow_model(self) -> None:
        if self._stage.needs_pictures and not self._pictures:
            from attention_ros.nodes.pictures import PictureJoin  # the default model has no need of OpenCV

            self._pictures, self._pictured_s = PictureJoin(self, self._on_picture), time.monotonic()
        elif self._pictures and not self._stage.needs_pictures:
            self.stop_listening(self._pictures.images)
            self._pictures = None

    def _follow_use_depth(self) -> None:
        if self.settings.use_depth and not self._depth:
            self._depth = DepthJoin(self, self._on_depth)
        elif self._depth and not self.settings.use_depth:
            self._depth.close()
            self._depth = None

    def _follow_overlay_subscribers(self) -> None:
        wanted = self._overlay_publisher.get_subscription_count() > 0
        if wanted and not self._overlay:
            from attention_ros.nodes.overlay import LiveOverlay  # nothing else in this node needs OpenCV

            self._overlay = LiveOverlay(self, self._overlay_publisher)
        elif self._overlay and not wanted:
            self._overlay.close()
            self._overlay = None

    def _forget(self) -> None:
        """The pose node may come back as a new process, whose ids and camera motion start afresh."""
        if self._previous is not None:
            self._previous, self._watch, self._stage = None, DetectorWatch(), AttentionStage(self.settings)

    def _say_no_input(self) -> None:
        self._outputs[topics.STATE].publish(self.writer.text(topics.NO_INPUT))
        self._outputs[topics.LABEL].publish(self.writer.text(""))
