"""`attention-ros train gaze`."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from attention_ros.cli.progress import progress
from attention_ros.errors import UserError
from attention_ros.evaluation.recordings import Recording
from attention_ros.gaze.evidence import intention_features
from attention_ros.gaze.inference import Chain, Inference, chance_in_view
from attention_ros.gaze.model import GazeModel
from attention_ros.io.labels import read_labels
from attention_ros.io.sources import open_source
from attention_ros.io.whole_file import whole_file
from attention_ros.perception.pose import PoseStage
from attention_ros.scene import Array, Frame, Observation
from attention_ros.settings import Settings
from attention_ros.training import gaze_em, gaze_salience
from attention_ros.training.gaze_examples import Example, runs_of

INTENTIONS = 4
_LEAST_FRAMES = 50
_POINTS_GIVEN = 0.94

_log = logging.getLogger(__name__)


def train(recordings: list[Recording], settings: Settings, out: Path, seed: int) -> None:
    with whole_file(out) as partial:
        runs: list[list[Example]] = []
        with progress("recordings", len(recordings)) as advance:
            for recording in recordings:
                runs += _runs(recording, settings)
                advance()
        if (count := sum(map(len, runs)) // 2) < _LEAST_FRAMES:
            raise UserError(
                f"gaze needs {_LEAST_FRAMES} frames with depth, a person and a gaze label, and these have {count}; "
                "give RGB-D bags with gaze labels, as `attention-ros sim --render` writes them"
            )
        fit(runs, seed).save(partial)
    print(f"Wrote {out}, from {count:,} frames. Score it with `attention-ros eval --gaze-weights` on other recordings.")


def posed(recording: Recording, settings: Settings) -> Iterator[tuple[Frame, Observation]]:
    if recording.pictures:
        pose = PoseStage(settings)
        yield from ((frame, pose.step(frame)) for frame in open_source(recording.pictures))


def _runs(recording: Recording, settings: Settings) -> list[list[Example]]:
    labels = read_labels(recording.labels)
    runs = runs_of(posed(recording, settings), labels) if any(label.gaze for label in labels) else []
    if not runs:
        _log.warning("%s is left out: no frame has depth, a person and a gaze label", recording.name)
    return runs


@threadpool_limits.wrap(limits=1)  # the arrays are small, and threads would only wait for each other
def fit(runs: Sequence[Sequence[Example]], seed: int) -> GazeModel:
    examples = [example for run in runs for example in run]
    *_, last = gaze_em.rounds([as_arrays(run) for run in runs], INTENTIONS, seed)
    salience = gaze_salience.fit(examples, last.model, seed)
    model = GazeModel(last.model, salience, *_naming(examples, last.intentions), in_view_threshold=0)
    return replace(model, in_view_threshold=_in_view_threshold(runs, model))


def as_arrays(run: Sequence[Example]) -> gaze_em.Run:
    phi = np.array([example.evidence.pose.phi for example in run])
    psi = intention_features(phi, np.array([example.cube for example in run]))
    return gaze_em.Run(phi, psi, np.array([example.y for example in run]))


def _naming(examples: Sequence[Example], intentions: Array) -> tuple[tuple[str, ...], Array]:
    """Labelled intentions play no part in learning. They only lend their names to the latent ones afterwards."""
    names = sorted({example.truth.intention for example in examples if example.truth.intention})
    if not names:
        return tuple(f"latent-{number}" for number in range(INTENTIONS)), np.eye(INTENTIONS)
    counts = np.ones((INTENTIONS, len(names)))
    for example, intention in zip(examples, intentions, strict=True):
        if example.truth.intention:
            counts[intention, names.index(example.truth.intention)] += 1
    return tuple(names), counts / counts.sum(axis=1, keepdims=True)


def _in_view_threshold(runs: Sequence[Sequence[Example]], model: GazeModel) -> float:
    """As strict as still gives a point for _POINTS_GIVEN of the targets that are in view."""
    inference, chances = Inference(model), []
    for run in runs:
        chain = Chain(inference)
        for example in run:
            column = chain.step(inference.column(example.evidence, example.time_s))
            if example.truth.point is not None:
                chances.append(chance_in_view(column))
    return float(np.quantile(chances, 1 - _POINTS_GIVEN)) if chances else 1.0
