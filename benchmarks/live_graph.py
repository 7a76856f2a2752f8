"""What the live benchmarks share: `attention-ros up` in a namespace of its own, and a subscriber that watches it."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
import psutil

from attention_ros.io.sources import open_source
from attention_ros.nodes.dds import keep_local
from attention_ros.nodes.ros import plain_node, subscribe

NAMESPACE = f"benchmark_{os.getpid()}"
DEMO_CLIP = Path(str(files("attention_ros") / "demo" / "demo.mp4"))


class WatchedGraph:
    def __init__(self, node, spin_once, process):
        self.started_s = time.time()
        self._node, self._spin_once, self._process = node, spin_once, process

    def record(self, topic, take):
        """A list that grows by (arrival in seconds, `take(message, delivery)`)."""
        rows = []

        def note(message, delivery):
            rows.append((time.time(), take(message, delivery)))

        subscribe(self._node, topic.type, topic.name, note, 30)
        return rows

    def until(self, condition):
        """Also returns when the graph ends; a graph that failed ends the benchmark."""
        while not condition() and self.running:
            self._spin_once(0.05)
        if self._process.returncode:
            sys.exit("the graph failed")

    def spin(self, seconds):
        end_s = time.time() + seconds
        self.until(lambda: time.time() >= end_s)

    @property
    def running(self):
        return self._process.poll() is None

    def nodes(self):
        commands = {child: child.cmdline() for child in psutil.Process(self._process.pid).children()}
        return {
            words[words.index("--ros-args") - 1]: child for child, words in commands.items() if "--ros-args" in words
        }

    def cpu_s(self):
        return sum(sum(node.cpu_times()[:2]) for node in self.nodes().values())

    def memory_mb(self, kind="pss"):
        """By node. PSS shares the pages that several processes map among them; RSS counts them in each."""
        return {name: getattr(node.memory_full_info(), kind) / 1e6 for name, node in self.nodes().items()}


@contextmanager
def watched(source, *arguments):
    keep_local()
    command = [sys.executable, "-m", "attention_ros", "up", "--namespace", NAMESPACE, "--source", source, *arguments]
    with plain_node("watcher", NAMESPACE) as (node, spin_once), subprocess.Popen(list(map(str, command))) as process:
        try:
            yield WatchedGraph(node, spin_once, process)
        finally:
            process.send_signal(signal.SIGINT)


def pictures(clip, size, fps, seconds):
    """The clip's first seconds at this size and rate."""
    count, first_ns = 0, None
    for frame in open_source(clip, depth=False):
        first_ns = frame.stamp_ns if first_ns is None else first_ns
        while count <= (frame.stamp_ns - first_ns) / 1e9 * fps + 0.5:
            if count >= fps * seconds:
                return
            scale = min(wanted / side for wanted, side in zip(size, frame.size, strict=True))
            fitted = cv2.resize(frame.bgr, None, fx=scale, fy=scale)[: size[1], : size[0]]
            yield np.pad(fitted, ((0, size[1] - fitted.shape[0]), (0, size[0] - fitted.shape[1]), (0, 0)))
            count += 1


def nobody(size):
    """A textured picture with no person in it."""
    return cv2.resize(np.random.default_rng(0).integers(90, 160, (24, 32, 3), np.uint8), size)
