"""Writes an episode's files."""

from pathlib import Path

from attention_ros.io.bag_writer import BagWriter
from attention_ros.io.labels import LabelsWriter
from attention_ros.io.tracks import TracksWriter
from attention_ros.io.whole_file import whole_file
from attention_ros.sim.catalogue import meshes
from attention_ros.sim.episode import Episode
from attention_ros.sim.render.credits import credits
from attention_ros.sim.render.renderer import frames
from attention_ros.sim.truth import observe


def write_truth(episode: Episode, folder: Path) -> None:
    observations, labels = observe(episode)
    with (
        TracksWriter(folder / f"{episode.name}.tracks.jsonl.gz") as tracks_file,
        LabelsWriter(folder / f"{episode.name}.labels.jsonl.gz") as labels_file,
    ):
        for observation in observations:
            tracks_file.write(observation)
        for label in labels:
            labels_file.write(label)


def write_bag(episode: Episode, folder: Path) -> None:
    with BagWriter(folder / f"{episode.name}.mcap") as bag:
        for frame in frames(episode):
            bag.write_frame(frame)


def write_credits(folder: Path) -> None:
    with whole_file(folder / "simulator-credits.md") as partial:
        partial.write_text(credits(meshes()), "utf-8")
