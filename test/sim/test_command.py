import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import attention_ros
from attention_ros.cli.sim import command
from attention_ros.errors import UserError
from attention_ros.geometry import iou
from attention_ros.io.labels import read_labels
from attention_ros.io.sources import open_source
from attention_ros.io.tracks import read_tracks

WITHOUT_THE_EXTRA = """
import sys
sys.modules.update(dict.fromkeys(["moderngl", "anny", "trimesh", "torch"]))
from attention_ros.cli import main
main()
"""


def run(*arguments):
    subprocess.run([sys.executable, "-c", WITHOUT_THE_EXTRA, *map(str, arguments)], check=True, capture_output=True)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_seed_gives_the_same_bytes_in_a_process_without_the_sim_extra(tmp_path):
    command(tmp_path / "here", episodes=3, seed=4)
    command(tmp_path / "other", episodes=3, seed=5)
    run("sim", "--out", tmp_path / "there", "--episodes", 3, "--seed", 4)
    assert len(contents(tmp_path / "here")) == 6
    assert contents(tmp_path / "here") == contents(tmp_path / "there")
    assert not set(contents(tmp_path / "here").values()) & set(contents(tmp_path / "other").values())


def test_nearest_scores_under_070_on_true_boxes(tmp_path):
    command(tmp_path / "episodes", episodes=50, fps=5)
    run("eval", tmp_path / "episodes", "--model", "nearest", "--jobs", 1, "--json", tmp_path / "scores.json")
    assert 0.3 < json.loads((tmp_path / "scores.json").read_text())["accuracy"] < 0.7


def test_a_rendered_bag_reads_back_with_depth_and_the_stamps_of_its_tracks(can_render, tmp_path):
    command(tmp_path, task="turn_on_light", fps=1, render=True)
    (bag,) = tmp_path.glob("*.mcap")
    frames = list(open_source(bag))
    assert [frame.stamp_ns for frame in frames] == [
        o.stamp_ns for o in read_tracks(bag.with_suffix(".tracks.jsonl.gz"))
    ]
    assert all(frame.intrinsics and np.isfinite(frame.depth_m).mean() > 0.8 for frame in frames)
    assert "CC BY 3.0" in (tmp_path / "simulator-credits.md").read_text()


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"task": "juggle"}, "choose one of .*drink"),
        ({"episodes": 0}, "--episodes from 1"),
        ({"seed": -1}, "--seed from 0"),
        ({"fps": 0}, "give 1 to 120"),
        ({"fps": float("nan")}, "give 1 to 120"),
        ({"out": None}, "give --out"),
    ],
)
def test_a_bad_option_names_its_remedy_and_writes_nothing(tmp_path, options, remedy):
    with pytest.raises(UserError, match=remedy):
        command(**{"out": tmp_path} | options)
    assert not contents(tmp_path)


def test_the_demos_tracks_belong_to_its_small_clip():
    clip = Path(attention_ros.__file__).with_name("demo") / "demo.mp4"
    tracks, labels = (
        list(read_tracks(clip.with_suffix(".tracks.jsonl.gz"))),
        read_labels(clip.with_suffix(".labels.jsonl.gz")),
    )
    assert clip.stat().st_size < 3e6
    assert len(tracks) == sum(1 for _ in open_source(clip))
    found = [iou(label.person_xyxy[None], tracks[label.frame].people.xyxy).max(initial=0) > 0.5 for label in labels]
    assert np.mean(found) > 0.9
