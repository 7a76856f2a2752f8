import numpy as np
import pytest
from scenes import BOOK, CUP, HAND_ON_CUP, found, person, stream

from attention_ros.attention.context import Context
from attention_ros.attention.features import describe
from attention_ros.attention.trust import trusting
from attention_ros.scene import HELD

USING, APPROACHING = np.array([0.0, 0, 1]), np.array([1.0, 0, 0])


def described(held_score=None):
    """A cup and then a book; the class-free box, if any, lies on the cup."""
    things = [("cup", CUP, 0.9), ("book", BOOK, 0.8), *[(HELD, CUP, held_score)] * bool(held_score)]
    context = Context()
    for seen in stream([(person(HAND_ON_CUP), found(*things))] * 8):
        context.step(seen)
    features = describe(context.window(seen.people.ids[0]))
    choice = np.zeros(len(features.classes) + 1)
    choice[[0, 1, -1]] = 0.3, 0.3, 0.4
    return choice, features.held


def test_the_finders_evidence_comes_with_the_features():
    fits, score = described(0.6)[1]
    assert [*fits[:2], score] == pytest.approx([0.6, 0, 0.6], abs=1e-3)


def test_a_strong_box_speaks_for_the_thing_under_it_and_a_weak_one_for_nothing():
    strong, weak = (trusting(choice, USING, held)[0] for choice, held in map(described, (0.6, 0.05)))
    assert strong[0] > 0.8
    assert weak[-1] > 0.8
    assert (strong.sum(), weak.sum()) == pytest.approx((1, 1))


@pytest.mark.parametrize(("score", "phase"), [(None, USING), (0.05, APPROACHING)])
def test_nothing_changes_without_the_finder_or_on_the_way_to_a_thing(score, phase):
    choice, held = described(score)
    assert np.hstack(trusting(choice, phase, held)) == pytest.approx([*choice, *phase, 1])
