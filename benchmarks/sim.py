"""The simulator's speed on one core, what its episodes are like, and how well stock YOLO sees its people."""

import os
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import typer

from attention_ros.geometry import SEEN, iou, sizes
from attention_ros.perception.yolo import Yolo
from attention_ros.settings import Settings
from attention_ros.sim.camera import SIZE
from attention_ros.sim.episode import generate
from attention_ros.sim.framing import Mount
from attention_ros.sim.recording import write_bag, write_truth
from attention_ros.sim.render.renderer import frames
from attention_ros.sim.space import length, unturn
from attention_ros.sim.truth import observe


def speed(episodes: int, fps: float, mount: Mount | None, render: bool) -> str:
    with TemporaryDirectory() as folder:
        started_s, count = time.process_time(), 0
        for number in range(episodes):
            episode = generate(0, number, fps=fps, mount=mount)
            write_truth(episode, Path(folder))
            if render:
                write_bag(episode, Path(folder))
            count += len(episode)
        rate = count / (time.process_time() - started_s)
        kilobytes = sum(path.stat().st_size for path in Path(folder).iterdir()) / count / 1000
    return f"{rate:.0f} frames a CPU second, {kilobytes:.1f} kB a frame"


def describe(episodes: int) -> None:
    phases: Counter[str] = Counter()
    heights, eye_deg, seconds = [], [], []
    for number in range(episodes):
        episode = generate(0, number, fps=5)
        labels = [label for label in observe(episode)[1] if label.gaze]
        phases.update(label.phase for label in labels)
        seconds.append(len(episode) / episode.fps)
        heights += [sizes(label.person_xyxy)[1] / SIZE[1] for label in labels if label.person_xyxy is not None]
        if len(episode.actors) == 1:
            forward = unturn(episode.camera.axes, episode.poses[0].head[..., 0])
            eye_deg += [np.degrees(np.arccos(forward[one.frame] @ one.gaze.direction)) for one in labels if one.gaze]
    print("phases:", {phase: round(count / phases.total(), 2) for phase, count in phases.items()})
    for name, values in (("seconds", seconds), ("person's height", heights), ("eyes from head, degrees", eye_deg)):
        print(f"{name}, quartiles:", np.percentile(values, (25, 50, 75)).round(2))


def yolo(episodes: int) -> None:
    """On whole frames at the stock confidence, with no tracking."""
    network, found, errors_px = Yolo(Settings().pose_weights, "pose", Settings()), [], []
    for number in range(episodes):
        episode = generate(0, number, "test", fps=0.5)
        for frame, truth in zip(frames(episode), observe(episode)[0], strict=True):
            people = network.whole(frame.bgr, 0.25)
            for box, keypoints in zip(truth.people.xyxy, truth.people.keypoints, strict=True):
                matching = people.take(iou(box[None], people.xyxy)[0] >= 0.5)
                found.append(len(matching.scores) > 0)
                if found[-1]:
                    theirs = matching.extras[matching.scores.argmax()]
                    both = (keypoints[:, 2] == 1) & (theirs[:, 2] >= SEEN)
                    errors_px += length(keypoints[both, :2] - theirs[both, :2]).tolist()
    print(
        f"YOLO finds {np.mean(found):.3f} of {len(found)} people; median keypoint error {np.median(errors_px):.1f} px"
    )


def main() -> None:
    os.environ["LP_NUM_THREADS"] = "0"
    print("tracks:", speed(40, 30, None, render=False))
    print("rendered, still camera:", speed(4, 10, "still", render=True))
    print("rendered, moving camera:", speed(2, 10, "panning", render=True))
    describe(200)
    yolo(30)


if __name__ == "__main__":
    typer.run(main)
