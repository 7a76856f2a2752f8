"""Reaches in the simulator beside real ones from CAD-120 tracks, both measured in the picture."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
import typer
from scipy.ndimage import gaussian_filter1d

from attention_ros.geometry import EARS, SEEN, WRISTS, gaps
from attention_ros.io.labels import read_labels
from attention_ros.io.tracks import read_tracks
from attention_ros.scene import Array, Label, Observation
from attention_ros.sim.episode import generate
from attention_ros.sim.truth import observe

FPS = 30
HEAD_BOX_M = 0.2
"""CAD-120's tracks have no depth, so their scale is the width of the head's box, taken to be this."""
COLUMNS = ("seconds", "path m", "mean m/s", "peak m/s", "peak at")


def reaches(observations: list[Observation], labels: list[Label], metres_per_px: Array) -> Iterator[tuple[float, ...]]:
    """Measures, for each whole reach, the hand that ends nearest to its object."""
    for phase, group in groupby(labels, lambda label: label.phase):
        run = list(group)
        numbers = [label.frame for label in run]
        people = [observations[number].people for number in numbers]
        if phase != "reach" or len(run) < 5 or np.ptp(numbers) >= len(run) or any(len(one) != 1 for one in people):
            continue
        wrists = np.array([one.keypoints[0, WRISTS] for one in people])
        side = np.where(wrists[-1, :, 2] >= SEEN, gaps(run[-1].attended.xyxy[0], wrists[-1, :, :2]), np.inf).argmin()
        if (wrists[:, side, 2] >= SEEN).all():
            steps = np.diff(gaussian_filter1d(wrists[:, side, :2], 2, axis=0, mode="nearest"), axis=0)
            speeds = np.hypot(*steps.T) * np.median(metres_per_px[numbers]) * FPS
            yield len(run) / FPS, speeds.sum() / FPS, speeds.mean(), speeds.max(), speeds.argmax() / len(speeds)


def real(folder: Path) -> Array:
    rows: list[tuple[float, ...]] = []
    for path in sorted(folder.glob("*.tracks.jsonl.gz")):
        observations = list(read_tracks(path))
        widths_px = [np.ptp(seen.people.keypoints[0, EARS, 0]) for seen in observations if len(seen.people)]
        scale = np.full(len(observations), HEAD_BOX_M / np.median(widths_px))
        rows += reaches(observations, read_labels(str(path).replace(".tracks.", ".labels.")), scale)
    return np.array(rows)


def simulated(episodes: int) -> Array:
    rows: list[tuple[float, ...]] = []
    for number in range(episodes):
        episode = generate(0, number, fps=FPS, mount="still")
        if len(episode.actors) == 1:
            depth_m = episode.camera.optical(episode.poses[0].skull[:, None])[:, 0, 2]
            rows += reaches(*observe(episode), depth_m / episode.camera.focal_px)
    return np.array(rows)


def main(cad120: Path, episodes: int = 200) -> None:
    print("median (quartiles) | reaches |", " | ".join(COLUMNS))
    for name, rows in (("CAD-120", real(cad120)), ("simulator", simulated(episodes))):
        cells = (f"{mid:.2f} ({low:.2f} to {high:.2f})" for low, mid, high in np.percentile(rows, (25, 50, 75), 0).T)
        print(name, len(rows), *cells, sep=" | ")


if __name__ == "__main__":
    typer.run(main)
