"""Section 3: a linear dynamic system of gaze directions, switched by K latent intentions."""

from dataclasses import dataclass

import numpy as np

from attention_ros.gaze.gaussians import LinearGaussian, log_softmax, with_one
from attention_ros.scene import Array


@dataclass(frozen=True, eq=False)
class Switching:
    """The parameters theta of section 5. Directions `y` are aligned, (M, 3)."""

    first: LinearGaussian  # mu and V, (K,): equation 3
    observation: LinearGaussian  # C with an offset, and Sigma, (K,): equation 5
    motion: LinearGaussian  # A and Gamma, (K, K): equation 7
    first_intention: Array  # lambda, (K,): equation 8
    classifier: Array  # omega with an offset, (K, psi + 1), calibrated: equation 9
    next_intention: Array  # Lambda, (K, K): equation 10

    def log_start(self, y: Array) -> Array:
        """p(l_1) p(y_1 | l_1), as (K, M)."""
        return np.log(self.first_intention)[:, None] + self.first.log_density(np.ones((1, 1)), y)

    def log_observed(self, y: Array, phi: Array) -> Array:
        """p(phi | y, l), as (K, M)."""
        return self.observation.log_density(with_one(y), np.atleast_2d(phi))

    def log_identified(self, psi: Array) -> Array:
        """p(l | psi, y, omega), as (K, M)."""
        return log_softmax(self.classifier @ with_one(psi).T, axis=0)

    def log_moves(self, y_before: Array, y: Array, power: float = 1.0) -> Array:
        """p(l_t | l_t-1) p(y_t | y_t-1, l_t, l_t-1), to a power, as (K, M before, K, M)."""
        return self.motion.log_density_of_pairs(y_before, y, np.log(self.next_intention), power).swapaxes(1, 2)
