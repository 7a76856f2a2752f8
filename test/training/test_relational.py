import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from made_up import attention_ros, write
from scenes import BOOK, CUP, HAND_ON_CUP, found, person, shifted, stream

from attention_ros import analyse, geometry, models
from attention_ros.attention.catalogue import load_model
from attention_ros.io.labels import LabelsWriter
from attention_ros.io.tracks import TracksWriter
from attention_ros.scene import HELD, Label
from attention_ros.sim import episode, truth
from attention_ros.training import relational
from attention_ros.training.faults import has_true_boxes, with_faults
from attention_ros.training.loop import Plan, Run, Source
from attention_ros.training.relational_examples import examples_from
from attention_ros.training.relational_network import Logits

PERSON = person().xyxy[0]


def odd_habit():
    """Someone who reads the book on the left while their hand rests on a cup, which no shipped model expects."""
    seen = stream([(person(HAND_ON_CUP), found(("cup", CUP), ("book", BOOK)))] * 20)
    return seen, [Label(each.index, PERSON, "use", found(("book", BOOK)), "revise", "skim") for each in seen]


@pytest.fixture
def recording(tmp_path):
    seen, labels = odd_habit()
    write(LabelsWriter(tmp_path / "habit.labels.jsonl"), labels)
    return write(TracksWriter(tmp_path / "habit.tracks.jsonl"), seen)


def test_the_loss_adds_up_the_right_boxes_and_weighs_phase_and_task():
    logits = Logits(torch.tensor([[0.1, 0.2, 0.3, 0.4]]).log(), torch.zeros(1, 3), torch.zeros(1, 5))
    targets = relational.Targets(torch.tensor([[1, 0.5, 0, 0]]), torch.tensor([2]), torch.tensor([0]))
    by_hand = -math.log(0.1 + 0.5 * 0.2) + 0.3 * math.log(3) + 0.1 * math.log(5)
    assert relational.loss_of(logits, targets).item() == pytest.approx(by_hand, abs=1e-4)


def test_a_sparse_label_follows_the_hand_into_the_frames_around_it():
    seen = stream([(person((410 - 20 * step, 220)), found(("cup", shifted(CUP, -20 * step)))) for step in range(5)])
    examples = list(examples_from(seen, [Label(2, PERSON, "use", found(("cup", shifted(CUP, -40))))]))
    assert len(examples) == 5
    assert all(example.rightness.max() == 1 for example in examples)


def test_faults_weaken_and_clutter_true_tracks_but_mostly_keep_the_answer_among_the_boxes():
    kept, counts, scores = [], [], []
    for number in range(4):
        seen, labels = truth.observe(episode.generate(3, number, "train", "drink", 10, None))
        assert has_true_boxes(seen)
        seen, labels = with_faults(seen, labels, np.random.default_rng(number))
        assert not has_true_boxes(seen)
        looks = {each.index: each.detections for each in seen if each.detections is not None}
        for label in (label for label in labels if label.frame in looks and len(label.attended)):
            named = looks[label.frame][np.array(looks[label.frame].labels) != HELD]
            kept.append(geometry.iou(named.xyxy, label.attended.xyxy).max() > 0.3)
            counts.append(len(named))
            scores.append(np.median(named.scores))
    assert 0.6 < np.mean(kept) < 1
    assert np.mean(counts) > 15
    assert np.mean(scores) < 0.15


def test_the_same_seed_gives_the_same_file_and_a_saved_file_loads_unchanged(tmp_path):
    sources, plan = [Source([list(examples_from(*odd_habit()))])], Plan(2, 5, 8, 1e-3, 0.1)
    for name in "ab":
        relational.save(relational.train(sources, None, plan, Run(1)), tmp_path / name)
    relational.save(relational.train(sources, tmp_path / "a", replace(plan, updates=0), Run(2)), tmp_path / "c")
    assert len({(tmp_path / name).read_bytes() for name in "abc"}) == 1


def test_fine_tuning_learns_a_users_habit_and_task_and_keeps_the_known_tasks(recording, tmp_path):
    def answer(**settings):
        return list(analyse(recording, **settings))[-1].attention[0]

    assert answer().attended.labels[:1] != ("book",)
    trained = attention_ros("train", "relational", recording, "--out", tmp_path / "mine.onnx", "--updates", 60)
    assert trained.returncode == 0, trained.stderr
    tuned = answer(model=str(tmp_path / "mine.onnx"))
    assert tuned.attended.labels == ("book",)
    assert max(tuned.task, key=tuned.task.get) == "revise"
    assert load_model(str(tmp_path / "mine.onnx")).tasks == (*load_model("relational").tasks, "revise")


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        ("relational", ["--out", "habit.labels.jsonl"], "is also an input"),
        ("held", ["--out", "mine.onnx"], "has no pictures"),
        ("held", ["--out", "mine.onnx", "--start", models.FOLDER / "relational.onnx"], "does not hold the weights"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(recording, tmp_path, model, options, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    failed = attention_ros("train", model, recording, *options, cwd=tmp_path)
    assert failed.returncode == 1
    assert [cause in line for line in failed.stderr.splitlines()] == [True]
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
