from dataclasses import replace

import numpy as np
import pytest
from scenes import BOOK, CUP, HAND_ON_CUP, found, person, shifted, stream

from attention_ros.attention.context import Context
from attention_ros.attention.memory import MOST_OBJECTS
from attention_ros.scene import HELD, Objects, People, View


def remembered(observations, context=None):
    """The published objects after each frame, without the hands' stand-ins."""
    context = context or Context()
    steps = (context.step(seen) for seen in observations)
    return [each.published()[each.evidence["stand_in"] == 0] for each in steps]


def lifted(step):
    return HAND_ON_CUP[0] - 8 * step, HAND_ON_CUP[1] - 12 * step


def test_a_trembling_box_keeps_one_id():
    looks = [(person(), found(("cup", shifted(CUP, step % 3, step % 2)), ("book", BOOK))) for step in range(20)]
    assert {objects.ids for objects in remembered(stream(looks))} == {("1", "2")}


def test_a_frame_without_a_look_is_not_a_miss():
    frames = [(person(), found(("cup", CUP, 0.02)))] + [(person(), None)] * 18
    assert remembered(stream(frames))[-1].xyxy.tolist() == [CUP]


@pytest.mark.parametrize(("score", "kept"), [(0.8, True), (0.02, False)])
def test_only_a_well_seen_object_outlasts_three_seconds_of_misses(score, kept):
    looks = [(person(), found(("cup", CUP, score)))] * 15 + [(person(), found())] * 30
    assert (len(remembered(stream(looks))[-1]) == 1) == kept


@pytest.mark.parametrize(
    ("votes", "name"),
    [
        ([("cup", 0.8)] * 8 + [("vase", 0.5)] * 2, "cup"),
        ([("cup", 0.1)] * 10, "unknown"),
        ([("cup", 0.6), ("vase", 0.6)] * 5, "unknown"),
        ([(HELD, 0.9)] * 10, "unknown"),
    ],
)
def test_a_name_is_published_only_when_its_votes_are_strong_and_agree(votes, name):
    looks = [(person(), found((label, CUP, score))) for label, score in votes]
    assert remembered(stream(looks))[-1].labels == (name,)


def test_an_object_hidden_by_the_hand_travels_with_it_and_stays_where_it_is_put_down():
    there = shifted(CUP, -64, -96)
    looks = [(person(HAND_ON_CUP), found(("cup", CUP)))] * 12
    looks += [(person(lifted(step)), found()) for step in range(1, 9)]
    carried = len(looks) - 1
    looks += [(person(lifted(8)), found(("cup", there)))] * 3
    looks += [(person((lifted(8)[0] + 25 * step, 124 + 20 * step)), found(("cup", there))) for step in range(1, 6)]
    looks += [(person(), found())] * 5
    objects = remembered(stream(looks))
    assert {each.ids for each in objects} == {("1",)}
    assert objects[carried].xyxy[0] == pytest.approx(there)
    assert objects[-1].xyxy[0] == pytest.approx(there)


def test_a_carried_object_keeps_its_name_and_is_not_called_back_by_clutter_where_it_lay():
    looks = [(person(HAND_ON_CUP), found(("cup", CUP, 0.65)))] * 20 + [(person(lifted(1)), found())]
    looks += [(person(lifted(8)), found(("toaster", CUP, 0.08)))] * 20
    cup = remembered(stream(looks))[-1][:1]
    assert (cup.ids, cup.labels) == (("1",), ("cup",))
    assert cup.xyxy[0] == pytest.approx(shifted(CUP, -64, -96))


def test_a_carried_object_settles_on_the_class_free_box_in_its_hand():
    there = shifted(CUP, -50, -110)
    looks = [(person(HAND_ON_CUP), found(("cup", CUP)))] * 12 + [(person(lifted(8)), found((HELD, there)))] * 2
    objects = remembered(stream(looks))[-1]
    assert objects.xyxy[objects.labels.index("cup")] == pytest.approx(there)


def test_an_object_that_the_hand_only_covered_goes_back_when_it_is_seen_again():
    looks = [(person(HAND_ON_CUP), found(("cup", CUP)))] * 12
    looks += [(person(lifted(step)), found()) for step in range(1, 5)] + [(person(lifted(6)), found(("cup", CUP)))]
    last = remembered(stream(looks))[-1]
    assert (last.ids, last.xyxy.tolist()) == (("1",), [CUP])


def test_objects_keep_their_ids_and_places_while_the_camera_turns_and_drives():
    views = [View(-25.0 * step, 4.0 * step, 1 + 0.02 * step) for step in range(10)]
    looks = [
        (person(view=view), found(("cup", CUP), view=view) if step % 4 == 0 else None, view)
        for step, view in enumerate(views)
    ]
    for objects, view in zip(remembered(stream(looks)), views, strict=True):
        assert objects.ids == ("1",)
        assert objects.xyxy[0] == pytest.approx(view.move(np.array(CUP)))


@pytest.mark.parametrize(("late_frames", "count"), [(3, 1), (-3, 1), (15, 0)])
def test_detections_from_their_own_topic_count_by_their_stamp_unless_too_old(late_frames, count):
    views = [View(-5.0 * step) for step in range(25)]
    frames = stream([(person(view=view), None, view) for view in views])
    context = Context()
    remembered(frames[: 5 + late_frames], context)
    context.remember(found(("cup", CUP), view=views[5]), frames[5].stamp_ns)
    last = remembered(frames[5 + late_frames :], context)[-1]
    assert last.xyxy.tolist() == [shifted(CUP, views[-1].x)] * count


def test_another_detectors_ids_are_kept_and_its_people_are_not_objects():
    def look(box):
        return person(), Objects(("a", "b"), ("cup", "Person"), np.array([box, BOOK]), np.ones(2))

    last = remembered(stream([look(CUP), look(shifted(CUP, 150))]))[-1]
    assert (last.ids, last.xyxy.tolist()) == (("a",), [shifted(CUP, 150)])


def test_a_jump_back_in_time_empties_the_memory():
    frames = stream([(person(), found(("cup", CUP)))] * 20)
    assert len(remembered([*frames, replace(frames[0], detections=None)])[-1]) == 0


def test_thousands_of_boxes_are_capped_and_the_strongest_is_kept():
    corners = np.random.default_rng(0).uniform(0, 5000, (3, 5000, 2))
    looks = [
        (People.empty(), found(("cup", CUP, 0.9), *(("book", [*corner, *corner + 9], 0.1) for corner in look)))
        for look in corners
    ]
    last = remembered(stream(looks))[-1]
    assert len(last) == MOST_OBJECTS
    assert CUP in last.xyxy.tolist()
