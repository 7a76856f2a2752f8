"""Runs the graph on a looped bag in which people come and go, and reports memory and stalls.

    python benchmarks/live_soak.py CLIP... [--minutes 30] [--fps 30] [--detector-rate-hz 5]

The bag holds a few seconds of each clip, with an empty scene between them. A node's own memory is its RSS without
mapped files, which the kernel takes back at will and so could hide a leak.
"""

import json
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import typer
from live_graph import nobody, pictures, watched

from attention_ros.io.bag_writer import BagWriter
from attention_ros.messages import topics
from attention_ros.messages.read import stamp_of
from attention_ros.scene import Frame

SIZE = 640, 480
VISIT_S, EMPTY_S, SAMPLE_S = 10, 4, 10


def write_bag(path, clips, fps):
    empty = [nobody(SIZE)] * round(EMPTY_S * fps)
    frames = (bgr for clip in clips for part in (empty, pictures(clip, SIZE, fps, VISIT_S)) for bgr in part)
    with BagWriter(path) as bag:
        for index, bgr in enumerate(frames):
            bag.write_frame(Frame(index, round(index / fps * 1e9), bgr))
    return (index + 1) / fps


def main(clips: list[Path], minutes: float = 30, fps: float = 30, detector_rate_hz: float = 5) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bag_s = write_bag(bag := Path(folder, "visits.mcap"), clips, fps)
        with watched(bag, "--loop", "--detector-rate-hz", detector_rate_hz, "--no-respawn") as graph:
            answers = graph.record(topics.OBJECTS, lambda message, _: stamp_of(message))
            graph.until(lambda: answers)
            states = graph.record(topics.STATE, lambda message, _: message.data)
            samples = []
            while time.time() - answers[0][0] < minutes * 60:
                graph.spin(SAMPLE_S)
                shared_mb = graph.memory_mb("shared")
                samples.append({kind: rss_mb - shared_mb[kind] for kind, rss_mb in graph.memory_mb("rss").items()})
            ended_s = time.time()
    gaps_s = np.diff([*(at_s for at_s, _ in answers), ended_s])
    sixths = [np.array_split([sample[kind] for sample in samples], 6) for kind in samples[0]]
    report = {
        "loops": round(minutes * 60 / bag_s, 1),
        "messages": len(answers),
        "longest_gap_s": round(gaps_s.max(), 2),
        "gaps_over_1_s": int((gaps_s > 1).sum()),
        "states": Counter(state for _, state in states),
        "median_own_mb_in_each_sixth": {
            kind: [round(np.median(part), 1) for part in parts] for kind, parts in zip(samples[0], sixths, strict=True)
        },
    }
    print(json.dumps(report))


if __name__ == "__main__":
    typer.run(main)
