"""Whether the live graph is right as often as `run`: `python benchmarks/live_accuracy.py VIDEO...`.

Each video has its labels beside it, and plays in real time, so run it on a quiet machine. The surest answer counts,
whoever gave it.
"""

from pathlib import Path

import agreement
import numpy as np
import typer
from live_graph import watched

from attention_ros.io.labels import read_labels
from attention_ros.io.sources import open_source
from attention_ros.messages import topics
from attention_ros.messages.read import detections_from, stamp_of


def live_answers(video):
    """For each frame, the answer whose stamp is nearest."""
    with watched(video, "--wait-for-subscribers", 3) as graph:
        frames = graph.record(topics.IMAGE, lambda image, _: stamp_of(image))
        answers = graph.record(topics.OBJECTS, lambda message, _: (stamp_of(message), detections_from(message)))
        graph.until(lambda: False)
    stamps_ns, objects = zip(*(row for _, row in answers), strict=True)
    played_ns = np.array(stamps_ns) - frames[0][1]
    return {frame.index: objects[np.abs(played_ns - frame.stamp_ns).argmin()] for frame in open_source(video)}


def right(answer, attended):
    if not len(attended):
        return not len(answer)
    return any(agreement.same(answer, attended[[row]]) for row in range(len(attended)))


def main(videos: list[Path]) -> None:
    rows = []
    for video in videos:
        both = live_answers(video), agreement.answers_of(video)
        for label in read_labels(video.with_suffix(".labels.jsonl")):
            rows.append([len(label.attended) > 0, *(right(answers[label.frame], label.attended) for answers in both)])
    verdicts = np.array(rows)
    for name, chosen in (("accuracy", verdicts[:, 0]), ("idle accuracy", ~verdicts[:, 0])):
        _, live, offline = verdicts[chosen].mean(axis=0)
        print(f"{name} on {chosen.sum()} labels: live {live:.3f}, run {offline:.3f}")


if __name__ == "__main__":
    typer.run(main)
