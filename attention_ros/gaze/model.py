"""The trained parameters, and their file: plain arrays in an .npz, with no pickle."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from attention_ros import models
from attention_ros.errors import UserError
from attention_ros.gaze.evidence import PHI, PSI
from attention_ros.gaze.gaussians import LinearGaussian
from attention_ros.gaze.salience import LAYERS, MEMBERS, Salience
from attention_ros.gaze.switching import Switching
from attention_ros.io.whole_file import whole_file
from attention_ros.scene import Array

SHIPPED = models.FOLDER / "gaze.npz"
_FORMAT = "attention_ros.gaze 1"


@dataclass(frozen=True, eq=False)
class GazeModel:
    """`naming` (K, names) is how often each latent intention went with each of `names` in training.

    A point is given where the probability that the target is in view reaches `in_view_threshold`.
    """

    switching: Switching
    salience: Salience
    names: tuple[str, ...]
    naming: Array
    in_view_threshold: float

    def save(self, path: Path) -> None:
        theta, buffer = self.switching, io.BytesIO()
        arrays: dict[str, Any] = {
            "mu": theta.first.matrix, "V": theta.first.covariance,
            "C": theta.observation.matrix, "Sigma": theta.observation.covariance,
            "A": theta.motion.matrix, "Gamma": theta.motion.covariance,
            "lambda": theta.first_intention, "omega": theta.classifier, "Lambda": theta.next_intention,
            "names": self.names, "naming": self.naming, "in_view_threshold": self.in_view_threshold,
        }  # fmt: skip
        np.savez_compressed(buffer, format=_FORMAT, **arrays, **self.salience._asdict())
        with whole_file(path) as partial:
            partial.write_bytes(buffer.getvalue())

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "GazeModel":
        try:
            with np.lib.npyio.NpzFile(io.BytesIO(path.read_bytes()), allow_pickle=False) as file:
                return cls._checked(dict(file))
        except OSError as error:
            cause = error.strerror or str(error)
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
            cause = "it is damaged or of another kind"
        raise UserError(f"cannot use {path} as gaze weights: {cause}; give a file from `attention-ros train gaze`")

    @classmethod
    def _checked(cls, arrays: dict[str, Array]) -> "GazeModel":
        k, names = len(arrays["lambda"]), tuple(map(str, arrays["names"]))
        shapes = {
            "mu": (k, 3, 1), "V": (k, 3, 3), "C": (k, PHI, 4), "Sigma": (k, PHI, PHI), "A": (k, k, 3, 3),
            "Gamma": (k, k, 3, 3), "lambda": (k,), "omega": (k, PSI + 1), "Lambda": (k, k),
            "naming": (k, len(names)), "in_view_threshold": (),
            **{name: (MEMBERS, inputs + 1, outputs) for name, (inputs, outputs) in LAYERS.items()},
        }  # fmt: skip
        sound = all(arrays[name].shape == shape and np.isfinite(arrays[name]).all() for name, shape in shapes.items())
        if str(arrays["format"]) != _FORMAT or not (sound and k and names):
            raise ValueError
        for covariance in ("V", "Sigma", "Gamma"):
            np.linalg.cholesky(arrays[covariance])
        first, observation, motion = (
            LinearGaussian(arrays[matrix], arrays[covariance])
            for matrix, covariance in (("mu", "V"), ("C", "Sigma"), ("A", "Gamma"))
        )
        theta = Switching(first, observation, motion, arrays["lambda"], arrays["omega"], arrays["Lambda"])
        salience = Salience(**{name: arrays[name] for name in LAYERS})
        return cls(theta, salience, names, arrays["naming"], float(arrays["in_view_threshold"]))
