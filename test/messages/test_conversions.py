"""Every conversion, through the real serialisation of each library."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from rclpy.serialization import deserialize_message, serialize_message

from attention_ros.messages import topics
from attention_ros.messages.bag import bag_writer, typestore
from attention_ros.messages.read import attended_from, detections_from, observation_from, stamp_of
from attention_ros.nodes.ros import live_writer, message_class
from attention_ros.scene import Attention, Frame, Intrinsics, Objects, Observation, People, Result, View

UPSTREAM_HASHES = {
    "Detection2DArray": "RIHS01_214274120007f4a683866481336b70310268cfa107aebe9d594a6acf75bda968",
    "Detection3DArray": "RIHS01_793f5eab9595ac1c0da07873cc859db42eae51f0ee76056db8562515d830e018",
}
STAMP_NS = 1_700_000_000_123_456_789
KEYPOINTS = np.random.default_rng(0).uniform(0, 400, (2, 17, 3))
PEOPLE = People(("1", "7"), np.array([[10, 20, 110, 320], [300, 40, 420, 400]]), np.array([0.9, 0.6]), KEYPOINTS)
OBSERVATION = Observation(0, STAMP_NS, (640, 480), PEOPLE, view=View(3.5, -2.0, 1.1))
OBJECTS = Objects(
    ("3", "4"), ("cup", "tasse à thé"), np.array([[1, 2, 31, 42], [50, 60, 70, 90]]), np.array([0.6, 0.8])
)


def through_rosbags(topic, message):
    return typestore().deserialize_cdr(typestore().serialize_cdr(message, topic.type), topic.type)


def through_rclpy(topic, message):
    return deserialize_message(serialize_message(message), message_class(topic.type))


@pytest.fixture(params=["rosbags", "rclpy"])
def library(request):
    return (bag_writer(), through_rosbags) if request.param == "rosbags" else (live_writer(), through_rclpy)


@pytest.fixture
def writer(library):
    return library[0]


@pytest.fixture
def sent(library):
    return library[1]


@pytest.fixture
def header(writer):
    return writer.header(STAMP_NS, "optical")


@pytest.mark.parametrize(("name", "upstream"), UPSTREAM_HASHES.items())
def test_declarations_have_upstreams_type_hash(name, upstream):
    assert typestore().hash_rihs01(f"vision_msgs/msg/{name}") == upstream


@pytest.mark.parametrize(("name", "upstream"), UPSTREAM_HASHES.items())
def test_the_compiled_types_have_upstreams_type_hash(name, upstream):
    description = json.loads(Path(sys.prefix, "share", "vision_msgs", "msg", f"{name}.json").read_text())
    assert {"type_name": f"vision_msgs/msg/{name}", "hash_string": upstream} in description["type_hashes"]


def test_rosbags_reads_what_rclpy_wrote():
    wire = serialize_message(live_writer().people(OBSERVATION, live_writer().header(STAMP_NS, "optical")))
    back = observation_from(typestore().deserialize_cdr(wire, topics.PEOPLE.type))
    np.testing.assert_array_equal(back.people.keypoints, KEYPOINTS)


def test_people_come_back_with_keypoints_view_and_size(writer, sent, header):
    back = observation_from(sent(topics.PEOPLE, writer.people(OBSERVATION, header)))
    assert (back.stamp_ns, back.size, back.view, back.people.ids) == (
        STAMP_NS,
        (640, 480),
        OBSERVATION.view,
        ("1", "7"),
    )
    np.testing.assert_allclose(back.people.xyxy, PEOPLE.xyxy)
    np.testing.assert_array_equal(back.people.keypoints, KEYPOINTS)


def test_with_nobody_in_view_the_last_view_and_size_hold(writer, sent, header):
    message = sent(topics.PEOPLE, writer.people(replace(OBSERVATION, people=People.empty()), header))
    back = observation_from(message, OBSERVATION)
    assert (len(back.people), back.index, back.size, back.view) == (0, 1, (640, 480), OBSERVATION.view)


def test_detections_come_back(writer, sent, header):
    back = detections_from(sent(topics.DETECTIONS, writer.detections(OBJECTS, header)))
    assert (back.ids, back.labels, back.scores.tolist()) == (OBJECTS.ids, OBJECTS.labels, [0.6, 0.8])
    np.testing.assert_allclose(back.xyxy, OBJECTS.xyxy)


def test_another_detectors_unsound_boxes_are_left_out_and_its_best_class_is_taken(writer, sent, header):
    message = sent(topics.DETECTIONS, writer.detections(OBJECTS[[0, 1, 0]], header))
    message.detections[0].bbox.size_x = float("nan")
    message.detections[2].results = [*message.detections[2].results, *message.detections[1].results]
    message.detections[1].results = []
    assert detections_from(message).labels == ("tasse à thé",)


def test_objects_are_best_first_and_name_who_attends_while_the_label_is_the_primary_persons(writer, sent, header):
    answers = (Attention("1", OBJECTS[[0]], phase={"use": 0.2, "reach": 0.8}), Attention("7", OBJECTS[[1, 0]]))
    outputs = writer.outputs(Result(OBSERVATION, OBJECTS, answers, "1"), header)
    said = {topic: sent(topic, message) for topic, message in outputs.items()}
    detections = said[topics.OBJECTS].detections
    assert [(d.id, d.results[1].hypothesis.class_id) for d in detections] == [
        ("4", "person/7"),
        ("3", "person/1"),
        ("3", "person/7"),
    ]
    assert {stamp_of(each) for each in [said[topics.OBJECTS], said[topics.TASK], *detections]} == {STAMP_NS}
    assert (said[topics.STATE].data, said[topics.LABEL].data) == ("attending", "cup")
    assert [(r.class_id, r.score) for r in said[topics.TASK].results] == [("phase/reach", 0.8), ("phase/use", 0.2)]
    assert {who: objects.ids for who, objects in attended_from(said[topics.OBJECTS]).items()} == {
        "1": ("3",),
        "7": ("4", "3"),
    }


@pytest.mark.parametrize(("answers", "state"), [((), "no_person"), ((Attention("1", Objects.empty()),), "idle")])
def test_nothing_attended_says_whether_anyone_is_there(writer, header, answers, state):
    outputs = writer.outputs(Result(OBSERVATION, OBJECTS, answers), header)
    assert (outputs[topics.STATE].data, outputs[topics.LABEL].data) == (state, "")
    assert not outputs[topics.OBJECTS].detections


def test_a_frame_becomes_image_depth_and_camera_info(writer, sent, header):
    bgr = np.random.default_rng(0).integers(0, 255, (6, 16, 3), np.uint8)[:, ::2]
    depth_m = np.full((6, 8), 1.5, np.float32)
    frame = Frame(0, STAMP_NS, bgr, depth_m=depth_m, intrinsics=Intrinsics(500, 501, 4, 3))
    said = {topic: sent(topic, message) for topic, message in writer.camera(frame, header).items()}
    image, depth = said[topics.IMAGE], said[topics.DEPTH]
    assert (image.encoding, image.width, image.step, bytes(image.data)) == ("bgr8", 8, 24, bgr.tobytes())
    assert (depth.encoding, depth.step, bytes(depth.data)) == ("32FC1", 32, depth_m.tobytes())
    assert list(said[topics.CAMERA_INFO].k) == [500, 0, 4, 0, 501, 3, 0, 0, 1]
