import numpy as np
import pytest
from scenes import CUP, HAND_ON_CUP, SIZE, found, person, shifted

from attention_ros import geometry
from attention_ros.perception.held import InHand
from attention_ros.perception.pace import Pace
from attention_ros.scene import HELD, People


def turns(steps_px):
    """Whose hands are looked at in each look of a second, where each person's hand moves so far a frame."""
    pace, looks = Pace(5), []
    for index in range(30):
        each = [person((335 + step_px * index, 270)) for step_px in steps_px]
        columns = (np.concatenate([getattr(one, name) for one in each]) for name in ("xyxy", "scores", "keypoints"))
        people, stamp_ns = People(tuple("abcd"[: len(each)]), *columns), index * 33_333_333
        if pace.offer(stamp_ns, people):
            looks.append("".join(pace.look(stamp_ns, people).ids))
    return looks


def test_a_person_at_rest_is_looked_at_half_as_often_as_a_busy_one_beside_them():
    assert turns([5, 0]) == ["ab", "a", "ba", "a", "ba"]


def test_four_busy_people_take_turns():
    assert turns([5] * 4) == ["ab", "cd", "ab", "cd", "ab"]


def test_between_turns_a_held_box_goes_with_its_hand():
    in_hand = InHand(found((HELD, CUP)), geometry.hands(person(HAND_ON_CUP).keypoints[0]))
    later = person(np.add(HAND_ON_CUP, (-30, 10))).keypoints[0]
    assert in_hand.carried_by(later, SIZE).xyxy[0] == pytest.approx(shifted(CUP, -30, 10))
    assert in_hand.carried_by(0 * later, SIZE).xyxy[0] == pytest.approx(CUP)
