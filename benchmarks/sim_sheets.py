"""Contact sheets of simulated episodes, one row each: keypoints in yellow, attended boxes in green, gaze in magenta."""

from pathlib import Path

import cv2
import numpy as np
import typer

from attention_ros.scene import Array, Label, Observation
from attention_ros.sim.episode import Episode, generate
from attention_ros.sim.render.renderer import frames
from attention_ros.sim.truth import observe

_COLUMNS = 5


def annotate(bgr: Array, episode: Episode, seen: Observation, labels: list[Label]) -> Array:
    for x, y, confidence in seen.people.keypoints.reshape(-1, 3):
        cv2.circle(bgr, (round(x), round(y)), 2, (0, 255, 255) if confidence > 0.3 else (255, 0, 0), -1)
    for row, label in enumerate(labels):
        for box in label.attended.xyxy.round().astype(int):
            cv2.rectangle(bgr, box[:2], box[2:], (0, 255, 0))
        if gaze := label.gaze:
            end = gaze.origin + 0.3 * gaze.direction if gaze.point is None else gaze.point
            start_px, end_px = episode.camera.pixels(np.array([gaze.origin, end])).astype(int).tolist()
            cv2.line(bgr, start_px, end_px, (255, 0, 255))
        text = f"{seen.index} {label.task} {label.subtask} {' '.join(label.attended.labels)}"
        cv2.putText(bgr, text, (6, 24 + 26 * row), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (0, 0, 200), 2)
    return bgr


def strip(episode: Episode) -> Array:
    """The moments of contact first, since that is where a fault shows, then evenly spaced ones."""
    observations, labels = observe(episode)
    contacts = np.searchsorted(episode.times_s, [time_s for time_s, _, _ in episode.actors[0].contacts[::2]])[:2]
    numbers = sorted([*contacts, *np.linspace(0, len(episode) - 1, _COLUMNS - len(contacts) + 2, dtype=int)[1:-1]])
    return np.hstack(
        [
            annotate(frame.bgr, episode, observations[frame.index], [one for one in labels if one.frame == frame.index])
            for frame in frames(episode, numbers)
        ]
    )


def main(out: Path, episodes: int = 10, seed: int = 0, task: str | None = None) -> None:
    strips = [strip(generate(seed, number, task=task)) for number in range(episodes)]
    cv2.imwrite(str(out), cv2.resize(np.vstack(strips), None, fx=0.625, fy=0.625, interpolation=cv2.INTER_AREA))


if __name__ == "__main__":
    typer.run(main)
