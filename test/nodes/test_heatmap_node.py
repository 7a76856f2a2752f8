"""The attention node with the model that looks at pictures. The test stands in for the other three nodes."""

import numpy as np
from live_ros import CUP, holding_a_cup

from attention_ros.messages import topics
from attention_ros.messages.read import stamp_of


def test_it_publishes_heat_for_each_picture_and_says_no_input_without_pictures(probe):
    probe.up("--nodes", "attention", "--model", "heatmap")
    images, people, boxes = map(probe.publisher, (topics.IMAGE, topics.PEOPLE, topics.DETECTIONS))
    heat, states = probe.hear(topics.HEATMAP), probe.hear(topics.STATE)
    sent, with_pictures = [], True

    def send():
        header = probe.header()
        sent.append(header.stamp.sec * 10**9 + header.stamp.nanosec)
        if with_pictures:
            images.publish(probe.writer.image(np.full((240, 320, 3), 120, np.uint8), header))
        boxes.publish(probe.writer.detections(CUP, header))
        people.publish(probe.writer.people(holding_a_cup(), header))

    def state():
        return states and states[-1].message.data

    with probe.repeating(send, 0.1):
        message = probe.more(heat, 2)[-1]
        assert (message.encoding, message.width, message.height) == ("mono8", 320, 240)
        assert stamp_of(message) in sent
        probe.until(lambda: state() in ("attending", "idle"))
        with_pictures = False
        probe.until(lambda: state() == "no_input" and "camera/image" in probe.report("attention")["message"])
        assert probe.set("attention", "model", "nearest").successful
        probe.until(lambda: state() == "attending")
