"""The camera node: any source in, one kind of picture out."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import cv2

from attention_ros.errors import UserError
from attention_ros.io.replay import replay
from attention_ros.io.source import Source
from attention_ros.io.sources import open_source
from attention_ros.io.tracks import is_tracks_file, read_tracks
from attention_ros.io.video import without_secrets
from attention_ros.messages import topics
from attention_ros.messages.write import Message
from attention_ros.nodes.base import StageNode
from attention_ros.nodes.doze import Doze
from attention_ros.nodes.graph import CANNOT_START, replayed_tracks
from attention_ros.nodes.player import Item, Player
from attention_ros.nodes.relay import Relay, is_topic
from attention_ros.nodes.settings import CameraNodeSettings
from attention_ros.scene import Frame

_JPEG_QUALITY = 90
_STALLED_S = 2.5


class Node(StageNode[CameraNodeSettings]):
    """With a tracks file it also publishes the recorded people and detections."""

    KIND = "camera"
    QUIET_START_S = 0.0

    def __init__(self) -> None:
        super().__init__()
        self._outputs = {topic: self.advertise(topic, depth=2) for topic in topics.CAMERA}
        self._relay: Relay | None = None
        self._player: Player | None = None
        self._source: Source | None = None

    def fixed_while_active(self, name: str) -> bool:
        return True

    def shown(self, value: Any) -> Any:
        return without_secrets(value) if isinstance(value, str) else value

    def start(self) -> None:
        self._depth_problem, self._published_s = "", time.monotonic()
        self._dropped: Counter[str] = Counter()
        self.health.facts["source"] = without_secrets(self.settings.source)
        self._doze = Doze()
        # A replayed observation needs its own picture.
        if self.settings.doze and not self.settings.tracks:
            self.listen(topics.STATE.name, [topics.STATE.type], self._doze.hear)
        if is_topic(self.settings.source):
            self._relay = Relay(self, self._publish_frame)
        else:
            self._player = self._play()

    def stop(self) -> None:
        if self._player:
            self._player.stop()
        self._relay = self._player = self._source = None
        super().stop()

    def tick(self) -> None:
        super().tick()
        if self._source:
            before, self._dropped = self._dropped, self._source.dropped.copy()
            for cause, count in (self._dropped - before).items():
                self.health.dropped(cause, count)
        if self._player and self._player.finished:
            if error := self._player.error:
                self.get_logger().error(str(error))
            self.exit_code = CANNOT_START if isinstance(error, UserError) else int(error is not None)

    def problem(self) -> str:
        if self._relay:
            return self._relay.problem()
        if time.monotonic() - self._published_s < _STALLED_S:
            return ""
        clock = ", or /clock stands still" if self.settings.use_sim_time else ""
        return (self._player and self._player.problem) or f"the source gives no frames{clock}"

    def warning(self) -> str:
        cause = (self._relay and self._relay.missing_partner()) or self._depth_problem
        return f"depth is off: {cause}" if cause else ""

    def _play(self) -> Player:
        settings = self.settings
        if settings.depth or settings.camera_info:
            raise UserError("depth and camera_info go with a topic as the source; leave them out (a bag's are found)")
        tracks = replayed_tracks(settings.source, settings.tracks)
        self._source = None if is_tracks_file(settings.source) else open_source(settings.source, settings.topic)
        source = self._source
        for topic in (topics.DETECTIONS, topics.PEOPLE) if tracks else ():
            self._outputs[topic] = self._outputs.get(topic) or self.advertise(topic)
        awaited = [self._outputs[t] for t in ([topics.PEOPLE] if tracks else [topics.IMAGE, topics.COMPRESSED_IMAGE])]
        return Player(
            partial(_items, source, tracks),
            self._publish_item,
            lambda: self.get_clock().now().nanoseconds,
            lambda: sum(each.get_subscription_count() for each in awaited) >= settings.wait_for_subscribers,
            # A file behind a URL has an end, and would otherwise rush by as fast as the network allows.
            live=source is not None and source.live and source.frame_count is None,
            loop=settings.loop,
        )

    def _publish_item(self, item: Item, stamp_ns: int) -> None:
        frame, observation = item
        self._published_s = time.monotonic()
        header = self.writer.header(stamp_ns, frame.frame_id if frame else Frame.frame_id)
        if frame:
            self._publish_frame(replace(frame, stamp_ns=stamp_ns), header)
        else:
            self.health.published(stamp_ns)
        if observation:
            if observation.detections is not None:
                self._outputs[topics.DETECTIONS].publish(self.writer.detections(observation.detections, header))
            self._outputs[topics.PEOPLE].publish(self.writer.people(observation, header))

    def _publish_frame(self, frame: Frame, header: Message) -> None:
        if self._doze.skips(frame):
            return
        wanted = {topic for topic, publisher in self._outputs.items() if publisher.get_subscription_count()}
        for topic, message in self.writer.camera(frame, header, wanted).items():
            self._outputs[topic].publish(message)
        if topics.COMPRESSED_IMAGE in wanted:
            _, jpeg = cv2.imencode(".jpg", frame.bgr, (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))
            self._outputs[topics.COMPRESSED_IMAGE].publish(self.writer.jpeg(jpeg, header))
        self._depth_problem = frame.depth_problem
        self.health.published(frame.stamp_ns)


def _items(source: Source | None, tracks: str) -> Iterable[Item]:
    if source is None:
        return ((None, observation) for observation in read_tracks(Path(tracks).expanduser()))
    return replay(source, Path(tracks).expanduser()) if tracks else ((frame, None) for frame in source)
