import numpy as np
from made_up import BOOK, CUP, SIZE, result

from attention_ros import overlay

BLACK = np.zeros((*SIZE[::-1], 3), np.uint8)
BLACK.flags.writeable = False


def test_the_attended_object_is_bold_a_candidate_faint_and_the_person_drawn():
    drawn = overlay.draw(BLACK, result(0, ("cup", CUP)))
    assert drawn[CUP[3], 240].max() == 255
    assert 0 < drawn[BOOK[3], 40].max() < 128
    assert drawn[40, 150].any()


def test_far_away_boxes_and_odd_names_are_drawn_without_failing():
    drawn = overlay.draw(BLACK, result(0, ("<script>杯子" * 99, [-1e11, 5, 1e11, 9])))
    assert drawn.shape == BLACK.shape and drawn.any()
