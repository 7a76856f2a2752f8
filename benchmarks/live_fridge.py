"""The example tree behind the whole live graph, on rendered episodes of going to the fridge and of passing it.

python benchmarks/live_fridge.py [--episodes N] [--fps 15] [--seed 2]
"""

import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import typer
from live_graph import NAMESPACE, watched

from attention_ros.io.labels import read_labels
from attention_ros.messages import topics
from attention_ros.messages.read import stamp_of
from attention_ros.messages.topics import Topic

EXAMPLE = Path(__file__).resolve().parent.parent / "examples" / "open_the_fridge.py"
GOAL = Topic("open_fridge", "vision_msgs/msg/Detection2D")


def fired_at_s(bag):
    """Seconds into the episode at which the goal arrived, or None."""
    with watched(bag) as graph:
        goals = graph.record(GOAL, lambda message, _: message.id)
        frames = graph.record(topics.CAMERA_INFO, lambda message, _: stamp_of(message))
        command = [sys.executable, EXAMPLE, "--ros-args", "-r", f"__ns:=/{NAMESPACE}"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as tree:
            try:
                graph.until(lambda: False)
            finally:
                tree.send_signal(signal.SIGINT)
    return goals[0][0] - frames[0][1] / 1e9 if goals else None


def main(episodes: int = 5, fps: float = 15, seed: int = 2) -> None:
    for task in ("open_fridge", "pass_fridge"):
        with tempfile.TemporaryDirectory() as folder:
            options = f"--task {task} --render --split test --episodes {episodes} --fps {fps} --seed {seed}".split()
            subprocess.run([sys.executable, "-m", "attention_ros", "sim", "--out", folder, *options], check=True)
            for bag in sorted(Path(folder).glob("*.mcap")):
                labels = read_labels(bag.with_suffix(".labels.jsonl.gz"))
                contact_s = min((label.frame / fps for label in labels if label.phase == "use"), default=None)
                fired_s = fired_at_s(bag)
                lead = f", {contact_s - fired_s:.1f} s before contact" if contact_s and fired_s else ""
                print(bag.stem, "did not fire" if fired_s is None else f"fired at {fired_s:.1f} s{lead}", flush=True)


if __name__ == "__main__":
    typer.run(main)
