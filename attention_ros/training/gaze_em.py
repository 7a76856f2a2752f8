"""Section 5 of Wei et al.: latent intentions by k-means and hard EM."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from attention_ros.gaze.decoding import best_path
from attention_ros.gaze.gaussians import LinearGaussian, with_one
from attention_ros.gaze.switching import Switching
from attention_ros.scene import Array

_PRIOR_FRAMES = 1.0
_PRIOR_JITTER = 1e-3
_MOST_SVM_FRAMES = 6000


class Run(NamedTuple):
    """T consecutive frames of one person: `phi` (T, 24), `psi` (T, P) and true aligned directions `y` (T, 3)."""

    phi: Array
    psi: Array
    y: Array


class Round(NamedTuple):
    """`intentions` (frames,) are the best for `model`, run after run, and `objective` is what the two score."""

    model: Switching
    intentions: Array
    objective: float


def rounds(runs: Sequence[Run], count: int, seed: int, most: int = 15) -> Iterator[Round]:
    """Yields each round until no intention changes. No round has a lower objective than the one before.

    The objective is that of equation 14 plus a weak prior, which keeps a rare intention or switch from collapsing.
    """
    frames = _Frames(runs, count)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        intentions = KMeans(count, n_init=4, random_state=seed).fit_predict(frames.psi)
    model = None
    for _ in range(most):
        model = frames.maximise(intentions, model, seed)
        before, (intentions, score) = intentions, frames.decode(model)
        yield Round(model, intentions, score + frames.log_prior(model))
        if (intentions == before).all():
            return


@dataclass(frozen=True, eq=False)
class _Regression:
    """Samples (N, in + out) to be shared among states. The prior gives each state one frame of the mean of all."""

    samples: Array
    inputs: int
    prior: Array

    @classmethod
    def of(cls, inputs: Array, outputs: Array, everyone: Array | None = None) -> "_Regression":
        samples = np.hstack([inputs, outputs])
        pooled = samples if everyone is None else everyone
        mean = pooled.T @ pooled / len(pooled) + _PRIOR_JITTER * np.eye(samples.shape[1])
        return cls(samples, inputs.shape[1], _PRIOR_FRAMES * mean)

    def fit(self, states: Array, shape: tuple[int, ...]) -> LinearGaussian:
        groups = [self.samples[states == state] for state in range(np.prod(shape))]
        scatter = np.array([group.T @ group + self.prior for group in groups]).reshape(*shape, *self.prior.shape)
        counts = np.array([len(group) + _PRIOR_FRAMES for group in groups]).reshape(shape)
        return LinearGaussian.fitted(scatter, counts, self.inputs)

    def log_prior(self, fitted: LinearGaussian) -> float:
        return fitted.log_likelihood(self.prior, np.array(_PRIOR_FRAMES))


class _Frames:
    def __init__(self, runs: Sequence[Run], count: int) -> None:
        self._runs, self._count = runs, count
        phi, self.psi, y = (np.vstack(column) for column in zip(*runs, strict=True))
        self._starts = np.cumsum([0, *(len(run.y) for run in runs[:-1])])
        self._later = np.setdiff1d(np.arange(len(y)), self._starts)
        self._first = _Regression.of(np.ones((len(runs), 1)), y[self._starts], np.insert(y, 0, 1, axis=1))
        self._observation = _Regression.of(with_one(y), phi)
        self._motion = _Regression.of(y[self._later - 1], y[self._later])

    def maximise(self, intentions: Array, old: Switching | None, seed: int) -> Switching:
        """Equation 14. An SVM does not maximise a likelihood, so the new one is taken only if it raises it."""
        count, first = self._count, intentions[self._starts]
        switches = intentions[self._later - 1] * count + intentions[self._later]
        model = Switching(
            self._first.fit(first, (count,)),
            self._observation.fit(intentions, (count,)),
            self._motion.fit(switches, (count, count)),
            _shares(np.bincount(first, minlength=count)),
            _classifier(self.psi, intentions, count, seed),
            _shares(np.bincount(switches, minlength=count**2).reshape(count, count)),
        )
        if old is None:
            return model
        chosen = intentions, np.arange(len(intentions))
        best = max(old, model, key=lambda each: each.log_identified(self.psi)[chosen].sum())
        return replace(model, classifier=best.classifier)

    def decode(self, model: Switching) -> tuple[Array, float]:
        """Equation 13: the joint-state programme, with the true direction as each frame's only candidate."""
        paths, scores = zip(*(_decode(model, run) for run in self._runs), strict=True)
        return np.vstack(paths)[:, 0], sum(scores)

    def log_prior(self, model: Switching) -> float:
        parts = (self._first, model.first), (self._observation, model.observation), (self._motion, model.motion)
        shares = np.log(model.first_intention).sum() + np.log(model.next_intention).sum()
        return float(sum(regression.log_prior(fitted) for regression, fitted in parts) + shares)


def _decode(model: Switching, run: Run) -> tuple[Array, float]:
    scores = (model.log_observed(run.y, run.phi) + model.log_identified(run.psi)).T[..., None]
    scores[0] += model.log_start(run.y[:1])
    moves = model.motion.log_density(run.y[:-1], run.y[1:]) + np.log(model.next_intention)[..., None]
    return best_path(scores, lambda frame: moves[:, None, :, frame - 1, None])


def _shares(counts: Array) -> Array:
    return (counts + 1) / (counts + 1).sum(axis=-1, keepdims=True)


def _classifier(psi: Array, intentions: Array, count: int, seed: int) -> Array:
    """Equation 9: a linear SVM, with its scores made probabilities by a logistic fit, folded into one linear map."""
    step = len(psi) // _MOST_SVM_FRAMES + 1
    psi, intentions = psi[::step], intentions[::step]
    present, weights = np.unique(intentions), np.zeros((count, psi.shape[1] + 1))
    weights[np.setdiff1d(np.arange(count), present), -1] = -30
    if len(present) > 1:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            svm = LinearSVC(C=0.1, dual=False, tol=1e-2, random_state=seed).fit(psi, intentions)
            platt = LogisticRegression().fit(svm.decision_function(psi).reshape(len(psi), -1), intentions)
        folded = platt.coef_ @ np.column_stack([svm.coef_, svm.intercept_])
        folded[:, -1] += platt.intercept_
        weights[present[-len(folded) :]] = folded  # with two classes there is one row, for the second
    return weights
