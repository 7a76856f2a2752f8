from dataclasses import replace

import numpy as np
import pytest
from made_up import CUP, label, write

from attention_ros.errors import UserError
from attention_ros.io.labels import LabelsWriter, read_labels
from attention_ros.scene import Gaze

TEXT = """\
{"format": "labels", "version": 1}
{"frame": 645, "person": [161, 22, 297, 269], "phase": "reach", "attended": [{"label": "cup", "box": [1, 2, 3, 4]}]}
{"frame": 700, "person": null, "phase": "none", "attended": []}
"""


@pytest.mark.parametrize(
    "text", [TEXT, "\ufeff" + TEXT, TEXT.replace("\n", "\r\n"), "\n" + TEXT.replace("\n", "\n \n"), TEXT.upper()]
)
def test_a_bom_crlf_blank_lines_or_another_letter_case_give_the_same_labels(tmp_path, text):
    (tmp_path / "a.jsonl").write_bytes(text.encode())
    reach, nobody = read_labels(tmp_path / "a.jsonl")
    assert (reach.frame, reach.phase, reach.attended.labels) == (645, "reach", ("cup",))
    assert (reach.attended.xyxy.tolist(), nobody.person_xyxy, len(nobody.attended)) == ([[1, 2, 3, 4]], None, 0)


def test_a_misspelt_phase_is_named_by_file_and_line(tmp_path):
    (tmp_path / "a.jsonl").write_text(TEXT.replace("reach", "raech"))
    with pytest.raises(UserError, match=r"a\.jsonl, line 2: phase: .*'reach'"):
        read_labels(tmp_path / "a.jsonl")


def test_task_and_gaze_survive_writing(tmp_path):
    gaze = Gaze(np.array([0, 0, 2.0]), np.array([1.0, 0, 0]), None, "drink")
    written = replace(label(4, "use", ("cup", CUP), task="tea"), subtask="pour", gaze=gaze)
    (back,) = read_labels(write(LabelsWriter(tmp_path / "a.labels.jsonl.gz"), [written]))
    assert (back.task, back.subtask, back.gaze.intention, back.gaze.point) == ("tea", "pour", "drink", None)
    assert (back.gaze.origin.tolist(), back.attended.xyxy.tolist()) == ([0, 0, 2], [CUP])
