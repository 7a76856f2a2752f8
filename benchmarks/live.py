"""The live graph's rate, latency, start-up, memory, idle cost, and agreement with `attention-ros run`.

    python benchmarks/live.py [--clip FILE] [--seconds N] [--sizes 640x480,1280x720] [--empty-room FILE]

Run it on a quiet machine. The watcher takes the camera's pictures too, to learn which frame has which stamp.
A short video of an empty room is played to and fro; without one, a still texture stands in.
"""

import itertools
import json
import tempfile
from pathlib import Path

import agreement
import numpy as np
import typer
from agreement import FPS
from live_graph import DEMO_CLIP, nobody, pictures, watched

from attention_ros.io.video_writer import VideoWriter
from attention_ros.messages import topics
from attention_ros.messages.read import detections_from, stamp_of

EMPTY_S, SETTLE_S = 12, 2


def write_video(path, frames):
    with VideoWriter(path) as video:
        for index, bgr in enumerate(frames):
            video.write(bgr, index / FPS)
    return path


def play(video, cpu_seconds):
    """Plays it once. Gives the answers as (frame number, latency in seconds, objects), and what the graph cost."""
    with watched(video, "--wait-for-subscribers", 3) as graph:
        frames = graph.record(
            topics.IMAGE, lambda image, how: (stamp_of(image), how["publication_sequence_number"] - 1)
        )
        answers = graph.record(topics.OBJECTS, lambda message, _: (stamp_of(message), detections_from(message)))
        people = graph.record(topics.PEOPLE, lambda message, _: len(message.detections))
        graph.until(lambda: answers)
        graph.spin(SETTLE_S)
        cpu_s = graph.cpu_s()
        graph.spin(cpu_seconds)
        cost = {
            "start_to_first_message_s": answers[0][0] - graph.started_s,
            "cpu_percent_of_a_core": 100 * (graph.cpu_s() - cpu_s) / cpu_seconds,
            "memory_pss_mb": sum(graph.memory_mb("pss").values()),
            "memory_rss_mb": sum(graph.memory_mb("rss").values()),
        }
        graph.until(lambda: False)
    numbers = dict(row for _, row in frames)
    known = [(numbers[stamp], at_s - stamp / 1e9, objects) for at_s, (stamp, objects) in answers if stamp in numbers]
    return known, cost, numbers, people


def busy(video, offline):
    answers, cost, numbers, _ = play(video, 0.8 * len(offline) / FPS - SETTLE_S)
    latency_ms = np.array([latency_s * 1000 for _, latency_s, _ in answers])
    stamps_s = {number: stamp / 1e9 for stamp, number in numbers.items()}
    first, _, last = np.array_split(latency_ms, 3)
    like_run = agreement.compared({number: objects for number, _, objects in answers}, offline)
    return {
        **cost,
        **{f"against_run_{name}": value for name, value in like_run.items()},
        "messages_a_second": (len(answers) - 1) / (stamps_s[answers[-1][0]] - stamps_s[answers[0][0]]),
        "latency_median_ms": np.median(latency_ms),
        "latency_95_ms": np.percentile(latency_ms, 95),
        "latency_growth_ms": np.median(last) - np.median(first),
    }


def idle(video):
    _, cost, numbers, people = play(video, EMPTY_S - SETTLE_S - 2)
    entered_s = min(stamp / 1e9 - number / FPS for stamp, number in numbers.items()) + EMPTY_S
    noticed_s = min(at_s for at_s, count in people if count and at_s > entered_s)
    return {"cpu_percent_of_a_core": cost["cpu_percent_of_a_core"], "person_noticed_after_s": noticed_s - entered_s}


def show(name, figures):
    print(name, json.dumps({key: round(float(value), 2) for key, value in figures.items()}), flush=True)


def main(
    clip: Path = DEMO_CLIP, seconds: float = 15, sizes: str = "640x480,1280x720", empty_room: Path | None = None
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in sizes.split(","):
            size = tuple(map(int, name.split("x")))
            video = write_video(Path(folder, f"{name}.mp4"), pictures(clip, size, FPS, seconds))
            offline = agreement.answers_of(video)
            show(name, busy(video, offline))
        size = 640, 480
        seen = [index for index, objects in offline.items() if len(objects)]
        middle = seen[len(seen) // 2]
        someone = itertools.islice(pictures(clip, size, FPS, seconds), middle, middle + 2 * FPS)
        room = list(pictures(empty_room, size, FPS, EMPTY_S)) if empty_room else [nobody(size)]
        frames = itertools.chain(itertools.islice(itertools.cycle(room + room[::-1]), EMPTY_S * FPS), someone)
        show("nobody in view, 640x480", idle(write_video(Path(folder, "empty.mp4"), frames)))


if __name__ == "__main__":
    typer.run(main)
