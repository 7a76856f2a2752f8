import re
from pathlib import Path

import pytest
from made_up import CUP, label, picture, write, write_video

from attention_ros.io.labels import LabelsWriter, read_labels
from attention_ros.io.tracks import read_tracks

DOCS = Path(__file__).resolve().parent.parent / "docs"


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_the_example_lines_are_read(tmp_path):
    for name, text in zip(("tracks", "labels"), blocks("files.md", "json"), strict=True):
        (tmp_path / name).write_text(text)
    assert next(read_tracks(tmp_path / "tracks")).detections.labels == ("cup",)
    assert read_labels(tmp_path / "labels")[0].attended.labels == ("refrigerator",)


@pytest.mark.parametrize(("page", "printed"), [("offline.md", ""), ("evaluation.md", "0.0\n")])
def test_the_python_examples_run_on_an_empty_room(tmp_path, monkeypatch, capsys, page, printed):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "kitchen.mp4", [picture()])
    write(LabelsWriter("kitchen.labels.jsonl"), [label(0, "use", ("cup", CUP))])
    exec(*blocks(page, "python"), {})
    assert capsys.readouterr().out == printed
