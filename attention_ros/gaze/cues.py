"""What the salience network sees of a person and of each candidate. Everything is aligned, and about 1 in size."""

import numpy as np

from attention_ros import geometry
from attention_ros.gaze.candidates import Candidates
from attention_ros.gaze.depth import DepthMap, unit
from attention_ros.gaze.features import Pose
from attention_ros.gaze.trend import Trend, places_of
from attention_ros.scene import Array

PERSON_CUES, CANDIDATE_CUES = 65, 48
_STOPS_M = np.array([0.4, 1.0, 2.0])[:, None, None]


def of_person(pose: Pose, trend: Trend, keypoints: Array) -> Array:
    places_m = places_of(pose)
    moved_m = places_m - trend.places_m
    moved_m[:, 1:] -= moved_m[:, :1]
    vectors = [
        2 * (places_m[1:] - pose.eyes_m),
        3 * moved_m.reshape(-1, 3),
        3 * (pose.face - trend.faces[:, 0]),
        unit(pose.eyes_m),
    ]
    confidences = keypoints[np.r_[geometry.FACE, geometry.WRISTS], 2]
    aligned = np.clip(np.vstack(vectors) @ pose.axes.T, -2, 2)
    return np.concatenate([pose.phi, aligned.ravel(), confidences, [2 * (pose.heights_m(pose.eyes_m) - 1.4)]])


def of_candidates(candidates: Candidates, cubes: Array, pose: Pose, trend: Trend, depth: DepthMap) -> Array:
    """(M, cues). `cubes` are the voxel features."""
    directions, palms_m = candidates.directions, pose.skeleton.palms_m
    met = np.isfinite(candidates.points_m[:, 0])
    points_m = np.where(met[:, None], candidates.points_m, pose.eyes_m + 3 * directions)
    ranges = np.log(np.linalg.norm(points_m - pose.eyes_m, axis=1))
    neighbours = np.exp((directions @ directions.T - 1) / 0.03)
    around = neighbours @ np.column_stack([ranges, met]) / neighbours.sum(axis=1, keepdims=True)
    to_palms_m = np.linalg.norm(points_m[:, None] - palms_m, axis=-1)
    guides = np.vstack([pose.face, unit(palms_m - pose.eyes_m)])
    stops_m = pose.eyes_m + _STOPS_M * directions
    half = np.array(depth.size) / 2
    outside = np.abs(depth.pixels(stops_m) / half - 1).max(axis=-1)
    behind_m = np.nan_to_num(stops_m[..., 2] - depth.at(depth.pixels(stops_m)))
    return np.column_stack(
        [
            2 * directions @ pose.axes.T,
            2 * np.sqrt(np.abs(2 - 2 * directions @ guides.T)),
            np.clip(directions @ trend.velocity_m_s, -1.5, 1.5),
            met,
            ranges,
            met * pose.heights_m(points_m),
            2 * (around[:, 0] - ranges),
            around[:, 1],
            np.exp(-to_palms_m / 0.15),
            np.exp(-to_palms_m.min(axis=1) / 0.5),
            np.clip(3 * (outside.T - 1), -1, 1),
            np.clip(2 * behind_m.T, -1, 1),
            0.5 * (cubes[:, cubes.shape[1] // 2 :] > 0),
        ]
    )
