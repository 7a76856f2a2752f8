"""The example tree on real DDS, with what real YOLO saw in rendered episodes.

YOLO runs beforehand, so that a busy test machine drops no frames; benchmarks/live_fridge.py runs it live.
"""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from attention_ros.api import run
from attention_ros.io.labels import read_labels
from attention_ros.messages import topics
from attention_ros.messages.read import stamp_of
from attention_ros.messages.topics import Topic

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "open_the_fridge.py"
GOAL = Topic("open_fridge", "vision_msgs/msg/Detection2D")
FPS = 15


@pytest.fixture
def watch(probe, tmp_path):
    """Gives the seconds into the episode at which the tree fired, and the episode's labels."""

    def watch(task):
        options = f"--task {task} --render --fps {FPS} --camera still --split test --seed 1".split()
        subprocess.run([sys.executable, "-m", "attention_ros", "sim", "--out", tmp_path, *options], check=True)
        frames = run(next(tmp_path.glob("*.mcap")), tmp_path / "seen.jsonl")
        goals, people, answers = map(probe.hear, (GOAL, topics.PEOPLE, topics.OBJECTS))
        with subprocess.Popen([sys.executable, EXAMPLE, "--ros-args", "-r", f"__ns:={probe.namespace}"]) as tree:
            try:
                probe.until(lambda: probe.node.count_publishers(GOAL.name))
                graph = probe.up("--source", tmp_path / "seen.jsonl", "--wait-for-subscribers", 2)
                probe.until(lambda: graph.process.poll() is not None)
            finally:
                tree.send_signal(signal.SIGINT)
        assert tree.returncode == 0
        assert len(answers) > frames / 2, graph.log
        fired_s = [(stamp_of(goal.message) - stamp_of(people[0].message)) / 1e9 for goal in goals]
        return fired_s, read_labels(next(tmp_path.glob("*.labels.*")))

    return watch


def test_it_fires_before_the_hand_reaches_the_fridge(watch):
    (fired_s,), labels = watch("open_fridge")
    set_off_s, contact_s = (min(it.frame for it in labels if it.phase == phase) / FPS for phase in ("approach", "use"))
    assert set_off_s < fired_s < contact_s


def test_it_does_not_fire_when_the_person_walks_past(watch):
    assert watch("pass_fridge")[0] == []
