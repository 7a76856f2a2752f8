"""The dynamic programme, against trying every path."""

import itertools

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from attention_ros.gaze.decoding import best_path
from attention_ros.gaze.depth import unit
from attention_ros.gaze.gaussians import LinearGaussian
from attention_ros.gaze.inference import Chain, Column, Inference, Weights
from attention_ros.gaze.model import GazeModel
from attention_ros.gaze.switching import Switching

CASES = [(1, 2, 3), (2, 1, 4), (3, 3, 1), (4, 2, 2), (3, 2, 3)]


def random_gaussians(rng, states, outputs, inputs):
    root = rng.normal(size=(*states, outputs, outputs))
    return LinearGaussian(rng.normal(size=(*states, outputs, inputs)), root @ root.swapaxes(-1, -2) + np.eye(outputs))


def log_normal(gaussians, state, inputs, outputs):
    return multivariate_normal.logpdf(outputs, gaussians.matrix[state] @ inputs, gaussians.covariance[state])


class Case:
    def __init__(self, frames, intentions, candidates):
        rng, k = np.random.default_rng([frames, intentions, candidates]), intentions
        self.theta = theta = Switching(
            random_gaussians(rng, (k,), 3, 1),
            random_gaussians(rng, (k,), 5, 4),
            random_gaussians(rng, (k, k), 3, 3),
            rng.dirichlet(np.ones(k)),
            rng.normal(size=(k, 3)),
            rng.dirichlet(np.ones(k), k),
        )
        self.y = unit(rng.normal(size=(frames, candidates, 3)))
        self.phi, self.psi = rng.normal(size=(frames, 5)), rng.normal(size=(frames, candidates, 2))
        self.states = list(itertools.product(range(k), range(candidates)))
        self.scores = [
            theta.log_observed(y, phi) + theta.log_identified(psi)
            for y, phi, psi in zip(self.y, self.phi, self.psi, strict=True)
        ]
        self.columns = [Column(0.1 * t, None, None, self.y[t], self.scores[t], None) for t in range(frames)]
        self.inference = Inference(GazeModel(theta, None, (), None, 0), Weights(1, 1, 0))

    def equation_1(self, path):
        theta, total = self.theta, 0
        for t, (intention, candidate) in enumerate(path):
            y, odds = self.y[t, candidate], np.exp(theta.classifier @ [*self.psi[t, candidate], 1])
            total += np.log(odds[intention] / odds.sum()) + log_normal(
                theta.observation, intention, [*y, 1], self.phi[t]
            )
            if t:
                switch, y_before = (path[t - 1][0], intention), self.y[t - 1, path[t - 1][1]]
                total += np.log(theta.next_intention[switch]) + log_normal(theta.motion, switch, y_before, y)
            else:
                total += np.log(theta.first_intention[intention]) + log_normal(theta.first, intention, [1], y)
        return total

    def every_path(self, frames):
        return {path: self.equation_1(path) for path in itertools.product(self.states, repeat=frames)}

    def best_through(self, paths, frame):
        best = np.array([max(score for path, score in paths.items() if path[frame] == state) for state in self.states])
        return best - best.max()


@pytest.mark.parametrize("shape", CASES)
def test_the_best_path_and_its_score_are_those_of_brute_force(shape):
    case = Case(*shape)
    paths = case.every_path(shape[0])
    scores = [case.scores[0] + case.theta.log_start(case.y[0]), *case.scores[1:]]
    path, score = best_path(scores, lambda t: case.theta.log_moves(case.y[t - 1], case.y[t]))
    assert tuple(map(tuple, path)) == max(paths, key=paths.get)
    assert score == pytest.approx(max(paths.values()), abs=1e-4)


@pytest.mark.parametrize("shape", CASES)
def test_the_causal_pass_scores_each_state_as_brute_force_does_on_the_frames_so_far(shape):
    case = Case(*shape)
    chain = Chain(case.inference)
    for frame, column in enumerate(case.columns):
        wanted = case.best_through(case.every_path(frame + 1), frame)
        np.testing.assert_allclose(chain.step(column).scores.ravel(), wanted, atol=1e-4)


@pytest.mark.parametrize("shape", CASES)
def test_the_whole_sequence_pass_scores_each_state_as_brute_force_does_on_all_frames(shape):
    case = Case(*shape)
    paths = case.every_path(shape[0])
    for frame, column in enumerate(case.inference.whole(case.columns)):
        np.testing.assert_allclose(
            (column.scores - column.scores.max()).ravel(), case.best_through(paths, frame), atol=1e-4
        )


def test_after_a_gap_the_past_no_longer_counts():
    case = Case(2, 2, 3)
    chain, late = Chain(case.inference), case.columns[1]._replace(time_s=5.0)
    chain.step(case.columns[0])
    np.testing.assert_allclose(chain.step(late).scores, Chain(case.inference).step(late).scores)


def test_frames_between_the_models_steps_leave_the_later_answers_as_they_are():
    case = Case(3, 2, 3)
    slow, fast = Chain(case.inference), Chain(case.inference)
    for column in case.columns:
        np.testing.assert_allclose(fast.step(column).scores, slow.step(column).scores)
        fast.step(case.columns[0]._replace(time_s=column.time_s + 0.05))
