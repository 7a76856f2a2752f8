"""The four nodes against `run`, on the demo clip. Each frame waits for the last one's results, so no clock matters."""

import itertools
from importlib import resources

import numpy as np
import pytest

import attention_ros
from attention_ros import geometry
from attention_ros.io.sources import open_source
from attention_ros.messages import topics
from attention_ros.messages.read import detections_from, observation_from, stamp_of
from attention_ros.messages.topics import Topic

CLIP = resources.files("attention_ros") / "demo" / "demo.mp4"
CAMERA = Topic("driver/image", topics.IMAGE.type)
FRAMES = 90
START_NS = 10**12


@pytest.fixture(scope="module")
def both(shared_probe):
    """For each frame: `run`'s result, and the graph's messages by topic."""
    probe, offline = shared_probe, list(itertools.islice(attention_ros.analyse(CLIP), FRAMES))
    camera = probe.publisher(CAMERA)
    heard = {topic: probe.hear(topic) for topic in (topics.PEOPLE, topics.DETECTIONS, topics.OBJECTS)}
    probe.up("--source", f"{probe.namespace}/{CAMERA.name}", "--input-timeout-s", 60)

    def send(bgr, stamp_ns):
        camera.publish(probe.writer.image(bgr, probe.writer.header(stamp_ns, "optical")))

    # Blank pictures of another size prove every link, and the clip then begins a new stream.
    stamps_ns = itertools.count(0, 10**8)
    with probe.repeating(lambda: send(np.zeros((32, 32, 3), np.uint8), next(stamps_ns)), 0.1):
        probe.until(lambda: all(heard.values()))
    live = []
    for frame, result in zip(open_source(CLIP), offline, strict=False):
        send(frame.bgr, stamp_ns := START_NS + frame.stamp_ns)
        awaited = [topic for topic in heard if topic != topics.DETECTIONS or result.observation.detections is not None]
        awaited = awaited if live else awaited[:2]  # Nothing is answered until the detector has been heard.
        probe.until(lambda: all(stamp_of(heard[topic][-1].message) == stamp_ns for topic in awaited))  # noqa: B023
        live.append({topic: heard[topic][-1].message for topic in awaited})
    return list(zip(offline, live, strict=True))


def test_the_people_are_the_same(both):
    for result, live in both:
        people = observation_from(live[topics.PEOPLE]).people
        assert people.keypoints == pytest.approx(result.observation.people.keypoints)


def test_the_held_boxes_are_the_same(both):
    looks = [(result.observation.detections, live[topics.DETECTIONS]) for result, live in both if len(live) == 3]
    assert len(looks) > 10
    for offline, message in looks:
        ours, theirs = (each[np.array(each.labels) == "held"] for each in (offline, detections_from(message)))
        assert theirs.xyxy == pytest.approx(ours.xyxy, abs=0.2)


def test_the_answers_are_the_same_but_for_boxes_that_come_a_frame_late(both):
    pairs = [(result.attention[0].attended[:1], detections_from(live[topics.OBJECTS])[:1]) for result, live in both[1:]]
    same = [geometry.iou(a.xyxy, b.xyxy).max() > 0.5 if len(a) and len(b) else len(a) == len(b) for a, b in pairs]
    assert sum(len(offline) for offline, _ in pairs) > FRAMES / 3
    assert np.mean(same) > 0.85
