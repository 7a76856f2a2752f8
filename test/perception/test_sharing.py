import numpy as np
import pytest

from attention_ros.perception.sharing import token_numbers

SHOWN = np.ones((4, 4), dtype=bool)
NO_PALMS = np.zeros((4, 4), dtype=np.float32)


def noise(left_contrast=1.0):
    picture = np.random.default_rng(0).normal(size=(56, 56, 3)).astype(np.float32)
    picture[:, :28] *= left_contrast
    return picture


@pytest.mark.parametrize("light", [1, 0.05])
def test_plain_blocks_share_a_token_and_detail_keeps_its_own_however_dim(light):
    numbers = token_numbers(light * noise(0.01) - 1, SHOWN, NO_PALMS).reshape(4, 4)
    assert numbers.tolist() == [[0, 0, 1, 2], [0, 0, 3, 4], [5, 5, 6, 7], [5, 5, 8, 9]]


def test_faint_detail_is_kept_only_at_a_palm():
    near = NO_PALMS.copy()
    near[:2, :2] = 1
    numbers = token_numbers(noise(0.04), SHOWN, near).reshape(4, 4)
    assert (len(np.unique(numbers[:2, :2])), len(np.unique(numbers[2:, :2]))) == (4, 1)


@pytest.mark.parametrize(("rows_outside", "tokens"), [(0, 16), (1, 13), (4, 1)])
def test_all_that_lies_outside_the_picture_is_one_token(rows_outside, tokens):
    shown = SHOWN.copy()
    shown[:rows_outside] = False
    assert np.unique(token_numbers(noise(), shown, NO_PALMS)).tolist() == list(range(tokens))
