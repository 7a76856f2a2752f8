"""The attention node, with the test standing in for the pose node and for the robot's own detector."""

import itertools
import time
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from live_ros import CUP, holding_a_cup
from rclpy.qos import qos_profile_sensor_data

from attention_ros.messages import topics
from attention_ros.messages.read import stamp_of
from attention_ros.messages.topics import Topic
from attention_ros.scene import Objects, People

OWN_DETECTOR = Topic("yolo/boxes", topics.DETECTIONS.type)
NODE = "attention"
STEP_NS = 50_000_000


@pytest.fixture(scope="module")
def graph(shared_probe):
    probe = shared_probe
    probe.graph = probe.up("--nodes", "detector,attention", "--detections", OWN_DETECTOR.name, "--model", "nearest")
    probe.people, probe.boxes = probe.publisher(topics.PEOPLE), probe.publisher(OWN_DETECTOR, qos_profile_sensor_data)
    probe.objects, probe.states, probe.labels = map(probe.hear, (topics.OBJECTS, topics.STATE, topics.LABEL))
    return probe


@contextmanager
def streaming(graph, detections=CUP, stamps=None, **changes):
    stamps = stamps or iter(time.time_ns, None)

    def send():
        header = graph.writer.header(next(stamps), "optical")
        if detections is not None:
            graph.boxes.publish(graph.writer.detections(detections, header))
        graph.people.publish(graph.writer.people(replace(holding_a_cup(), **changes), header))

    with graph.repeating(send):
        yield


def await_state(graph, state):
    graph.more(graph.states)
    graph.until(lambda: graph.states[-1].message.data == state)


def test_before_any_input_it_repeats_no_input_and_names_the_silent_topic(graph):
    assert {each.data for each in graph.more(graph.states, 3)} == {"no_input"}
    graph.until(lambda: "attention/people" in graph.report(NODE)["message"])
    assert not graph.objects
    assert list(graph.graph.nodes()) == ["attention"]


def test_it_tells_attending_from_nobody_there(graph):
    with streaming(graph):
        await_state(graph, "attending")
        (top,) = graph.more(graph.objects)[-1].detections
        assert [each.hypothesis.class_id for each in top.results] == ["cup", "person/1"]
        assert graph.more(graph.labels)[-1].data == "cup"
    with streaming(graph, people=People.empty()):
        await_state(graph, "no_person")
        assert not graph.more(graph.objects)[-1].detections


@pytest.mark.parametrize("silent", ["people", "detector"])
def test_when_an_input_goes_silent_objects_stop_and_the_label_is_cleared(graph, silent):
    with streaming(graph):
        await_state(graph, "attending")
    with streaming(graph, detections=None) if silent == "detector" else graph.repeating(lambda: None):
        await_state(graph, "no_input")
        graph.more(graph.states)
        before = len(graph.objects)
        assert {each.data for each in graph.more(graph.labels, 3)} == {""}
        assert len(graph.objects) == before
        topic = OWN_DETECTOR if silent == "detector" else topics.PEOPLE
        graph.until(lambda: topic.name in graph.report(NODE)["message"])


def test_a_detector_that_does_not_keep_the_pictures_stamps_gives_no_input_and_not_idle(graph):
    unstamped = graph.writer.detections(CUP, graph.writer.header(0, "optical"))
    with streaming(graph, detections=None), graph.repeating(lambda: graph.boxes.publish(unstamped)):
        graph.until(lambda: "the stamps on" in graph.report(NODE)["message"])
        assert graph.more(graph.states)[-1].data == "no_input"


ODD_STAMPS = {
    "zero": lambda: itertools.repeat(0),
    "frozen": lambda: itertools.repeat(5 * 10**9),
    "repeated": lambda: (10**10 + index // 2 * STEP_NS for index in itertools.count()),
    "out of order": lambda: (10**11 + (index ^ 1) * STEP_NS for index in itertools.count()),
    "a second ahead": lambda: iter(lambda: time.time_ns() + 10**9, None),
    "a second behind": lambda: iter(lambda: time.time_ns() - 10**9, None),
    "jumping back": lambda: itertools.cycle(range(10**12, 10**12 + 15 * STEP_NS, STEP_NS)),
}


@pytest.mark.parametrize("stamps", ODD_STAMPS.values(), ids=ODD_STAMPS)
def test_odd_stamps_keep_results_coming(graph, stamps):
    sent = set()
    with streaming(graph, stamps=(sent.add(stamp_ns) or stamp_ns for stamp_ns in stamps())):
        messages = graph.more(graph.objects, 20)
    assert sum(stamp_of(each) in sent and bool(each.detections) for each in messages) >= 5


def test_thousands_of_boxes_do_not_stop_it(graph):
    corners = np.random.default_rng(0).uniform(0, 600, (2000, 2))
    crowd = Objects(("",) * 2000, ("cup",) * 2000, np.hstack([corners, corners + 20]), np.full(2000, 0.5))
    pid = graph.graph.nodes()["attention"].pid
    with streaming(graph, detections=None):
        graph.boxes.publish(graph.writer.detections(crowd, graph.header()))
        graph.spin(0.5)
    with streaming(graph):
        await_state(graph, "attending")
    assert graph.graph.nodes()["attention"].pid == pid


def test_under_overload_it_takes_the_newest_frame_and_counts_the_rest(graph):
    node = graph.graph.nodes()["attention"]
    with streaming(graph):
        await_state(graph, "attending")
    before = len(graph.objects)
    for _ in range(200):
        graph.people.publish(graph.writer.people(holding_a_cup(), graph.header()))
    with streaming(graph):
        burst_over_ns = time.time_ns()
        graph.until(lambda: stamp_of(graph.objects[-1].message) > burst_over_ns)
        assert len(graph.objects) - before < 200
        graph.until(lambda: "dropped: overtaken by a newer message" in graph.report(NODE))
    assert node.is_running()


def test_a_class_filter_set_while_running_takes_effect(graph):
    with streaming(graph):
        assert graph.set(NODE, "ignore_classes", ["Cup", "book"]).successful
        await_state(graph, "idle")
        assert graph.set(NODE, "ignore_classes", "").successful
        await_state(graph, "attending")


@pytest.mark.parametrize(
    ("name", "value"), [("threshold", 1.5), ("treshold", 0.3), ("task", "juggling"), ("compressed", True)]
)
def test_a_bad_parameter_is_refused_by_name(graph, name, value):
    result = graph.set(NODE, name, value)
    assert not result.successful
    assert name in result.reason


def test_when_inactive_it_unsubscribes_and_says_so_and_it_can_be_brought_back(graph):
    with streaming(graph):
        await_state(graph, "attending")
        assert graph.change_state(NODE, "deactivate")
        graph.until(lambda: graph.report(NODE)["message"] == "inactive" and not graph.people.get_subscription_count())
        assert graph.states[-1].message.data == "no_input"
        assert graph.change_state(NODE, "cleanup")
        assert graph.set(NODE, "model", "oracle").successful
        assert not graph.change_state(NODE, "configure")
        assert "could not configure" in graph.graph.log
        assert graph.set(NODE, "model", "nearest").successful
        assert graph.change_state(NODE, "configure")
        assert graph.change_state(NODE, "activate")
        await_state(graph, "attending")
