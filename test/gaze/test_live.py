"""The attention node with depth, over real DDS. The test stands in for the other nodes."""

import time
from contextlib import closing, contextmanager

import numpy as np
import pytest
import rgbd_room as room
from live_ros import Probe

from attention_ros.attention.stage import AttentionStage
from attention_ros.messages import topics
from attention_ros.messages.read import stamp_of
from attention_ros.settings import AttentionSettings

FRAME, SEEN = room.frame(), room.observation()
INPUTS = topics.PEOPLE, topics.DETECTIONS, topics.DEPTH, topics.CAMERA_INFO


@pytest.fixture(scope="module")
def graph():
    with closing(Probe()) as probe:
        probe.up("--nodes", "attention", "--model", "nearest")
        probe.inputs = {topic: probe.publisher(topic) for topic in INPUTS}
        probe.heard = {topic: probe.hear(topic) for topic in (topics.OBJECTS, topics.MARKERS, *topics.IN_3D)}
        yield probe


@contextmanager
def streaming(graph, frame=FRAME, depth_frame_id="optical", depth_late_ns=0):
    """People go first, so that the node has to wait for their depth."""

    def send():
        header = graph.writer.header(stamp_ns := time.time_ns(), "optical")
        graph.inputs[topics.DETECTIONS].publish(graph.writer.detections(SEEN.detections, header))
        graph.inputs[topics.PEOPLE].publish(graph.writer.people(SEEN, header))
        if frame:
            own = graph.writer.header(stamp_ns + depth_late_ns, depth_frame_id)
            for topic, message in graph.writer.camera(frame, own, graph.inputs).items():
                graph.inputs[topic].publish(message)

    with graph.repeating(send, 0.1):
        yield


def xyz(point):
    return point.x, point.y, point.z


def test_with_depth_the_node_gives_the_offline_places_under_the_pictures_header(graph):
    with streaming(graph):
        gaze = graph.more(graph.heard[topics.GAZE], 5)[-1]
        found, markers, intention = (
            graph.more(graph.heard[topic])[-1] for topic in (topics.OBJECTS_3D, topics.MARKERS, topics.INTENTION)
        )
        graph.until(lambda: graph.report("attention").get("3d") == "on")
    offline = AttentionStage(AttentionSettings(model="nearest")).step(SEEN, FRAME).attention[0]
    np.testing.assert_allclose(xyz(gaze.pose.position), offline.gaze.origin, atol=0.01)
    np.testing.assert_allclose(xyz(found.detections[0].bbox.center.position), offline.boxes_3d[0].centre_m)
    assert gaze.header in [each.message.header for each in graph.heard[topics.OBJECTS]]
    assert {"gaze", "objects"} <= {marker.ns for marker in markers.markers}
    assert {each.class_id for each in intention.results} == {"locate", "direct", "guide", "check"}


@pytest.mark.parametrize(
    ("fault", "reason"),
    [({"depth_frame_id": "infrared"}, "not registered"), ({"depth_late_ns": 1}, "stamp"), ({"frame": None}, "running")],
)
def test_when_depth_goes_bad_or_stops_2d_goes_on_alone_and_the_diagnostic_says_why(graph, fault, reason):
    with streaming(graph, **fault):
        start_ns = time.time_ns()
        graph.more(graph.heard[topics.OBJECTS], 3)
        graph.until(lambda: reason in graph.report("attention")["message"] and graph.report("attention")["3d"] == "off")
        assert graph.more(graph.heard[topics.OBJECTS])[-1].detections
    assert not [each for topic in topics.IN_3D for each in graph.heard[topic] if stamp_of(each.message) > start_ns]
