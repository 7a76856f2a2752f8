"""All four nodes with real YOLO weights."""

import time

import psutil
import pytest
from live_ros import people_at_a_bus

from attention_ros.messages import topics
from attention_ros.messages.read import detections_from, stamp_of
from attention_ros.messages.topics import Topic
from attention_ros.nodes.graph import NODES
from attention_ros.scene import HELD

CAMERA = Topic("driver/image", topics.IMAGE.type)
# A busy test machine may take longer over one frame than the default allows.
TIMEOUT_S = 2.0
PATIENT = "--input-timeout-s", TIMEOUT_S, "--max-detection-age-s", TIMEOUT_S
PICTURE = people_at_a_bus()


@pytest.fixture(scope="module")
def running(shared_probe):
    probe, sent = shared_probe, []
    camera = probe.publisher(CAMERA)

    def send():
        image = probe.writer.image(PICTURE, probe.header())
        sent.append(stamp_of(image))
        camera.publish(image)

    probe.graph = probe.up("--source", f"{probe.namespace}/{CAMERA.name}", *PATIENT)
    probe.sent, probe.objects, probe.states = sent, probe.hear(topics.OBJECTS, qos=1), probe.hear(topics.STATE)
    with probe.repeating(send, 0.2):
        probe.until(lambda: probe.objects, patience_s=180)  # the first run exports the weights
        yield probe


def test_a_reliable_depth_one_subscriber_gets_objects_with_the_source_frames_headers(running):
    people, detections = running.hear(topics.PEOPLE), running.hear(topics.DETECTIONS)
    messages = running.more(running.objects, 5)
    running.until(lambda: people and detections)
    assert {stamp_of(each) for each in [*messages, detections[-1].message]} <= set(running.sent)
    assert {each.header.frame_id for each in messages} == {"optical"}
    assert [len(person.results) for person in people[-1].message.detections][:2] == [18, 18]
    assert {"bus", "truck"} & set(detections_from(detections[-1].message).labels)


def test_every_node_reports_its_rate_latency_and_model(running):
    def reports():
        return [running.report(node.name) for node in NODES.values()]

    running.until(lambda: all("latency_mean_ms" in report for report in reports()))
    assert all(float(report["rate_hz"]) > 0 for report in reports())
    assert [report["model"] for report in reports()[1:3]] == ["yolo11n-pose", "yolo11n"]


def test_the_overlay_is_drawn_once_someone_subscribes(running):
    overlay = running.more(running.hear(topics.OVERLAY))[0]
    assert (overlay.height, overlay.width) == PICTURE.shape[:2]
    assert stamp_of(overlay) in running.sent
    assert bytes(overlay.data) != PICTURE.tobytes()


def test_a_detector_threshold_changed_while_running_takes_effect(running):
    detections = running.hear(topics.DETECTIONS)

    def named_classes(threshold):
        assert running.set("attention_detector", "detector_threshold", threshold).successful
        return set(detections_from(running.more(detections, 3)[-1]).labels) - {HELD}

    assert not named_classes(0.99)
    assert named_classes(0.01)


@pytest.mark.parametrize("kind", NODES)
def test_a_hung_node_stops_all_answers_and_once_killed_is_started_again(running, kind):
    running.more(running.objects)
    victim = running.graph.nodes()[kind]
    victim.suspend()
    hung_ns = time.time_ns()
    if kind != "attention":
        running.until(lambda: [each.message.data for each in running.states[-3:]] == ["no_input"] * 3)
    running.spin(0.5)
    allowed_s = TIMEOUT_S if kind == "detector" else 0
    assert stamp_of(running.objects[-1].message) <= hung_ns + (allowed_s + 0.5) * 1e9
    victim.kill()
    killed_ns = time.time_ns()
    assert all(stamp_of(each) > killed_ns for each in running.more(running.objects, 2))


def test_ctrl_c_leaves_no_process_behind(running):
    running.more(running.objects)
    children = list(running.graph.nodes().values())
    assert len(children) == len(NODES)
    assert running.graph.stop() == 0
    assert not [child for child in children if psutil.pid_exists(child.pid)]
    assert "Traceback" not in running.graph.log, running.graph.log
