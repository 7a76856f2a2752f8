"""What a perfect detector and pose model would report of an episode, and its labels."""

from dataclasses import dataclass

import numpy as np

from attention_ros.geometry import FACE, SEEN, clip_to, sizes
from attention_ros.scene import KEYPOINTS, Array, Gaze, Label, Objects, Observation, People
from attention_ros.sim.animation import Pose
from attention_ros.sim.camera import NEAR_M, SIZE, bounds
from attention_ros.sim.episode import Episode
from attention_ros.sim.item import Item
from attention_ros.sim.sight import behind_things, behind_torso, gaze
from attention_ros.sim.space import dot, turn, unit, unturn

_HIDDEN, _BEHIND_OWN_BODY = 0.1, 0.5
_OCCLUSION_HZ = 5
_FACE_NORMALS = unit(np.array([(1, 0, 0), (1, 0.5, 0), (1, -0.5, 0), (0.15, 1, 0), (0.15, -1, 0)]))
_FLESH_M = np.array([0.01] * 5 + [0.06] * 2 + [0.045] * 2 + [0.03] * 2 + [0.09] * 2 + [0.06] * 2 + [0.06] * 2)
_SAMPLES = np.array(
    [(0.5, 0.5, 0.5), (0.1, 0.1, 0.95), (0.9, 0.9, 0.95), (0.9, 0.1, 0.5), (0.1, 0.9, 0.5), (0.9, 0.5, 0.1)]
)


@dataclass(frozen=True, eq=False)
class _Figure:
    """One person in the picture: `in_view` (T,), `xyxy` (T, 4) and `keypoints` (T, 17, 3)."""

    in_view: Array
    xyxy: Array
    keypoints: Array


def observe(episode: Episode) -> tuple[list[Observation], list[Label]]:
    """An observation for each frame, and a label for each person in view unless what they attend to is not.

    An object's box is around all of it that is in the picture, hidden or not.
    """
    items = [item for item in episode.paths if item.kind.label]
    boxes, visible = _object_boxes(episode, items)
    figures = [_figure(episode, pose) for pose in episode.poses]
    ids = np.array([str(number + 1) for number in range(len(items))], dtype=object)
    names = np.array([item.kind.label for item in items], dtype=object)

    def objects(frame: int, rows: Array) -> Objects:
        return Objects(tuple(ids[rows]), tuple(names[rows]), boxes[frame, rows], np.ones(len(rows)))

    observations = []
    for frame, view in enumerate(episode.camera.views(episode.room, len(episode))):
        shown = {str(number + 1): figure for number, figure in enumerate(figures) if figure.in_view[frame]}
        xyxy, keypoints = [f.xyxy[frame] for f in shown.values()], [f.keypoints[frame] for f in shown.values()]
        people = People(tuple(shown), np.array(xyxy), np.ones(len(shown)), np.array(keypoints))
        seen = objects(frame, np.flatnonzero(visible[frame]))
        observations.append(Observation(frame, episode.stamp_ns(frame), SIZE, people, seen, view))

    labels = [Label(seen.index, None, "none", Objects.empty()) for seen in observations if not len(seen.people)]
    for number, (actor, figure) in enumerate(zip(episode.actors, figures, strict=True)):
        current = np.searchsorted([activity.start_s for activity in actor.activities], episode.times_s, "right") - 1
        rows = [np.array([items.index(item) for item in activity.attended], int) for activity in actor.activities]
        gazes = _gazes(episode, number)
        for frame in np.flatnonzero(figure.in_view).tolist():
            activity, wanted = actor.activities[current[frame]], rows[current[frame]]
            if not len(wanted) or visible[frame, wanted[0]]:
                attended = objects(frame, wanted[visible[frame, wanted]])
                what = activity.phase, attended, activity.task, activity.subtask
                labels.append(Label(frame, figure.xyxy[frame], *what, gazes[frame]))
    return observations, sorted(labels, key=lambda label: label.frame)


