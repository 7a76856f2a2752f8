"""What everything costs, side by side in one run: `python benchmarks/speed.py VIDEO... [--parts NAME,...]`.

Give clips of one person each, and run it on a quiet machine. They are joined into videos of 30 frames a second at
480p, 720p and 1080p, and tiled into one of four people. Offline times are CPU on one thread, decoding included.
"""

import functools
import itertools
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import attention_ros

# isort: split
import agreement
import live
import numpy as np
import typer
from live_graph import pictures
from onnxruntime import InferenceSession, SessionOptions

from attention_ros.api import Job
from attention_ros.attention import pixels
from attention_ros.attention.catalogue import load_model
from attention_ros.attention.design import Design
from attention_ros.attention.window import FRAMES
from attention_ros.io.labels import LabelsWriter
from attention_ros.io.sources import open_source
from attention_ros.perception import weights
from attention_ros.scene import Label, Objects
from attention_ros.settings import Settings

SIZES = (640, 480), (1280, 720), (1920, 1080)
WARM_UP = 3


class OneThread(InferenceSession):
    """Ultralytics opens an .onnx file with a thread for each core, whose spinning would count against it."""

    def __init__(self, path, options=None, providers=None, **_):
        options = options or SessionOptions()
        options.intra_op_num_threads = 1
        super().__init__(path, options, providers=providers)


def each_ms(steps, most=None):
    """CPU for each item of an iterator, once it has started."""
    stamps_s = [time.process_time() for _ in itertools.islice(steps, most)]
    return 1000 * (stamps_s[-1] - stamps_s[WARM_UP]) / (len(stamps_s) - 1 - WARM_UP)


def run_ms(video):
    stamps_s = []
    job = Job(video, [video.with_name("answers.jsonl")], Settings(), None, None)
    job.write(lambda: stamps_s.append(time.process_time()) is None)
    return 1000 * (stamps_s[-1] - stamps_s[0]) / (len(stamps_s) - 1)


def stock(video):
    """Ultralytics' pose and detection on every frame."""
    import torch
    from ultralytics import YOLO

    tasks = {"yolo11n-pose": "pose", "yolo11n": "detect"}
    networks = [YOLO(weights.find(name, Settings()), task=task) for name, task in tasks.items()]
    for frame in open_source(video):
        with patch("onnxruntime.InferenceSession", OneThread):
            yield frame, [network.predict(frame.bgr, device="cpu", verbose=False)[0] for network in networks]
        torch.set_num_threads(1)


def whole_windows(images):
    import torch

    from attention_ros.training.heatmap_network import Network

    torch.set_num_threads(1)
    network = Network(Design(pretrained=False), [("", "")]).eval().requires_grad_(False)
    return (network.whole_window(torch.from_numpy(np.array([image] * FRAMES))) for image in images)


def paper(video):
    """Stock YOLO, and then the first paper's network on a whole window, for one person."""
    return whole_windows(
        pixels.with_mask(pixels.squashed(frame.bgr), pixels.in_square(keypoints, frame.bgr))
        for frame, (people, _) in stock(video)
        for keypoints in people.keypoints.data[:1].numpy()
    )


def untrained_bincls(folder):
    """None is shipped, and its cost does not depend on its weights."""
    from attention_ros.training import bincls

    bincls.save(bincls.Network(download=False), folder / "bincls.onnx")
    return str(folder / "bincls.onnx")


def videos(clips, folder, seconds):
    for size in SIZES:
        frames = itertools.chain.from_iterable(pictures(clip, size, live.FPS, seconds) for clip in clips)
        yield live.write_video(folder / f"{size[1]}p.mp4", frames)
    tiles = (pictures(clip, (640, 360), live.FPS, seconds) for clip in itertools.islice(itertools.cycle(clips), 4))
    frames = (np.vstack([np.hstack(four[:2]), np.hstack(four[2:])]) for four in zip(*tiles, strict=False))
    yield live.write_video(folder / "720p-four-people.mp4", frames)


def offline(clips, folder, seconds):
    for video in videos(clips, folder, seconds):
        ours, theirs = run_ms(video), each_ms(stock(video), 25)
        print(f"{video.stem}: stock {theirs:.0f} ms, run {ours:.1f} ms, a share of {ours / theirs:.2f}", flush=True)


def models(clips, folder, seconds):
    video = next(videos(clips[:1], folder, seconds))
    for model in ("relational", "nearest", "head-ray", "heatmap"):
        print(f"analyse with {model}: {each_ms(attention_ros.analyse(video, model=model)):.1f} ms", flush=True)
    print(f"analyse with bincls: {each_ms(attention_ros.analyse(video, model=untrained_bincls(folder)), 12):.0f} ms")
    print(f"the paper's pipeline done plainly: {each_ms(paper(video), 9):.0f} ms")
    image, heatmap = np.zeros((pixels.SIDE_PX, pixels.SIDE_PX, 4), np.uint8), load_model("heatmap")
    streaming_ms = each_ms(heatmap.stream("1", index / live.FPS, image) for index in range(30))
    print(f"its network: whole window {each_ms(whole_windows([image] * 9)):.0f} ms, streaming {streaming_ms:.0f} ms")


def commands(clips, folder, seconds):
    """Start-up and workers included."""
    video = next(videos(clips[:1], folder, seconds))
    with LabelsWriter(video.with_suffix(".labels.jsonl")) as labels:
        labels.write(Label(0, None, "none", Objects.empty()))
    for line in (
        f"run {video.name} --out answers.jsonl",
        f"run {video.name} --out overlay.mp4 --out answers.mcap",
        *[f"eval {video.name} --cache cache"] * 2,
        "sim --episodes 10 --fps 10 --out tracks",
        "sim --render --fps 10 --camera still --out rendered",
        "eval tracks --report report.html",
        "train relational tracks --updates 100 --out relational.onnx",
        *(f"train {name} rendered --updates 4 --batch 4 --out {name}.onnx" for name in ("held", "heatmap")),
    ):
        before_s, started_s = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.monotonic()
        command = [sys.executable, "-m", "attention_ros", *line.split()]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        cpu_s = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before_s
        print(f"{line}: {time.monotonic() - started_s:.1f} s, {cpu_s:.1f} s of CPU", flush=True)


def reaction(clips, folder, seconds):
    video = next(videos(clips, folder, seconds))
    ours, in_full = agreement.answers_of(video), agreement.with_nothing_skipped(video)
    live.show("run, against nothing skipped", agreement.compared(ours, in_full))
    live.show("nothing skipped, against run", agreement.compared(in_full, ours))


def graph(clips, folder, seconds, empty_room):
    live.main(next(videos(clips, folder, seconds)), seconds * len(clips), empty_room=empty_room)


def main(
    clips: list[Path],
    parts: str = "offline,models,commands,reaction,graph",
    seconds: float = 5,
    empty_room: Path | None = None,
) -> None:
    known = {part.__name__: part for part in (offline, models, commands, reaction)}
    known["graph"] = functools.partial(graph, empty_room=empty_room)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["YOLO_CONFIG_DIR"] = folder
        for name in parts.split(","):
            known[name](clips, Path(folder), seconds)


if __name__ == "__main__":
    typer.run(main)
