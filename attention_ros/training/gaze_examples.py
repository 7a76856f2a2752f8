"""Labelled gaze in recordings with depth, as runs of consecutive frames at the model's rate."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from attention_ros import geometry
from attention_ros.gaze.depth import DepthMap, unit
from attention_ros.gaze.evidence import Evidence, gather
from attention_ros.gaze.inference import STEP_S
from attention_ros.gaze.sighting import FORGET_S, Space, Surveyor
from attention_ros.scene import KEYPOINTS, Array, Frame, Gaze, Intrinsics, Label, Observation, View

_OTHER_SIDE = [
    KEYPOINTS.index(name.replace("left", "?").replace("right", "left").replace("?", "right")) for name in KEYPOINTS
]
_FLIP = np.array([-1, 1, 1])


class Example(NamedTuple):
    """`cube` holds the voxel features of the true point."""

    time_s: float
    evidence: Evidence
    truth: Gaze
    cube: Array

    @property
    def y(self) -> Array:
        return self.evidence.pose.axes @ self.truth.direction


class Collector:
    """Takes one recording's frames in order."""

    def __init__(self) -> None:
        self.runs: list[list[Example]] = []
        self._surveyor = Surveyor()
        self._open: dict[str, list[Example]] = {}

    def step(self, depth: DepthMap, observation: Observation, labelled: dict[str, Gaze]) -> None:
        space = self._surveyor.step(observation, depth)
        if space.restarted:
            self._open = {}
        for person_id, truth in labelled.items():
            run = self._open.get(person_id)
            since_s = space.time_s - run[-1].time_s if run else np.inf
            if person_id in space.people and since_s >= STEP_S:
                if since_s > FORGET_S:
                    self._open[person_id] = []
                    self.runs.append(self._open[person_id])
                self._open[person_id].append(_example(space, person_id, truth))


def runs_of(steps: Iterable[tuple[Frame, Observation]], labels: Sequence[Label]) -> list[list[Example]]:
    """Of one recording and of its mirror image, since most people are right-handed."""
    plain, mirrored = Collector(), Collector()
    for depth_m, intrinsics, observation, labelled in labelled_frames(steps, labels):
        plain.step(DepthMap(depth_m, intrinsics), observation, labelled)
        last_px = observation.size[0] - 1
        mirrored.step(
            DepthMap(depth_m[:, ::-1], replace(intrinsics, cx=last_px - intrinsics.cx)),
            _mirrored(observation, last_px),
            {
                key: replace(
                    gaze, direction=gaze.direction * _FLIP, point=None if gaze.point is None else gaze.point * _FLIP
                )
                for key, gaze in labelled.items()
            },
        )
    return plain.runs + mirrored.runs


def labelled_frames(
    steps: Iterable[tuple[Frame, Observation]], labels: Sequence[Label]
) -> Iterator[tuple[Array, Intrinsics, Observation, dict[str, Gaze]]]:
    """Each frame that has depth, with the true gaze of its people by id."""
    by_frame: dict[int, list[Label]] = {}
    for label in labels:
        by_frame.setdefault(label.frame, []).append(label)
    for frame, observation in steps:
        people, labelled = observation.people, {}
        for label in by_frame.get(frame.index, ()):
            row = geometry.best_overlap(people.xyxy, label.person_xyxy)
            if label.gaze is not None and label.gaze.direction.any() and row is not None:
                labelled[people.ids[row]] = replace(label.gaze, direction=unit(label.gaze.direction))
        if frame.depth_m is not None and frame.intrinsics is not None:
            yield frame.depth_m, frame.intrinsics, observation, labelled


def _example(space: Space, person_id: str, truth: Gaze) -> Example:
    evidence = gather(space.people[person_id], space)
    point_m = np.full(3, np.nan) if truth.point is None else truth.point
    small = evidence._replace(cubes=evidence.cubes.astype("f2"), candidate_cues=evidence.candidate_cues.astype("f2"))
    return Example(space.time_s, small, truth, space.voxels.features(point_m[None], evidence.pose)[0])


def _mirrored(observation: Observation, last_px: int) -> Observation:
    people, view = observation.people, observation.view
    xyxy, keypoints = people.xyxy[:, [2, 1, 0, 3]], people.keypoints[:, _OTHER_SIDE]
    xyxy[:, ::2], keypoints[..., 0] = last_px - xyxy[:, ::2], last_px - keypoints[..., 0]
    return replace(
        observation,
        people=replace(people, xyxy=xyxy, keypoints=keypoints),
        view=View(last_px * (1 - view.scale) - view.x, view.y, view.scale),
    )
