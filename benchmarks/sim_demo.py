"""Makes the demo clip with its labels and credits, and the tracks that YOLO gives on it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

import attention_ros
from attention_ros.io.labels import LabelsWriter
from attention_ros.io.sources import open_source
from attention_ros.io.tracks import TracksWriter
from attention_ros.io.video_writer import VideoWriter
from attention_ros.pipeline import perceive
from attention_ros.settings import Settings
from attention_ros.sim.camera import TO_OPTICAL, Camera
from attention_ros.sim.episode import Episode, generate
from attention_ros.sim.render.credits import credits
from attention_ros.sim.render.renderer import frames
from attention_ros.sim.space import rotation
from attention_ros.sim.truth import observe

FOLDER = Path(attention_ros.__file__).with_name("demo")
FPS, SECONDS = 15, 15


def scene() -> Episode:
    """A test kitchen, where an old woman goes to the fridge and then drinks from a cup, made blue to stand out."""
    episode = generate(0, 631, "test", "fetch_drink", FPS, "still")
    episode.actors[0].holds[0].item.colour = np.array((0.15, 0.35, 0.9))
    return replace(episode, camera=Camera(np.array([(0.55, 1.25, 1.5)]), rotation([0.8], 0.2) @ TO_OPTICAL, 540.0))


def write_clip(episode: Episode) -> None:
    with VideoWriter(FOLDER / "demo.mp4") as video:
        for frame in frames(episode, range(FPS * SECONDS)):
            video.write(frame.bgr, frame.index / FPS)
    with LabelsWriter(FOLDER / "demo.labels.jsonl.gz") as labels:
        for label in observe(episode)[1]:
            if label.frame < FPS * SECONDS:
                labels.write(label)
    (FOLDER / "CREDITS.md").write_text(credits(item.model.mesh for item in episode.paths))


def main(tracks_only: bool = False) -> None:
    if not tracks_only:
        write_clip(scene())
    with TracksWriter(FOLDER / "demo.tracks.jsonl.gz") as tracks:
        for _, observation in perceive(open_source(str(FOLDER / "demo.mp4")), Settings()):
            tracks.write(observation)


if __name__ == "__main__":
    typer.run(main)
