"""A 3D skeleton from one person's keypoints and the depth behind them."""

from dataclasses import dataclass

import numpy as np

from attention_ros import geometry
from attention_ros.gaze.depth import DepthMap
from attention_ros.scene import KEYPOINTS, Array

JOINTS = ("head", "neck", "pelvis", *KEYPOINTS[5:])
HEAD, NECK, PELVIS = range(3)
SHOULDERS, ELBOWS, WRISTS, HIPS, KNEES, ANKLES = (slice(first, first + 2) for first in range(3, 15, 2))
TRUNK = np.r_[SHOULDERS, HIPS]

# For each joint: its parent, an adult's bone between them, how far that varies, and its depth under the skin.
PARENTS = np.array([0, 0, 1, 1, 1, 3, 4, 5, 6, 2, 2, 9, 10, 11, 12])
_BONES_M = np.array([0, 0.2, 0.48, *np.repeat([0.17, 0.28, 0.24, 0.11, 0.41, 0.4], 2)])
_SLACK_M = np.array([1, 0.04, 0.06, *np.repeat([0.025, 0.04, 0.04, 0.025, 0.06, 0.06], 2)])
_FLESH_M = np.array([0.08, 0.09, 0.11, *np.repeat([0.05, 0.035, 0.025, 0.09, 0.05, 0.04], 2)])
_SIDES = np.array([0, 0, 0, *[1, -1] * 6])
_HIDDEN_IN_PROFILE = np.array([0, 0, 0, *np.repeat([1, 0.8, 0, 1, 0.5, 0], 2)])
_DEEPER_IN_PROFILE_M = np.array([0, 0.11, 0.08, *[0] * 12])

_OFFSETS_M = np.linspace(-0.9, 0.9, 61, dtype=np.float32)
_PATCH_M = 0.022 * np.stack(np.meshgrid(*[np.arange(-2, 3)] * 2), axis=-1).reshape(-1, 2)
_TORSOS_M = (0.22, 0.95)
_HAND_PAST_WRIST = 0.4


@dataclass(frozen=True, eq=False)
class Skeleton:
    """`joints_m` (15, 3) in the order of JOINTS. One that is not `seen` (15,) is a guess."""

    joints_m: Array
    seen: Array

    @property
    def palms_m(self) -> Array:
        """Left and right, (2, 3)."""
        return self.joints_m[WRISTS] + _HAND_PAST_WRIST * (self.joints_m[WRISTS] - self.joints_m[ELBOWS])

    def covers(self, points_m: Array) -> Array:
        """Which of (N, 3) are on the body. The hands are left out: they cannot be told from what they hold."""
        covered = np.zeros(len(points_m), bool)
        near = np.flatnonzero(((points_m - self.joints_m[PELVIS]) ** 2).sum(axis=1) < 1.2**2)
        ends = self.joints_m.copy()
        ends[WRISTS] -= 0.3 * (ends[WRISTS] - ends[ELBOWS])
        starts = self.joints_m[PARENTS]
        bones, points = ends - starts, points_m[near]
        lengths2, along = (bones**2).sum(axis=1) + 1e-9, points @ bones.T - (starts * bones).sum(axis=1)
        share = np.clip(along / lengths2, 0, 1)
        from_start2 = (points**2).sum(axis=1)[:, None] - 2 * points @ starts.T + (starts**2).sum(axis=1)
        radii_m = 1.6 * _FLESH_M + 0.04
        radii_m[HEAD] = 0.19
        covered[near] = (from_start2 - 2 * share * along + share**2 * lengths2 < radii_m**2).any(axis=1)
        return covered


def lift(keypoints: Array, person_xyxy: Array, depth: DepthMap, before: Skeleton | None = None) -> Skeleton | None:
    """None where the head is not seen, or head and chest have no depth at which this would be the size of a person.

    A pixel may be a hole, the wall behind a limb or a table in front of it. So each joint only votes for the depths
    around its pixel, and dynamic programming on the tree of bones finds the depths that best fit votes and bones.
    """
    pixels, seen = _joint_pixels(keypoints, person_xyxy)
    body_m = _body_depth(pixels, seen, depth, float(geometry.body_scale(keypoints, person_xyxy)))
    if body_m is None:
        return None
    depths_m = body_m + _OFFSETS_M
    skin_m = depth.at(pixels[:, None] + _PATCH_M * depth.focal_px / body_m)
    profile = _profile(keypoints, body_m / depth.focal_px)
    hidden = np.maximum(profile * _SIDES, 0) * _HIDDEN_IN_PROFILE
    flesh_m = _FLESH_M + abs(profile) * _DEEPER_IN_PROFILE_M
    costs = _vote_costs((skin_m + flesh_m[:, None]).astype(np.float32), depths_m) * (seen * (1 - hidden))[:, None]
    costs += np.where(depths_m > 0.1, 0.5 * _OFFSETS_M**2, np.inf)
    if before is not None:
        costs += np.minimum(((depths_m - before.joints_m[:, 2:]) / 0.15) ** 2, 1) * 0.6
    rays = depth.rays(pixels)
    return Skeleton(rays * _best_depths(costs, rays.astype(np.float32), depths_m, seen, profile)[:, None], seen)


