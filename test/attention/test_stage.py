from dataclasses import replace

import numpy as np
import pytest
from scenes import BOOK, CUP, FRIDGE, HAND_AT_SIDE, HAND_ON_CUP, found, person, shifted, stream

from attention_ros.attention.stage import MOST_PEOPLE, AttentionStage
from attention_ros.errors import UserError
from attention_ros.scene import KEYPOINTS, People
from attention_ros.settings import AttentionSettings


def results(observations, **settings):
    stage = AttentionStage(AttentionSettings(**settings))
    return [stage.step(seen) for seen in observations]


def drink(rate_hz=10, name="cup"):
    """Stands for a second, reaches for the cup in the next, and lifts it to the mouth in the third."""
    path = np.array([HAND_AT_SIDE, HAND_AT_SIDE, HAND_ON_CUP, (345, 105), (345, 105)])
    moments = []
    for time_s in np.arange(4 * rate_hz) / rate_hz:
        hand = np.array([np.interp(time_s, range(5), axis) for axis in path.T])
        cup = shifted(CUP, *(hand - HAND_ON_CUP)) if time_s > 2 else CUP
        moments.append((person(hand), found((name, cup), ("book", BOOK), ("refrigerator", FRIDGE))))
    return stream(moments, rate_hz)


def top(result):
    return next(iter(result.attention[0].attended.labels), None)


def crowd(*heights):
    boxes = np.array([[30 * row, 0, 30 * row + 25, height] for row, height in enumerate(heights)])
    return People(tuple(map(str, heights)), boxes, np.ones(len(heights)), np.zeros((len(heights), 17, 3)))


@pytest.mark.parametrize("rate_hz", [5, 30, 60])
def test_the_cup_is_named_before_it_is_touched_and_while_it_is_used(rate_hz):
    found = results(drink(rate_hz))
    assert top(found[round(0.8 * rate_hz)]) is None
    assert {top(result) for result in found[round(1.9 * rate_hz) :]} == {"cup"}
    phase = found[-1].attention[0].phase
    assert max(phase, key=phase.get) == "use"


def test_a_class_that_was_never_seen_in_training_is_attended_under_its_own_name():
    assert top(results(drink(name="Asthma inhaler"))[-1]) == "Asthma inhaler"


def test_wrists_and_a_nose_are_enough():
    kept = np.isin(KEYPOINTS, ("nose", "left_wrist", "right_wrist"))[:, None]
    frames = [replace(seen, people=replace(seen.people, keypoints=seen.people.keypoints * kept)) for seen in drink()]
    assert top(results(frames)[-1]) == "cup"


@pytest.mark.parametrize("model", ["relational", "nearest", "head-ray"])
def test_a_person_without_keypoints_in_an_empty_room_gets_an_empty_answer(model):
    (result,) = results(stream([(crowd(200), found())]), model=model)
    assert len(result.attention[0].attended) == 0


def test_an_answer_does_not_depend_on_later_frames():
    whole, cut = results(drink())[19], results(drink()[:20])[19]
    assert whole.attention[0].attended.scores.tolist() == cut.attention[0].attended.scores.tolist()


@pytest.mark.parametrize("stamps", [lambda index: 0, lambda index: (index ^ 1) * 33_000_000], ids=["frozen", "swapped"])
def test_results_keep_coming_with_bad_stamps(stamps):
    assert top(results([replace(seen, stamp_ns=stamps(seen.index)) for seen in drink(30)])[-1]) == "cup"


def test_a_known_task_is_reported_as_certain_and_a_misspelt_one_is_refused_by_name():
    task = results(drink(), task="drink")[-1].attention[0].task
    assert task["drink"] == pytest.approx(1)
    with pytest.raises(UserError, match=r"task: .* 'drnk'.*drink"):
        results([], task="drnk")


@pytest.mark.parametrize(("model", "name"), [("nearest", "cup"), ("head-ray", "tv")])
def test_each_baseline_follows_its_own_cue(model, name):
    things = found(("cup", CUP), ("book", BOOK), ("tv", [500, 120, 600, 200]))
    assert top(results(stream([(person(HAND_ON_CUP), things)]), model=model)[0]) == name


@pytest.mark.parametrize(
    ("filters", "name"),
    [({"classes": "Cup, bowl"}, "cup"), ({"classes": "book"}, None), ({"ignore_classes": "cup"}, None)],
)
def test_a_class_filter_hides_the_answer_without_promoting_another(filters, name):
    assert top(results(drink(), **filters)[-1]) == name


def test_the_primary_person_is_the_largest_and_is_kept_until_they_leave():
    frames = stream([(crowd(100, 200), None), (crowd(100, 200, 300), None), (crowd(100, 300), None)])
    assert [result.primary_id for result in results(frames)] == ["200", "200", "300"]
    assert [result.primary_id for result in results(frames, person="300")] == [None, "300", "300"]


def test_hundreds_of_people_each_get_a_record_and_only_the_largest_a_belief():
    (result,) = results(stream([(crowd(*range(100, 400)), found(("cup", CUP)))]))
    assert [bool(each.phase) for each in result.attention] == [False] * (300 - MOST_PEOPLE) + [True] * MOST_PEOPLE


def test_weights_that_are_missing_broken_or_of_another_kind_never_run(tmp_path):
    from attention_ros import models

    (tmp_path / "broken.onnx").write_text("not a model")
    for model, cause in (
        ("nerest", "no model 'nerest'"),
        (tmp_path / "broken.onnx", "not a usable ONNX model"),
        (models.FOLDER / "held.onnx", "does not hold the weights"),
    ):
        with pytest.raises(UserError, match=cause):
            results([], model=str(model))
