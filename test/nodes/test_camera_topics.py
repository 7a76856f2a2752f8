"""The camera node on the topics that real drivers publish."""

import cv2
import numpy as np
import pytest
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data

from attention_ros.messages import topics
from attention_ros.messages.read import stamp_of
from attention_ros.messages.topics import Topic
from attention_ros.scene import Intrinsics

RAW, JPEG = Topic("driver/image", topics.IMAGE.type), Topic("driver/image", topics.COMPRESSED_IMAGE.type)
DEPTH, INFO = Topic("driver/depth", topics.DEPTH.type), Topic("driver/camera_info", topics.CAMERA_INFO.type)
ORANGE = np.full((48, 64, 3), (0, 128, 255), np.uint8)


@pytest.fixture(scope="module")
def relay(shared_probe):
    probe = shared_probe
    probe.graph = probe.up("--nodes", "camera", "--source", f"{probe.namespace}/{RAW.name}")
    probe.images = probe.hear(topics.IMAGE)
    return probe


@pytest.fixture
def driver(relay):
    """Makes the camera driver's publisher, and takes it away after the test."""
    made = []
    yield lambda *arguments: made.append(relay.publisher(*arguments)) or made[-1]
    relay.node.destroy_publisher(made[0])
    relay.spin(0.2)


def complaint(probe):
    return probe.report("attention_camera")["message"]


def test_with_no_publisher_it_names_the_topic_and_the_image_topics_that_exist(relay, driver):
    driver(Topic("head/image_raw", RAW.type))
    relay.until(lambda: f"{relay.namespace}/head/image_raw" in complaint(relay))
    assert f"{relay.namespace}/driver/image: nobody publishes it" in complaint(relay)
    relay.until(lambda: complaint(relay) in relay.graph.log)


@pytest.mark.parametrize("qos", [qos_profile_sensor_data, 1], ids=["best effort", "reliable"])
def test_either_reliability_works_and_stamps_are_kept(relay, driver, qos):
    camera, header = driver(RAW, qos), relay.header(-0.9)
    rgb = relay.writer.image(ORANGE[..., ::-1], header, "rgb8")
    with relay.repeating(lambda: camera.publish(rgb)):
        image = relay.more(relay.images)[-1]
    assert (image.encoding, bytes(image.data), image.header) == ("bgr8", ORANGE.tobytes(), header)


def test_a_compressed_topic_is_decoded(relay, driver):
    camera, jpeg = driver(JPEG), relay.writer.jpeg(cv2.imencode(".jpg", ORANGE)[1], relay.header())
    with relay.repeating(lambda: camera.publish(jpeg)):
        image = relay.more(relay.images)[-1]
    np.testing.assert_allclose(np.frombuffer(image.data, np.uint8), ORANGE.ravel(), atol=3)


def test_a_camera_that_stops_is_reported_and_resumes_by_itself(relay, driver):
    camera = driver(RAW)
    for _ in range(2):
        with relay.repeating(lambda: camera.publish(relay.writer.image(ORANGE, relay.header()))):
            relay.more(relay.images)
            relay.until(lambda: complaint(relay) == "running")
        relay.until(lambda: "its publisher sends nothing" in complaint(relay))
    assert "running again" in relay.graph.log


def test_bad_pictures_are_dropped_and_counted_by_cause_and_good_ones_go_on(relay, driver):
    camera = driver(RAW)
    for cause, field, value in [
        ("step too small", "step", 3),
        ("data cut short", "height", 480),
        ("unknown encoding", "encoding", "%s{}"),
    ]:
        bad = relay.writer.image(ORANGE, relay.header())
        setattr(bad, field, value)
        with relay.repeating(lambda bad=bad: camera.publish(bad)):
            relay.until(lambda cause=cause: f"dropped: {cause}" in relay.report("attention_camera"))
        assert cause in complaint(relay)
    good = relay.writer.image(ORANGE, relay.header())
    with relay.repeating(lambda: camera.publish(good)):
        assert stamp_of(relay.more(relay.images)[-1]) == stamp_of(good)


def test_a_topic_of_another_type_is_named_as_such(relay, driver):
    driver(Topic(RAW.name, topics.STATE.type))
    relay.until(lambda: "it carries" in complaint(relay))
    assert "std_msgs/msg/String" in complaint(relay)


def test_depth_is_passed_on_in_metres_and_without_it_colour_goes_on_and_says_why(probe):
    probe.up(
        "--nodes=camera",
        f"--source={probe.namespace}/{RAW.name}",
        f"--depth={DEPTH.name}",
        f"--camera-info={INFO.name}",
    )
    images, depths, infos = map(probe.hear, (topics.IMAGE, topics.DEPTH, topics.CAMERA_INFO))
    colour, depth = probe.publisher(RAW), probe.publisher(DEPTH)
    once = probe.publisher(INFO, QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL))
    once.publish(probe.writer.camera_info(Intrinsics(50, 50, 32, 24), (64, 48), probe.header()))

    def send(depth_frame_id):
        header = probe.header()
        colour.publish(probe.writer.image(ORANGE, header))
        if depth_frame_id:
            header.frame_id = depth_frame_id
            depth.publish(probe.writer.image(np.full((48, 64), 1500, np.uint16), header, "16UC1"))

    with probe.repeating(lambda: send("optical")):
        probe.until(lambda: depths and infos)
    assert set(np.frombuffer(depths[-1].message.data, np.float32)) == {1.5}
    assert infos[-1].message.k[0] == 50

    for frame_id, cause in [
        ("infrared", "depth is not registered"),
        (None, "driver/depth: its publisher sends nothing"),
    ]:
        with probe.repeating(lambda frame_id=frame_id: send(frame_id)):
            probe.until(lambda cause=cause: cause in complaint(probe))
            before = len(depths)
            probe.more(images, 3)
            assert len(depths) == before


def test_an_empty_room_is_passed_on_four_times_a_second_or_eight_while_it_changes(probe):
    driver, states = probe.publisher(RAW), probe.publisher(topics.STATE)
    probe.up("--nodes", "camera", "--source", f"{probe.namespace}/driver/image")
    heard, sent, state, flicker = probe.hear(topics.IMAGE), [], topics.NO_PERSON, 0

    def send():
        image = probe.writer.image(np.full((48, 64, 3), flicker * len(sent) % 256, np.uint8), probe.header())
        sent.append(stamp_of(image))
        driver.publish(image)
        states.publish(probe.writer.text(state))

    def gaps():
        return np.diff([sent.index(stamp_of(each)) for each in probe.more(heard, 5)])

    with probe.repeating(send, 0.07):
        probe.until(lambda: gaps().min() >= 3)
        flicker = 37
        probe.until(lambda: set(gaps()) == {2})
        flicker, state = 0, topics.IDLE
        probe.until(lambda: gaps().max() == 1)