def _joint_pixels(keypoints: Array, person_xyxy: Array) -> tuple[Array, Array]:
    """Pose models guess at hidden joints, and the guess is used. A joint with none hangs below its parent."""
    face, body = keypoints[geometry.FACE], keypoints[5:]
    head = geometry.head(keypoints, person_xyxy)
    ears = keypoints[geometry.EARS]
    if ears[:, 2].all():
        head = (head + ears[:, :2].mean(axis=0)) / 2
    pairs = [keypoints[part] for part in (geometry.SHOULDERS, geometry.HIPS)]
    middles = [(*pair[:, :2].mean(axis=0), pair[:, 2].mean() * pair[:, 2].all()) for pair in pairs]
    joints = np.vstack([(*head, face[:, 2].max()), *middles, body])
    if not joints[1:, 2].all():
        px_per_m = geometry.body_scale(keypoints, person_xyxy) / _BONES_M[PELVIS]
        for joint in np.flatnonzero(joints[1:, 2] == 0) + 1:
            sideways = PARENTS[joint] in (NECK, PELVIS) and joint != PELVIS
            joints[joint, :2] = joints[PARENTS[joint], :2] + (0, 0 if sideways else _BONES_M[joint] * px_per_m)
    return joints[:, :2], joints[:, 2] >= geometry.SEEN


def _body_depth(pixels: Array, seen: Array, depth: DepthMap, torso_px: float) -> float | None:
    upper = np.array([HEAD, NECK, SHOULDERS.start, SHOULDERS.start + 1])
    spots = np.vstack([pixels[upper[seen[upper]]], 0.7 * pixels[NECK] + 0.3 * pixels[PELVIS]])
    samples_m = depth.at(spots[:, None] + _PATCH_M * torso_px / _BONES_M[PELVIS])
    torsos_m = samples_m * torso_px / depth.focal_px
    fitting_m = np.sort(samples_m[(torsos_m > _TORSOS_M[0]) & (torsos_m < _TORSOS_M[1])])
    if not seen[HEAD] or len(fitting_m) < max(0.4 * np.isfinite(samples_m).sum(), 0.15 * samples_m.size):
        return None
    return float(fitting_m[len(fitting_m) // 2])


def _profile(keypoints: Array, m_per_px: float) -> float:
    """From 1, seen side-on with the left side hidden, to -1. Depth cannot tell: both shoulders get the nearer one's."""
    shoulders, face = keypoints[geometry.SHOULDERS], keypoints[geometry.FACE]
    if not (shoulders[:, 2].all() and face[:3, 2].any() and face[3:, 2].any()):
        return 0.0
    ahead_px = np.subtract(*(np.average(part[:, 0], weights=part[:, 2]) for part in (face[:3], face[3:])))
    width_m = np.linalg.norm(shoulders[0, :2] - shoulders[1, :2]) * m_per_px
    return float(np.clip((0.27 - width_m) / 0.09, 0, 1) * np.clip(ahead_px * m_per_px / 0.025, -1, 1))


def _vote_costs(votes_m: Array, depths_m: Array) -> Array:
    """(joints, depths). A joint may well be hidden behind what the camera sees, but can hardly float in front of it."""
    behind_m = depths_m - np.nan_to_num(votes_m, nan=-100)[..., None]
    agreeing = np.maximum(1 - (behind_m / 0.08) ** 2, 0).mean(axis=1)
    hiding = (behind_m > 0).mean(axis=1)
    return -np.log(agreeing + 0.04 * hiding + 0.015)


def _best_depths(costs: Array, rays: Array, depths_m: Array, seen: Array, profile: float) -> Array:
    parents = rays[PARENTS]
    own2, parent2, shared = (
        (a * b).sum(axis=1)[:, None, None] for a, b in ((rays, rays), (parents, parents), (rays, parents))
    )
    lengths2 = own2 * depths_m**2 + parent2 * depths_m[:, None] ** 2 - 2 * shared * np.outer(depths_m, depths_m)
    bones_m, slack_m = (values.astype(np.float32)[:, None, None] for values in (_BONES_M, _SLACK_M))
    stretch = (np.sqrt(np.abs(lengths2)) - bones_m) / slack_m
    # A short bone may be a child's or a misplaced keypoint; a long one is a wrong depth.
    bone_costs = np.where(stretch > 0, np.float32(0.5), np.float32(0.2)) * stretch**2  # (joint, parent's depth, own)
    for joint in TRUNK:
        bone_costs[joint] += 4 * (profile * _SIDES[joint] * (depths_m - depths_m[:, None]) < 0) * abs(profile)
    choices = {}
    for joint in range(len(JOINTS) - 1, 0, -1):
        total = bone_costs[joint] + costs[joint].astype(np.float32)
        choices[joint] = total.argmin(axis=1)
        costs[PARENTS[joint]] += total[np.arange(len(total)), choices[joint]] * (1 if seen[joint] else 0.2)
    best = [int(costs[HEAD].argmin())]
    for joint in range(1, len(JOINTS)):
        best.append(choices[joint][best[PARENTS[joint]]])
    return depths_m[best]
