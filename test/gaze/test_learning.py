"""Hard EM and the baselines, on data drawn from a known model."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from attention_ros.gaze.baselines import KalmanFilter, MultiReg
from attention_ros.gaze.depth import unit
from attention_ros.training.gaze_em import Run, rounds

K, FEATURES = 3, 6
_rng = np.random.default_rng(0)
MU, C = _rng.normal(size=(K, 3)), _rng.normal(size=(K, FEATURES, 4))
A = 0.7 * np.eye(3) + 0.12 * _rng.normal(size=(K, K, 3, 3))
FIRST, NEXT = np.array([0.5, 0.3, 0.2]), np.array([[0.8, 0.1, 0.1], [0.15, 0.7, 0.15], [0.1, 0.2, 0.7]])
FIRST_SD, FEATURE_SD, MOTION_SD = 0.3, np.array([0.3, 0.5, 0.4]), 0.4 + 0.2 * np.eye(K)


def drawn(seed, runs, frames):
    """The intention features overlap, so that k-means alone gets about a fifth of the frames wrong."""
    rng, found, truth = np.random.default_rng(seed), [], []
    for _ in range(runs):
        states = [rng.choice(K, p=FIRST)]
        y = [rng.normal(MU[states[0]], FIRST_SD)]
        for _ in range(frames - 1):
            states.append(rng.choice(K, p=NEXT[states[-1]]))
            y.append(rng.normal(A[states[-2], states[-1]] @ y[-1], MOTION_SD[states[-2], states[-1]]))
        phi = rng.normal(np.einsum("tij,tj->ti", C[states], np.insert(y, 3, 1, axis=1)), FEATURE_SD[states, None])
        found.append(Run(phi, rng.normal(1.7 * np.eye(K)[states]), np.array(y)))
        truth += states
    return found, np.array(truth)


@pytest.mark.parametrize(("seed", "intentions"), [(0, 3), (1, 2), (2, 5), (3, 1)])
def test_no_round_lowers_the_objective_whatever_the_number_of_intentions(seed, intentions):
    objectives = [each.objective for each in rounds(drawn(seed, 10, 30)[0], intentions, seed)]
    assert (np.diff(objectives) >= -1e-6).all()
    assert intentions == 1 or objectives[-1] > objectives[0]


def test_em_recovers_the_intentions_and_every_parameter():
    runs, truth = drawn(7, 300, 30)
    every = list(rounds(runs, K, seed=0))
    model, found, _ = every[-1]
    order = linear_sum_assignment(-np.bincount(truth * K + found).reshape(K, K))[1]
    pairs = np.ix_(order, order)

    def deviations(gaussians):
        return np.sqrt(np.diagonal(gaussians.covariance, axis1=-2, axis2=-1)).mean(axis=-1)

    assert (np.diff([each.objective for each in every]) >= -1e-6).all()
    assert (order[truth] == found).mean() > 0.99
    np.testing.assert_allclose(model.first_intention[order], FIRST, atol=0.06)
    np.testing.assert_allclose(model.next_intention[pairs], NEXT, atol=0.03)
    np.testing.assert_allclose(model.first.matrix[order, :, 0], MU, atol=0.2)
    np.testing.assert_allclose(deviations(model.first), FIRST_SD, atol=0.15)
    np.testing.assert_allclose(model.observation.matrix[order], C, atol=0.05)
    np.testing.assert_allclose(deviations(model.observation)[order], FEATURE_SD, atol=0.03)
    np.testing.assert_allclose(model.motion.matrix[pairs], A, atol=0.1)
    np.testing.assert_allclose(deviations(model.motion)[pairs], MOTION_SD, atol=0.04)
    psi = np.vstack([run.psi for run in runs])
    bayes = np.exp(1.7 * psi) * np.bincount(truth)
    assert np.abs(np.exp(model.log_identified(psi))[order].T - bayes / bayes.sum(axis=1, keepdims=True)).mean() < 0.02


def test_where_noise_is_new_each_frame_the_kalman_filter_beats_regression_and_both_beat_a_guess():
    rng, y = np.random.default_rng(0), np.zeros((3000, 3))
    for frame in range(1, len(y)):
        y[frame] = rng.normal(0.97 * y[frame - 1], 0.07)
    y = unit(y + np.array([1, 0, 0]))
    phi, axes = rng.normal(y @ C[0, :, :3].T, 0.4), np.tile(np.eye(3)[[1, 2, 0]], (1000, 1, 1))
    taught = [phi[:2000]], [y[:2000]]
    kalman, regression = (
        np.linalg.norm(each.directions(phi[2000:], axes) - y[2000:] @ axes[0], axis=1).mean()
        for each in (KalmanFilter.fitted(*taught, ridge=0.01, trust=1, memory=1), MultiReg.fitted(*taught, ridge=0.01))
    )
    assert kalman < 0.8 * regression < 0.7 * np.linalg.norm(y - unit(y.mean(axis=0)), axis=1).mean()
