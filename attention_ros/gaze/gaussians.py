"""Linear maps with Gaussian noise: the form of equations 3, 5 and 7."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from attention_ros.scene import Array


@dataclass(frozen=True, eq=False)
class LinearGaussian:
    """N(out | `matrix` @ in, `covariance`), for each of any leading axes S: (*S, O, I) and (*S, O, O)."""

    matrix: Array
    covariance: Array

    @classmethod
    def fitted(cls, scatter: Array, count: Array, inputs: int) -> "LinearGaussian":
        """The most likely one for `count` (*S,) samples z = (in, out) whose z z^T add up to `scatter`."""
        shared = scatter[..., :inputs, inputs:]
        matrix = np.linalg.solve(scatter[..., :inputs, :inputs], shared).swapaxes(-1, -2)
        return cls(matrix, (scatter[..., inputs:, inputs:] - matrix @ shared) / count[..., None, None])

    @cached_property
    def _whitening(self) -> Array:
        return np.linalg.inv(np.linalg.cholesky(self.covariance)).swapaxes(-1, -2)

    @cached_property
    def _whitened_matrix(self) -> Array:
        return self.matrix.swapaxes(-1, -2) @ self._whitening

    @cached_property
    def _log_peak(self) -> Array:
        return -0.5 * np.linalg.slogdet(2 * np.pi * self.covariance)[1]

    def log_density(self, inputs: Array, outputs: Array) -> Array:
        """(*S, N) for rows (N, I) and (N, O); either may be a single row."""
        errors = outputs @ self._whitening - inputs @ self._whitened_matrix
        return self._log_peak[..., None] - 0.5 * (errors**2).sum(axis=-1)

    def log_density_of_pairs(self, inputs: Array, outputs: Array, plus: Array, times: float) -> Array:
        """(*S, N, M) for every pair of (N, I) and (M, O), `plus` (*S,) and then `times`. In single precision."""
        means, values = inputs @ self._whitened_matrix, outputs @ self._whitening
        left, right = ((-0.5 * (side**2).sum(axis=-1, keepdims=True)) for side in (means, values))
        left = np.concatenate([means, left + (self._log_peak + plus)[..., None, None], np.ones_like(left)], axis=-1)
        right = np.concatenate([values, np.ones_like(right), right], axis=-1)
        return (times * left).astype(np.float32) @ right.swapaxes(-1, -2).astype(np.float32, order="C")

    def log_likelihood(self, scatter: Array, count: Array) -> float:
        """Of the samples that `fitted` takes, over all of S."""
        to_errors = np.concatenate([-self._whitened_matrix, self._whitening], axis=-2)
        return float((count * self._log_peak).sum() - 0.5 * (scatter @ to_errors * to_errors).sum())


def with_one(rows: Array) -> Array:
    """Appends a constant 1 to each row, which gives a linear map an offset."""
    return np.concatenate([rows, np.ones((*rows.shape[:-1], 1))], axis=-1)


def log_softmax(scores: Array, axis: int | None = None) -> Array:
    scores = scores - scores.max(axis=axis, keepdims=True)
    return scores - np.log(np.exp(scores).sum(axis=axis, keepdims=True))
