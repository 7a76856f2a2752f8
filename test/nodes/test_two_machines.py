"""Two machines, played by two network namespaces that reach only each other."""

import os
import shutil
import subprocess
import sys

import cv2
import pytest
from live_ros import PATIENCE_S, Up, people_at_a_bus

SUBSCRIBER = """
import sys, time
from attention_ros.messages import topics
from attention_ros.nodes.ros import plain_node, subscribe

heard = {}
with plain_node("planner") as (node, spin_once):
    for topic in topics.OBJECTS, topics.OVERLAY:
        subscribe(node, topic.type, topic.name, lambda message, _, topic=topic: heard.update({topic: message}), 1)
    listeners = lambda topic: sorted(each.node_name for each in node.get_subscriptions_info_by_topic(topic.name))
    # The detector may still be loading, or be undiscovered, when the first answer arrives.
    discovered = lambda: {"attention_detector", "attention_pose"} <= set(listeners(topics.IMAGE))
    deadline = time.monotonic() + float(sys.argv[1])
    while not (len(heard) == 2 and discovered()) and time.monotonic() < deadline:
        spin_once(0.1)
    print(len(heard), listeners(topics.IMAGE), listeners(topics.COMPRESSED_IMAGE))
"""
COUNTER = """
import sys, time
from attention_ros.nodes.ros import plain_node

with plain_node("stranger") as (node, spin_once):
    deadline = time.monotonic() + float(sys.argv[1])
    while not node.count_publishers("attention/state") and time.monotonic() < deadline:
        spin_once(0.1)
    print(node.count_publishers("attention/state"))
"""
SUBNET = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}
PATIENT = "--input-timeout-s=3", "--max-detection-age-s=2"  # for a busy test machine


def ip(*words):
    subprocess.run(["ip", *words], check=True, capture_output=True)


@pytest.fixture
def machines():
    """For each machine, the words that run a command on it."""
    names = [f"attention-{os.getpid()}-{side}" for side in "ab"]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", names[0]], capture_output=True).returncode:
        pytest.skip("network namespaces need root and iproute2")
    ip("netns", "add", names[1])
    try:
        ip("link", "add", "wire", "netns", names[0], "type", "veth", "peer", "wire", "netns", names[1])
        for number, name in enumerate(names, start=1):
            ip("-n", name, "address", "add", f"10.77.0.{number}/24", "dev", "wire")
            ip("-n", name, "link", "set", "lo", "up")
            ip("-n", name, "link", "set", "wire", "up")
            ip("-n", name, "route", "add", "224.0.0.0/4", "dev", "wire")
        # Only the wire, so that nothing can pass through shared memory.
        yield [["ip", "netns", "exec", name, "env", "FASTDDS_BUILTIN_TRANSPORTS=UDPv4"] for name in names]
    finally:
        for name in names:
            ip("netns", "delete", name)


def run_on(machine, script, patience_s, reach="SUBNET"):
    command = [*machine, "env", f"ROS_AUTOMATIC_DISCOVERY_RANGE={reach}", sys.executable, "-c", script, str(patience_s)]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def test_attention_on_another_machine_works_on_compressed_pictures(machines, tmp_path):
    cv2.imwrite(str(tmp_path / "0.png"), people_at_a_bus())
    robot, server = machines
    graphs = [
        Up("--network", "--nodes=camera,pose,detector", "--source", tmp_path, "--loop", prefix=robot, **SUBNET),
        Up("--network", "--nodes=attention", "--compressed", *PATIENT, prefix=server, **SUBNET),
    ]
    try:
        said = run_on(server, SUBSCRIBER, 3 * PATIENCE_S)
    finally:
        for graph in graphs:
            graph.stop()
    assert said == "2 ['attention_detector', 'attention_pose'] ['attention']", [graph.log for graph in graphs]


def test_without_being_told_otherwise_up_is_not_seen_even_by_a_machine_that_knows_its_address(machines):
    robot, server = (machine[:-2] for machine in machines)  # with our own DDS profile, as a user has it
    graph = Up("--nodes=attention", prefix=robot, **SUBNET)
    try:
        assert run_on(robot, COUNTER, PATIENCE_S, "LOCALHOST") == "1"
        assert run_on([*server, "env", "ROS_STATIC_PEERS=10.77.0.1"], COUNTER, 4) == "0"
    finally:
        graph.stop()
