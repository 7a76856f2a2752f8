"""The shipped gaze model against the paper's two baselines, and against itself with parts left out.

    python benchmarks/gaze.py TRAIN_FOLDER... TEST_FOLDER

The baselines are fitted to the training folders, with settings chosen on every fourth recording of those.
"""

import itertools
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from attention_ros.evaluation.gaze import MEASURES, TITLES
from attention_ros.evaluation.recordings import Recording, find_recordings
from attention_ros.gaze.baselines import KalmanFilter, MultiReg
from attention_ros.gaze.candidates import cast, fan_out
from attention_ros.gaze.depth import DepthMap
from attention_ros.gaze.evidence import gather
from attention_ros.gaze.inference import WEIGHTS, Chain, Inference, Weights
from attention_ros.gaze.model import GazeModel
from attention_ros.gaze.sighting import Space, Surveyor
from attention_ros.io.labels import read_labels
from attention_ros.scene import Array, Gaze
from attention_ros.settings import Settings
from attention_ros.training.gaze import as_arrays, posed
from attention_ros.training.gaze_examples import Example, labelled_frames, runs_of

Baseline = MultiReg | KalmanFilter
RIDGES = (1, 10, 100)
FITTERS: dict[str, list[Callable[..., Baseline]]] = {
    "multivariate regression": [partial(MultiReg.fitted, ridge=ridge) for ridge in RIDGES],
    "Kalman filter": [
        partial(KalmanFilter.fitted, ridge=ridge, trust=trust, memory=memory)
        for ridge, trust, memory in itertools.product(RIDGES, (0.5, 0.75, 1), (0.2, 0.4, 0.6, 1))
    ],
}
SNAP_RAD = 0.35


def fitted(fitter: Callable[..., Baseline], runs: Sequence[Sequence[Example]]) -> Baseline:
    arrays = [as_arrays(run) for run in runs]
    return fitter([run.phi for run in arrays], [run.y for run in arrays])


def directions(baseline: Baseline, poses: Sequence) -> Array:
    return baseline.directions(np.array([pose.phi for pose in poses]), np.array([pose.axes for pose in poses]))


def tuned_baselines(recordings: Sequence[Recording]) -> dict[str, Baseline]:
    groups = [runs_of(posed(each, Settings()), read_labels(each.labels)) for each in recordings]
    taught, held = (
        [run for n, runs in enumerate(groups) if (n % 4 == 1) == out for run in runs] for out in (False, True)
    )
    truth = np.array([example.truth.direction for run in held for example in run])

    def error(fitter: Callable[..., Baseline]) -> float:
        baseline = fitted(fitter, taught)
        found = np.vstack([directions(baseline, [example.evidence.pose for example in run]) for run in held])
        return float(np.linalg.norm(found - truth, axis=1).mean())

    return {name: fitted(min(fitters, key=error), taught + held) for name, fitters in FITTERS.items()}


def along(direction: Array, person_id: str, space: Space) -> Gaze:
    """A baseline's point is its ray's first voxel, or else that of the nearest ray within SNAP_RAD that has one."""
    pose = space.people[person_id].pose
    point_m = cast(direction[None], pose, space.voxels).points_m[0]
    if np.isnan(point_m[0]):
        rays, points_m = fan_out(direction, pose, space.voxels)
        nearness = np.where(np.isfinite(points_m[:, 0]), rays @ direction, -1)
        point_m = points_m[nearness.argmax()] if nearness.max() > np.cos(SNAP_RAD) else None
    return Gaze(pose.eyes_m, direction, point_m)


def answers(person_id: str, spaces: list[Space], baselines: dict[str, Baseline]) -> Iterator[tuple[str, list[Gaze]]]:
    people, model = [space.people[person_id] for space in spaces], GazeModel.load()
    for name, baseline in baselines.items():
        found = directions(baseline, [person.pose for person in people])
        yield name, [along(direction, person_id, space) for direction, space in zip(found, spaces, strict=True)]
    evidence = [(gather(person, space), space.time_s) for person, space in zip(people, spaces, strict=True)]
    for name, inference in {
        "the paper's equations alone": Inference(replace(model, in_view_threshold=0), Weights(1, 1, 0)),
        "salience alone": Inference(model, Weights(0, 0, WEIGHTS.salience)),
        "shipped, causal": Inference(model),
    }.items():
        chain, columns = Chain(inference), [inference.column(*each) for each in evidence]
        yield name, [inference.gaze(chain.step(column)) for column in columns]
    yield "shipped, whole sequence", [inference.gaze(column) for column in inference.whole(columns)]


def main(*folders: str) -> None:
    baselines = tuned_baselines(find_recordings(folders[:-1]))
    pairs: dict[str, list[tuple[Gaze, Gaze | None]]] = defaultdict(list)
    unanswered: list[tuple[Gaze, Gaze | None]] = []
    for recording in find_recordings(folders[-1:]):
        labels, surveyor, seen = read_labels(recording.labels), Surveyor(), defaultdict(list)
        left = {id(label.gaze.origin): label.gaze for label in labels if label.gaze}
        for depth_m, intrinsics, observation, labelled in labelled_frames(posed(recording, Settings()), labels):
            space = surveyor.step(observation, DepthMap(depth_m, intrinsics))
            for person_id in space.people:
                truth = labelled.get(person_id)
                seen[person_id].append((space, truth and left.pop(id(truth.origin))))
        unanswered += [(truth, None) for truth in left.values()]
        for person_id, frames in seen.items():
            for name, gazes in answers(person_id, [space for space, _ in frames], baselines):
                pairs[name] += [(truth, gaze) for (_, truth), gaze in zip(frames, gazes, strict=True) if truth]
    print("| |", " | ".join(TITLES.values()), "|")
    for name, answered in pairs.items():
        values = ([measure(*pair) for pair in answered + unanswered] for measure in MEASURES.values())
        print(f"| {name} |", " | ".join(f"{np.mean([v for v in each if v is not None]):.3f}" for each in values), "|")
    shipped = pairs["shipped, causal"]
    for name in sorted({truth.intention or "" for truth, _ in shipped}):
        some = [(truth, gaze) for truth, gaze in shipped if gaze and (truth.intention or "") == name]
        error = np.mean([np.linalg.norm(truth.direction - gaze.direction) for truth, gaze in some])
        named = np.mean([gaze.intention == name for _, gaze in some])
        print(f"{name}: {len(some)} labels, direction error {error:.3f}, named right {named:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
