from dataclasses import replace

import numpy as np
import pytest
from scenes import BOOK, CUP, SIZE, found, person, stream

from attention_ros import geometry
from attention_ros.attention.context import Context
from attention_ros.attention.features import describe
from attention_ros.scene import View

SWAP_SIDES = [0, 2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11, 14, 13, 16, 15]


def last_window(observations):
    context = Context()
    for seen in observations:
        context.step(seen)
    return context.window("1")


def reach(rate_hz, seconds=1.0):
    times_s = np.arange(round(seconds * rate_hz) + 1) / rate_hz
    things = found(("cup", CUP), ("book", BOOK))
    return stream([(person((340 + 50 * time_s, 240)), things) for time_s in times_s], rate_hz)


@pytest.mark.parametrize("rate_hz", [10, 30, 60])
def test_the_window_is_seven_frames_a_tenth_of_a_second_apart_at_any_rate(rate_hz):
    palms_x = geometry.hands(last_window(reach(rate_hz)).keypoints)[:, 1, 0]
    assert palms_x == pytest.approx([360, 365, 370, 375, 380, 385, 390])


def test_a_newcomers_first_frame_fills_the_window():
    palms_x = geometry.hands(last_window(reach(10, seconds=0.1)).keypoints)[:, 1, 0]
    assert palms_x == pytest.approx([340] * 6 + [345])


def test_a_still_person_looks_still_from_a_moving_camera():
    views = [View(12.0 * step, 0, 1 + 0.01 * step) for step in range(10)]
    window = last_window(stream([(person(view=view), found(("cup", CUP), view=view), view) for view in views]))
    assert np.ptp(window.person_xyxy, axis=0) == pytest.approx(0)
    assert np.ptp(window.candidates_xyxy, axis=0) == pytest.approx(0)


def test_features_are_the_same_in_a_mirror_and_at_another_size():
    def mirrored(seen):
        def boxes(xyxy):
            return 3 * (xyxy[:, [2, 1, 0, 3]] * (-1, 1, -1, 1) + (SIZE[0], 0, SIZE[0], 0))

        keypoints = seen.people.keypoints[:, SWAP_SIDES] * (-3, 3, 1) + (3 * SIZE[0], 0, 0)
        people = replace(seen.people, xyxy=boxes(seen.people.xyxy), keypoints=keypoints)
        return replace(seen, people=people, detections=replace(seen.detections, xyxy=boxes(seen.detections.xyxy)))

    plain, changed = describe(last_window(reach(10))), describe(last_window(map(mirrored, reach(10))))
    assert changed.candidates[:2] == pytest.approx(plain.candidates[:2], abs=1e-4)
    assert changed.person == pytest.approx(plain.person, abs=1e-4)
