"""Real node processes on real DDS, and a node of the test's own to talk to them."""

import importlib.util
import itertools
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import psutil
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.parameter import Parameter

from attention_ros.io.tracks import TracksWriter
from attention_ros.nodes.ros import live_writer, message_class, plain_node
from attention_ros.scene import KEYPOINTS, Objects, Observation, People

os.environ["ROS_DOMAIN_ID"] = str(10 + os.getpid() % 90)

PATIENCE_S = 60
_namespaces = (f"/test_{os.getpid()}_{number}" for number in itertools.count())


class Heard(NamedTuple):
    at_s: float
    message: object


class Up:
    """`attention-ros up` as a user runs it."""

    def __init__(self, *arguments, command="up", prefix=(), **environment):
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [*prefix, sys.executable, "-m", "attention_ros", command, *map(str, arguments)],
            env=os.environ | environment,
            stdout=self._log,
            stderr=subprocess.STDOUT,
        )

    @property
    def log(self):
        return Path(self._log.name).read_text(errors="replace")

    def nodes(self):
        found = {}
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error, ValueError):
                command = child.cmdline()
                found[command[command.index("--ros-args") - 1]] = child
        return found

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(PATIENCE_S)


class Probe:
    """Lives in a namespace of its own, which the graphs that it starts share."""

    def __init__(self):
        self.namespace = next(_namespaces)
        self._stack = ExitStack()
        self.node, self._spin_once = self._stack.enter_context(plain_node("probe", self.namespace))
        self.writer = live_writer()
        self.graphs = []
        self._reports = {}
        self.node.create_subscription(
            message_class("diagnostic_msgs/msg/DiagnosticArray"), "/diagnostics", self._note, 10
        )

    def close(self):
        for graph in self.graphs:
            graph.stop()
        self._stack.close()

    def up(self, *arguments, **options):
        self.graphs.append(Up("--namespace", self.namespace, *arguments, **options))
        return self.graphs[-1]

    def hear(self, topic, qos=100):
        heard = []

        def note(message):
            heard.append(Heard(time.monotonic(), message))

        self.node.create_subscription(message_class(topic.type), topic.name, note, qos)
        return heard

    def publisher(self, topic, qos=10):
        return self.node.create_publisher(message_class(topic.type), topic.name, qos)

    def header(self, offset_s=0.0):
        return self.writer.header(time.time_ns() + round(offset_s * 1e9), "optical")

    @contextmanager
    def repeating(self, action, period_s=0.05):
        timer = self.node.create_timer(period_s, action)
        try:
            yield
        finally:
            self.node.destroy_timer(timer)

    def until(self, condition, patience_s=PATIENCE_S):
        deadline_s = time.monotonic() + patience_s
        while not (outcome := condition()):
            assert time.monotonic() < deadline_s, "\n".join(["it never happened", *(each.log for each in self.graphs)])
            self._spin_once(0.02)
        return outcome

    def spin(self, seconds):
        end_s = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end_s)

    def more(self, heard, count=1):
        """Waits for the next `count` messages, and gives them."""
        before = len(heard)
        self.until(lambda: len(heard) >= before + count)
        return [each.message for each in heard[before:]]

    def report(self, name):
        """The node's latest diagnostics: its values, and its `message`."""
        return self._reports.get(f"{self.namespace}/{name}", {"message": ""})

    def change_state(self, name, transition):
        request = ChangeState.Request(transition=Transition(label=transition))
        return self._call(ChangeState, f"{name}/change_state", request).success

    def set(self, node, name, value):
        request = SetParameters.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
        return self._call(SetParameters, f"{node}/set_parameters", request).results[0]

    def get_text(self, node, name):
        return (
            self._call(GetParameters, f"{node}/get_parameters", GetParameters.Request(names=[name]))
            .values[0]
            .string_value
        )

    def _call(self, service, name, request):
        client = self.node.create_client(service, name)
        self.until(client.service_is_ready)
        self.spin(0.2)  # the server may not yet have discovered where to send its answer
        future = client.call_async(request)
        self.until(future.done)
        self.node.destroy_client(client)
        return future.result()

    def _note(self, message):
        for status in message.status:
            self._reports[status.name] = {"message": status.message} | {each.key: each.value for each in status.values}


CUP = Objects(("",), ("cup",), np.array([[400.0, 230, 440, 280]]), np.array([0.9]))


def holding_a_cup(index=0, stamp_ns=0, detections=CUP):
    """One person whose right hand is at CUP."""
    points = {
        "nose": (300, 80), "left_shoulder": (270, 140), "right_shoulder": (330, 140), "left_elbow": (255, 200),
        "right_elbow": (365, 195), "left_wrist": (255, 260), "right_wrist": (410, 245), "left_hip": (280, 290),
        "right_hip": (320, 290),
    }  # fmt: skip
    keypoints = np.array([[(*points[name], 0.9) if name in points else (0, 0, 0) for name in KEYPOINTS]])
    person = People(("1",), np.array([[240, 50, 420, 460]]), np.array([0.9]), keypoints)
    return Observation(index, stamp_ns, (640, 480), person, detections)


def write_tracks(path, frames=15):
    with TracksWriter(path) as writer:
        for index in range(frames):
            writer.write(holding_a_cup(index, index * 100_000_000))
    return path


def people_at_a_bus():
    """Part of a photograph that Ultralytics installs."""
    photo = Path(importlib.util.find_spec("ultralytics").origin).parent / "assets" / "bus.jpg"
    return cv2.resize(cv2.imread(str(photo))[300:, :400], None, fx=0.5, fy=0.5)
