"""`run`, `eval` and `train gaze` on a bag with depth."""

from dataclasses import replace

import numpy as np
import pytest
import rgbd_room as room
from made_up import records, write

import attention_ros
from attention_ros.errors import UserError
from attention_ros.evaluation.evaluate import evaluate
from attention_ros.evaluation.gaze import MEASURES
from attention_ros.evaluation.recordings import find_recordings
from attention_ros.evaluation.tables import as_json, tables
from attention_ros.gaze.depth import unit
from attention_ros.io.bag_writer import BagWriter
from attention_ros.io.bags.reader import Bag
from attention_ros.io.labels import LabelsWriter
from attention_ros.io.tracks import TracksWriter
from attention_ros.scene import Gaze, Label
from attention_ros.settings import Settings
from attention_ros.training import gaze as training
from attention_ros.training.gaze_examples import runs_of

FRAMES = 5
EYES_M = np.array([0, -0.45, 2.41])
AT_THE_CUP = Gaze(EYES_M, unit(room.CUP_M - EYES_M), room.CUP_M, "check")


def labels(count, gaze=AT_THE_CUP):
    seen = room.observation()
    return [Label(index, seen.people.xyxy[0], "use", seen.detections, gaze=gaze) for index in range(count)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rgbd")
    with BagWriter(folder / "room.mcap") as bag:
        for index in range(FRAMES):
            bag.write_frame(room.frame(index))
    write(TracksWriter(folder / "room.tracks.jsonl"), map(room.observation, range(FRAMES)))
    write(LabelsWriter(folder / "room.labels.jsonl"), labels(FRAMES))
    return folder


def run(folder, out, **settings):
    attention_ros.run(folder / "room.mcap", out, tracks=folder / "room.tracks.jsonl", model="nearest", **settings)
    return out


def test_run_writes_the_same_gaze_and_box_to_json_and_to_a_bag_under_the_pictures_header(folder, tmp_path):
    lines, bag = run(folder, [tmp_path / "out.jsonl", tmp_path / "out.mcap"])
    person = records(lines)[-1]["people"][0]
    last = dict(Bag(bag).messages([f"/attention/{name}" for name in ("objects", "objects_3d", "gaze", "intention")]))
    pose, found = last["/attention/gaze"].pose, last["/attention/objects_3d"].detections[0]
    x, y, z, w = (getattr(pose.orientation, axis) for axis in "xyzw")
    x_axis = 1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)

    assert set(person["gaze"]) == {"origin", "direction", "point", "intention"}
    assert all(message.header == last["/attention/objects"].header for message in (*last.values(), found))
    np.testing.assert_allclose(x_axis, person["gaze"]["direction"], atol=1e-5)
    np.testing.assert_allclose([getattr(pose.position, axis) for axis in "xyz"], EYES_M, atol=0.05)
    np.testing.assert_allclose([getattr(found.bbox.center.position, axis) for axis in "xyz"], room.CUP_M, atol=0.03)
    np.testing.assert_allclose(person["attended"][0]["box_3d"]["centre"], room.CUP_M, atol=0.03)
    assert [result.hypothesis.class_id for result in found.results] == ["cup", "person/1"]
    assert last["/attention/intention"].results[0].class_id == person["gaze"]["intention"]


def test_whole_sequence_decoding_gives_every_frame_and_agrees_with_the_causal_on_the_last(folder, tmp_path):
    causal, whole = (
        [line["people"][0]["gaze"] for line in records(run(folder, tmp_path / f"{each}.jsonl", whole_sequence=each))]
        for each in (False, True)
    )
    assert len(whole) == FRAMES and whole[-1] == causal[-1] and whole != causal


def test_with_depth_switched_off_the_output_has_no_3d(folder, tmp_path):
    assert "gaze" not in records(run(folder, tmp_path / "out.jsonl", use_depth=False))[-1]["people"][0]


def test_eval_scores_gaze_where_there_is_depth_and_leaves_it_out_of_tracks_alone(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("attention_ros.pipeline.PoseStage.step", lambda _, frame: room.observation(frame.index))
    monkeypatch.setattr("attention_ros.pipeline.DetectorStage.step", lambda *_: room.observation().detections)
    gazes = [line["people"][0]["gaze"] for line in records(run(folder, tmp_path / "out.jsonl"))]
    with_depth, without = (
        evaluate(find_recordings([folder / name]), ["nearest"], cache=tmp_path, jobs=1)
        for name in ("room.mcap", "room.tracks.jsonl")
    )
    error = np.mean([np.linalg.norm(gaze["direction"] - AT_THE_CUP.direction) for gaze in gazes])
    assert as_json(with_depth)["direction_error"] == pytest.approx(error, abs=1e-4)
    assert "3D" in tables(with_depth) and "3D" not in tables(without)


@pytest.mark.parametrize(
    ("truth", "answer", "wanted"),
    [
        (AT_THE_CUP, replace(AT_THE_CUP, point=room.CUP_M + np.array([0, 0.3, 0.4])), [0, 0.5, 1, 1, None]),
        (AT_THE_CUP, Gaze(EYES_M, -AT_THE_CUP.direction), [2, None, 1, 0, None]),
        (AT_THE_CUP, None, [None, None, 0, 0, None]),
        (replace(AT_THE_CUP, point=None), AT_THE_CUP, [0, None, 1, None, 1]),
    ],
)
def test_each_answer_counts_in_the_measures_that_apply_to_it(truth, answer, wanted):
    found = [measure(truth, answer) for measure in MEASURES.values()]
    assert [None if value is None else round(value, 6) for value in found] == wanted


def test_a_model_trained_on_a_look_up_and_aside_gives_that_look(folder, tmp_path):
    aside = Gaze(EYES_M, unit(np.array([0.4, -0.2, -0.9])), None, "check")
    runs = runs_of([(room.frame(index), room.observation(index)) for index in range(12)], labels(12, aside))
    plain, mirrored = (each[0] for each in runs)
    np.testing.assert_allclose(mirrored.y, plain.y * (1, -1, 1), atol=0.03)
    training.fit(runs, seed=0).save(tmp_path / "mine.npz")
    gaze = records(run(folder, tmp_path / "out.jsonl", gaze_weights=str(tmp_path / "mine.npz")))[-1]["people"][0][
        "gaze"
    ]
    assert np.linalg.norm(gaze["direction"] - aside.direction) < 0.15 and gaze["intention"] == "check"


def test_training_without_depth_is_refused_and_writes_nothing(folder, tmp_path):
    with pytest.raises(UserError, match="RGB-D bags"):
        training.train(find_recordings([folder / "room.tracks.jsonl"]), Settings(), tmp_path / "mine.npz", 0)
    assert not list(tmp_path.iterdir())
