"""Whether the live graph is right as often as `run`: `python benchmarks/live_accuracy.py VIDEO...`.

Each video has its labels beside it, and plays in real time, so run it on a quiet machine.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import typer
from live_graph import watched

from attention_ros import analyse
from attention_ros.evaluation.judge import judge
from attention_ros.evaluation.metrics import accuracy_gain, summarise
from attention_ros.evaluation.published import result_from
from attention_ros.io.labels import read_labels
from attention_ros.io.sources import open_source
from attention_ros.messages import topics
from attention_ros.messages.read import attended_from, observation_from, stamp_of
from attention_ros.scene import Objects


def live_results(video):
    """For each frame, the answer whose stamp is nearest."""
    with watched(video, "--wait-for-subscribers", 3) as graph:
        frames = graph.record(topics.IMAGE, lambda image, _: stamp_of(image))
        people = graph.record(topics.PEOPLE, lambda message, _: observation_from(message, None))
        objects = graph.record(topics.OBJECTS, lambda message, _: (stamp_of(message), attended_from(message)))
        graph.until(lambda: False)
    attended = dict(row for _, row in objects)
    answered = [seen for _, seen in people if seen.stamp_ns in attended]
    played_ns = np.array([seen.stamp_ns for seen in answered]) - frames[0][1]
    for frame in open_source(video):
        seen = answered[np.abs(played_ns - frame.stamp_ns).argmin()]
        yield result_from(replace(seen, index=frame.index), Objects.empty(), attended[seen.stamp_ns])


def main(videos: list[Path]) -> None:
    live, offline = (
        [judge(results(video), read_labels(video.with_suffix(".labels.jsonl"))) for video in videos]
        for results in (live_results, analyse)
    )
    for name, judgements in (("live", live), ("run", offline)):
        figures = summarise(judgements).overall
        print(name, {key: figures[key] for key in ("accuracy", "early_accuracy", "idle_accuracy")})
    print("live's gain in accuracy:", accuracy_gain(live, offline))


if __name__ == "__main__":
    typer.run(main)