def _object_boxes(episode: Episode, items: list[Item]) -> tuple[Array, Array]:
    """Boxes (T, N, 4), and whether any of each item is to be seen, (T, N)."""
    camera, count = episode.camera, len(episode)
    step = max(round(episode.fps / _OCCLUSION_HZ), 1)
    frames = np.arange(0, count, step)
    boxes, samples = np.empty((count, len(items), 4)), np.empty((len(frames), len(items), len(_SAMPLES), 3))
    for row, item in enumerate(items):
        boxes[:, row] = camera.box(item, episode.paths[item])
        low, high = item.blocks[0, 0], item.blocks[:, 1].max(axis=0)
        samples[:, row] = episode.paths[item].at(frames).points(low + _SAMPLES * (high - low))
    points, sampled = samples.reshape(len(frames), -1, 3), camera.at(frames)
    hidden = behind_things(sampled.position, points, episode.paths.items(), np.repeat(np.array(items), len(_SAMPLES)))
    for pose in episode.poses:
        hidden |= behind_torso(sampled.position, points, pose, frames)
    showing: Array = sampled.frames(sampled.optical(points)) & ~hidden
    showing = np.logical_or.reduce(showing.reshape(samples.shape[:3]), axis=2)
    return clip_to(boxes, SIZE).round(1), showing[np.arange(count) // step] & (sizes(boxes).min(axis=-1) >= 2)


def _figure(episode: Episode, pose: Pose) -> _Figure:
    camera, joints = episode.camera, pose.keypoints
    crown = pose.on_head(np.array((0.02, 0, 0.06)))
    fingers = pose.wrists + 0.12 * pose.hands[..., 0]
    toes = pose.ankles + turn(pose.feet, (0.16, 0, -0.04))
    limbs = (joints[:, [5, 6, 11, 12, 13, 14]] + joints[:, [11, 12, 13, 14, 15, 16]]) / 2
    points = np.concatenate([joints, crown, fingers, toes, limbs], axis=1)
    flesh_m = np.concatenate([_FLESH_M, [0.1], [0.04] * 4, [0.1] * 2, [0.075] * 2, [0.05] * 2])

    optical = camera.optical(points)
    pixels, flesh_px = camera.pixels(optical), flesh_m * camera.focal_px / np.maximum(optical[..., 2], NEAR_M)
    hidden = behind_things(camera.position, points, episode.paths.items())
    for other in episode.poses:
        if other is not pose:
            hidden |= behind_torso(camera.position, points, other, slice(None))
    xyxy = bounds(pixels, flesh_px[..., None], camera.frames(optical, 3 * flesh_px) & ~hidden)

    confidence = np.where(behind_torso(camera.position, joints, pose, slice(None), 0.2), _BEHIND_OWN_BODY, 1.0)
    towards_camera = unturn(pose.head, unit(camera.position - pose.skull))[:, None]
    confidence[:, FACE] = np.clip(0.8 + 1.4 * dot(towards_camera, _FACE_NORMALS)[..., 0], _HIDDEN, 1)
    own = slice(len(KEYPOINTS))
    confidence[hidden[:, own]] = _HIDDEN
    keypoints = np.dstack([pixels[:, own].round(1), confidence.round(2)])
    keypoints[~camera.frames(optical[:, own])] = 0
    in_view = (keypoints[..., 2] >= SEEN).sum(axis=1) >= 4
    return _Figure(in_view, clip_to(xyxy, SIZE).round(1), keypoints)


def _gazes(episode: Episode, number: int) -> list[Gaze]:
    camera, rng = episode.camera, np.random.default_rng([episode.seed, number])
    eyes, direction, point, intentions = gaze(
        episode.actors[number], episode.poses[number], episode.room, episode.paths, episode.times_s, rng
    )
    hidden = behind_things(camera.position, point[:, None], episode.paths.items())
    for pose in episode.poses:
        hidden |= behind_torso(camera.position, point[:, None], pose, slice(None))
    eyes, point = (camera.optical(world[:, None])[:, 0].round(3) for world in (eyes, point))
    rows = eyes, unturn(camera.axes, direction).round(4), point, camera.frames(point) & ~hidden[:, 0], intentions
    return [Gaze(o, d, p if shown else None, intention) for o, d, p, shown, intention in zip(*rows, strict=True)]
