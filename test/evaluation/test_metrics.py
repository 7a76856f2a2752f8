"""Every expected figure here is worked out by hand. The person's head is at (150, 40), and frames are 0.1 s apart."""

import pytest
from made_up import BOOK, CUP, PERSON, label, result

from attention_ros.evaluation.judge import judge
from attention_ros.evaluation.metrics import accuracy_gain, summarise

THE_CUP, THE_BOOK = ("cup", CUP), ("book", BOOK)
OTHER = [210, 0, 310, 200]


def figures(results, labels, iou=0.5):
    return {name: figure.value for name, figure in summarise([judge(results, labels, iou)]).overall.items()}


def test_a_mixed_recording_gives_the_figures_and_causes_worked_out_by_hand():
    cases = [
        (result(0, THE_CUP), label(0, "approach", THE_CUP, task="tea")),
        (result(1, THE_BOOK), label(1, "reach", THE_CUP, task="tea")),
        (result(2, ("vase", CUP)), label(2, "use", THE_BOOK, THE_CUP, task="tea")),
        (result(3, None), label(3, "use", THE_CUP, task="read")),
        (result(4, THE_BOOK, candidates=[THE_BOOK]), label(4, "reach", THE_CUP)),
        (result(5, THE_CUP, boxes=[OTHER]), label(5, "use", THE_CUP)),
        (result(6, None), label(6, "none")),
        (result(7, THE_CUP), label(7, "none")),
        (result(8, None), label(99, "use", THE_CUP)),
    ]
    summary = summarise([judge(*zip(*cases, strict=True))])
    expected = {
        "accuracy": 2 / 7,
        "early_accuracy": 1 / 3,
        "idle_accuracy": 1 / 2,
        "ray_accuracy": 2 / 7,
        "named_accuracy": 1 / 7,
        "candidate_recall": 5 / 7,
    }
    assert {name: summary.overall[name].value for name in expected} == pytest.approx(expected)
    assert summary.misses == dict.fromkeys(
        ["no person", "object never proposed", "wrong choice", "abstained", "false alarm", "no output"], 1
    )
    by_phase = {phase: each["accuracy"].value for phase, each in summary.by_phase.items()}
    assert by_phase == {"approach": 1, "reach": 0, "use": 1 / 4, "none": None}
    assert {task: each["accuracy"].value for task, each in summary.by_task.items()} == {"read": 0, "tea": 2 / 3}


@pytest.mark.parametrize(
    ("chosen", "truth", "ray"),
    [
        ([185, 70, 205, 90], CUP, 1),  # half way from the head to the cup
        ([320, 190, 340, 210], CUP, 1),  # beyond it
        ([50, -50, 70, -30], CUP, 0),  # on the same line, behind the head
        ([185, 30, 205, 50], CUP, 0),
        ([140, 90, 160, 110], [140, 200, 160, 220], 1),  # straight down
    ],
)
def test_another_object_on_the_line_of_sight_passes_the_ray_metric_and_fails_strict_accuracy(chosen, truth, ray):
    found = figures([result(0, ("thing", chosen))], [label(0, "use", ("cup", truth))])
    assert (found["ray_accuracy"], found["accuracy"]) == (ray, 0)


@pytest.mark.parametrize(("iou", "accuracy"), [(0.3, 1), (0.5, 0)])
def test_a_box_off_by_half_its_width_overlaps_by_a_third(iou, accuracy):
    assert figures([result(0, ("cup", [240, 100, 280, 140]))], [label(0, "use", THE_CUP)], iou)["accuracy"] == accuracy


def test_each_label_is_compared_with_the_person_who_overlaps_it_most():
    both = result(0, THE_BOOK, THE_CUP, boxes=[PERSON, [150, 20, 250, 220]])
    labels = [label(0, "use", THE_CUP, person=[140, 20, 240, 220]), label(0, "use", THE_BOOK)]
    assert figures([both], labels)["accuracy"] == 1


def test_where_nobody_is_labelled_anyones_answer_counts_against():
    results = [result(0, None, THE_CUP, boxes=[PERSON, OTHER]), result(1, None), result(2, boxes=[])]
    assert figures(results, [label(frame, "none", person=None) for frame in range(3)])["idle_accuracy"] == 2 / 3


def test_lead_time_is_the_unbroken_run_of_right_answers_before_contact():
    phases = ["approach"] * 3 + ["reach"] * 3 + ["use", "use", "reach", "use"]
    answers = [THE_CUP, THE_BOOK, *[THE_CUP] * 6, THE_BOOK, THE_CUP]
    labels = [label(frame, phase, THE_CUP) for frame, phase in enumerate(phases)]
    found = figures([result(frame, answer) for frame, answer in enumerate(answers)], labels)
    assert found["lead_time_s"] == pytest.approx((0.4 + 0) / 2)


def test_one_persons_reach_is_not_joined_to_anothers_use():
    results = [result(frame, THE_CUP, THE_BOOK, boxes=[PERSON, OTHER]) for frame in range(3)]
    using = [label(frame, "use", THE_BOOK, person=OTHER) for frame in range(3)]
    reaching = [label(frame, phase, THE_CUP) for frame, phase in enumerate(["reach", "reach", "use"])]
    lead = summarise([judge(results, using[:1] + reaching + using[1:])]).overall["lead_time_s"]
    assert (lead.value, lead.count) == (pytest.approx(0.2), 1)


def test_labels_seconds_apart_give_no_lead_time():
    labels = [label(0, "reach", THE_CUP), label(15, "use", THE_CUP)]
    assert figures([result(frame, THE_CUP) for frame in range(16)], labels)["lead_time_s"] is None


def test_three_changes_in_half_a_second_are_360_a_minute():
    answers = [THE_CUP, THE_CUP, THE_BOOK, None, None, THE_CUP]
    results = [result(frame, answer) for frame, answer in enumerate(answers)]
    assert figures(results, [label(0, "none")])["changes_per_minute"] == pytest.approx(360)


def test_calibration_error_weighs_each_bins_gap_by_its_answers():
    cases = [(0.95, THE_CUP), (0.95, THE_CUP), (0.95, THE_BOOK), (0.55, THE_CUP)]
    results = [result(frame, answer, score=score) for frame, (score, answer) in enumerate(cases)]
    found = figures(results, [label(frame, "use", THE_CUP) for frame in range(4)])
    assert found["calibration_error"] == pytest.approx(3 / 4 * (0.95 - 2 / 3) + 1 / 4 * 0.45)


def recording(right, wrong):
    results = [result(frame, answer) for frame, answer in enumerate([THE_CUP] * right + [THE_BOOK] * wrong)]
    return judge(results, [label(frame, "use", THE_CUP) for frame in range(right + wrong)])


def test_labels_are_pooled_but_the_interval_is_over_recordings():
    accuracy = summarise([recording(90, 0), recording(0, 10)]).overall["accuracy"]
    assert (accuracy.value, accuracy.interval, accuracy.count) == (0.9, (0, 1), 100)


def test_one_recording_gives_no_interval():
    assert summarise([recording(5, 5)]).overall["accuracy"].interval is None


def test_the_same_gain_on_every_recording_is_certain_however_much_they_differ():
    gain = accuracy_gain([recording(9, 1), recording(2, 8)], over=[recording(8, 2), recording(1, 9)])
    assert (gain.value, *gain.interval) == pytest.approx((0.1, 0.1, 0.1))
