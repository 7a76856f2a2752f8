"""Section 6.2: the two methods that the paper compares with. They see the same attention features as the model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from attention_ros.gaze.depth import unit
from attention_ros.gaze.gaussians import LinearGaussian, with_one
from attention_ros.scene import Array


def _regress(inputs: Array, outputs: Array, ridge: float) -> LinearGaussian:
    samples = np.hstack([with_one(inputs), outputs])
    scatter = samples.T @ samples + ridge * np.eye(samples.shape[1])
    return LinearGaussian.fitted(scatter, np.array(len(samples)), inputs.shape[1] + 1)


@dataclass(frozen=True, eq=False)
class MultiReg:
    """Each frame's direction as a linear function of its features."""

    regression: LinearGaussian

    @classmethod
    def fitted(cls, phi: Sequence[Array], y: Sequence[Array], ridge: float) -> "MultiReg":
        """From sequences of features (T, 24) and aligned directions (T, 3)."""
        return cls(_regress(np.vstack(phi), np.vstack(y), ridge))

    def directions(self, phi: Array, axes: Array) -> Array:
        """(T, 3) in the optical frame, for one sequence with each frame's `Pose.axes` (T, 3, 3)."""
        return unit(np.einsum("ti,tij->tj", with_one(phi) @ self.regression.matrix.T, axes))


@dataclass(frozen=True, eq=False)
class KalmanFilter:
    """The linear dynamic system with no intentions.

    The features' errors last many frames, so it has two settings, like the model's `Weights`: `trust` is a power on
    the observation, and a `memory` below 1 makes the state fade faster than the fitted dynamics say.
    """

    first: LinearGaussian
    observation: LinearGaussian
    motion: LinearGaussian
    trust: float
    memory: float

    @classmethod
    def fitted(
        cls, phi: Sequence[Array], y: Sequence[Array], ridge: float, trust: float, memory: float
    ) -> "KalmanFilter":
        every = np.vstack(y)
        motion = _regress(np.vstack([each[:-1] for each in y]), np.vstack([each[1:] for each in y]), ridge)
        return cls(_regress(every[:, :0], every, ridge), _regress(every, np.vstack(phi), ridge), motion, trust, memory)

    def directions(self, phi: Array, axes: Array) -> Array:
        """Like `MultiReg.directions`, in the information form of the filter."""
        c, offset = self.observation.matrix[:, :3], self.observation.matrix[:, 3]
        gain = self.trust * np.linalg.solve(self.observation.covariance, c).T
        usual, spread, a = self.first.matrix[:, 0], self.first.covariance, self.memory * self.motion.matrix[:, :3]
        mean, covariance, found = usual, spread, []
        for frame, features in enumerate(phi):
            if frame:
                mean, covariance = usual + a @ (mean - usual), spread + a @ (covariance - spread) @ a.T
            covariance = np.linalg.inv(np.linalg.inv(covariance) + gain @ c)
            mean = mean + covariance @ gain @ (features - offset - c @ mean)
            found.append(mean @ axes[frame])
        return unit(np.array(found))
