import json
import re

import pytest
from made_up import CUP, attention_ros, frames, hand_at_cup_then_book, label, write, write_video

from attention_ros import api
from attention_ros.evaluation.evaluate import evaluate
from attention_ros.evaluation.recordings import find_recordings
from attention_ros.evaluation.report import render_report
from attention_ros.io.labels import LabelsWriter
from attention_ros.io.tracks import TracksWriter

MARKUP = '"><script>[bold]alert(1)'


@pytest.fixture
def folder(tmp_path):
    """`nearest` is right on 5 of 10 labels in one recording, and on 5 of 5 in the other."""
    for name, labelled in ((MARKUP, 10), ("b", 5)):
        write(TracksWriter(tmp_path / f"{name}.tracks.jsonl"), hand_at_cup_then_book(cup=MARKUP))
        labels = [label(frame, "use", (MARKUP, CUP), task=MARKUP) for frame in range(labelled)]
        write(LabelsWriter(tmp_path / f"{name}.labels.jsonl"), labels)
    return tmp_path


def test_two_models_in_parallel_give_a_table_json_and_a_report_in_which_names_stay_text(folder):
    options = ["--json", folder / "e.json", "--report", folder / "e.html", "--jobs", 2, "--min-accuracy", 0.6]
    done = attention_ros("eval", folder, "--model", "nearest", "--model", "head-ray", *options)
    assert done.returncode == 0, done.stderr
    assert re.search(r"accuracy +15 +0\.667 \[0\.500, 1\.000\]", done.stdout) and MARKUP in done.stdout
    figures = json.loads((folder / "e.json").read_text())
    assert [figures[key] for key in ("accuracy", "early_accuracy", "idle_accuracy")] == [10 / 15, None, None]
    assert (figures["by_recording"], list(figures["models"])) == ({MARKUP: 0.5, "b": 1}, ["nearest", "head-ray"])
    report = (folder / "e.html").read_text()
    assert "<script" not in report and "&lt;script&gt;" in report and "http" not in report.replace("http-equiv", "")


def test_an_accuracy_below_the_minimum_fails_with_one_line_and_still_writes_the_figures(folder):
    done = attention_ros("eval", folder, "--model=nearest", "--min-accuracy=0.7", "--jobs=1", "--json", folder / "e")
    assert (done.returncode, (folder / "e").exists()) == (1, True)
    assert done.stderr == "attention-ros: the accuracy of nearest, 0.6667, is below --min-accuracy 0.7\n"


def test_a_report_is_never_written_over_the_labels(folder):
    done = attention_ros("eval", folder, "--report", folder / "b.labels.jsonl")
    assert done.returncode == 1 and "also an input" in done.stderr


def test_the_bag_that_run_writes_scores_as_its_tracks_do_and_its_misses_have_pictures(folder):
    tracks, bag = folder / f"{MARKUP}.tracks.jsonl", folder / f"{MARKUP}.mcap"
    api.run(write_video(folder / "clip.mp4", [frame.bgr for frame in frames()]), bag, tracks=tracks, model="nearest")
    published, replayed = evaluate(find_recordings([bag])), evaluate(find_recordings([tracks]), ["nearest"])
    assert published.summaries["published"] == replayed.summaries["nearest"]
    (figure,) = re.findall("<figure>.*?</figure>", render_report(published), re.DOTALL)
    assert "data:image/jpeg" in figure and "wrong choice" in figure and "frame 7" in figure
