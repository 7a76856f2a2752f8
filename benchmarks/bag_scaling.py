"""CPU time and peak memory of `attention-ros run` on an RGB-D bag, and on one ten times as long.

    python benchmarks/bag_scaling.py CLIP [--frames 300] [--yolo]

The bags loop CLIP's pictures, with made-up depth. Unless --yolo is given, poses and detections are replayed, since
YOLO's fixed cost a frame would hide any growth in the rest. The start-up is a run on one frame.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from attention_ros.io.bag_writer import BagWriter
from attention_ros.io.sources import open_source
from attention_ros.io.tracks import TracksWriter
from attention_ros.pipeline import perceive
from attention_ros.scene import Intrinsics
from attention_ros.settings import Settings

LOOP_FRAMES = 100
STEP_NS = 33_333_333


def write_bags(clip: Path, folder: Path, counts: list[int]) -> None:
    loop = list(perceive(islice(open_source(clip), LOOP_FRAMES), Settings()))
    width, height = loop[0][0].size
    depth_m = np.repeat(np.linspace(4, 1, height, dtype=np.float32)[:, None], width, axis=1)
    intrinsics = Intrinsics(width, width, width / 2, height / 2)
    for count in counts:
        with BagWriter(folder / f"{count}.mcap") as bag, TracksWriter(folder / f"{count}.jsonl") as tracks:
            for index, (frame, observation) in enumerate(islice(cycle(loop), count)):
                bag.write_frame(replace(frame, stamp_ns=index * STEP_NS, depth_m=depth_m, intrinsics=intrinsics))
                tracks.write(replace(observation, index=index, stamp_ns=index * STEP_NS))


def measure(folder: Path, count: int, yolo: bool) -> tuple[float, float]:
    """CPU seconds and peak megabytes. The peak is read from /proc, since a child's own figure includes its parent's."""
    script = (
        "import atexit, pathlib; from attention_ros.cli import main;"
        "atexit.register(lambda: print(pathlib.Path('/proc/self/status').read_text().split('VmHWM:')[1].split()[0]));"
        "main()"
    )
    arguments = [f"{count}.mcap", "--out=out.jsonl", "--out=out.mcap", *([] if yolo else [f"--tracks={count}.jsonl"])]
    before = os.times()
    peak_kb = subprocess.check_output(
        [sys.executable, "-c", script, "run", "--no-use-depth", "--model", "nearest", *arguments], cwd=folder
    )
    return sum(os.times()[2:4]) - sum(before[2:4]), int(peak_kb) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--frames", type=int, default=300)
    parser.add_argument("--yolo", action="store_true")
    options = parser.parse_args()
    counts = [1, options.frames, 10 * options.frames]
    with tempfile.TemporaryDirectory() as folder:
        write_bags(options.clip, Path(folder), counts)
        rows = [measure(Path(folder), count, options.yolo) for count in counts]
    print("| frames | CPU s | CPU s less start-up | peak MB |\n|---|---|---|---|")
    for count, (cpu_s, peak_mb) in zip(counts, rows, strict=True):
        print(f"| {count:,} | {cpu_s:.1f} | {cpu_s - rows[0][0]:.1f} | {peak_mb:.0f} |")


if __name__ == "__main__":
    main()
