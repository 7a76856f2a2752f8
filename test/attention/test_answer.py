from dataclasses import replace

import numpy as np
import pytest
from scenes import BOOK, CUP, found, shifted

from attention_ros.attention.answer import Answerer
from attention_ros.attention.model import Belief


def answers(beliefs, *things, rate_hz=30, threshold=0.78):
    candidates = found(*things or (("cup", CUP), ("book", BOOK)))
    candidates = replace(candidates, ids=tuple(map(str, range(len(candidates)))))
    answerer = Answerer("1", steadied=True)
    return [
        answerer.step(Belief(np.array(belief)), candidates, threshold, step / rate_hz).attended
        for step, belief in enumerate(beliefs)
    ]


def test_two_close_contenders_do_not_flicker():
    assert {each.labels[0] for each in answers([[0.55, 0.4], [0.4, 0.55]] * 30)} == {"cup"}


def test_one_odd_frame_changes_nothing():
    assert {each.labels[0] for each in answers([[0.9, 0.05]] * 10 + [[0.05, 0.9]] + [[0.9, 0.05]] * 10)} == {"cup"}


@pytest.mark.parametrize("rate_hz", [10, 30, 60])
@pytest.mark.parametrize(("after", "names"), [([0.2, 0.7], ("book",)), ([0.05, 0.05], ())])
def test_a_real_change_shows_within_three_tenths_of_a_second(rate_hz, after, names):
    beliefs = [[0.9, 0.05]] * rate_hz + [after] * round(0.3 * rate_hz)
    assert answers(beliefs, rate_hz=rate_hz)[-1].labels[:1] == names


def test_a_score_power_lowers_the_score_and_leaves_the_choice():
    candidates = replace(found(("cup", CUP)), ids=("1",))
    attended = Answerer("1", steadied=True).step(Belief(np.array([0.6]), score_power=2), candidates, 0.78, 0).attended
    assert attended.scores == pytest.approx([0.36])


def test_boxes_on_one_thing_pool_their_probability_and_the_named_one_speaks():
    things = ("unknown", shifted(CUP, 2)), ("cup", CUP), ("book", BOOK)
    (attended,) = answers([[0.35, 0.2, 0.4]], *things)
    assert attended.labels == ("cup", "book")
    assert attended.scores == pytest.approx([0.55, 0.4])
