"""Sets up the camera as someone filming at home would: near enough that the person is large, and sees the action."""

from typing import Literal

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from attention_ros.scene import Array
from attention_ros.sim.animation import Pose
from attention_ros.sim.camera import CENTRE, TO_OPTICAL, Camera
from attention_ros.sim.chance import DeadEndError, drift, pick
from attention_ros.sim.curve import ease
from attention_ros.sim.item import Item, Trajectory
from attention_ros.sim.room import Room
from attention_ros.sim.sight import behind_things, behind_torso
from attention_ros.sim.space import UP, bearing, dip, length, rotation, unit

Mount = Literal["still", "panning", "driving"]
MOUNTS: tuple[Mount, ...] = ("still", "still", "still", "still", "panning", "driving")

_HEIGHTS_M = ((0.6, 1.1), (1.1, 1.6), (1.1, 1.6), (1.1, 1.6), (1.9, 2.35))
_CANDIDATES = 48


def set_up(rng: Generator, mount: Mount, room: Room, poses: list[Pose], fixtures: list[Item], times_s: Array) -> Camera:
    """Picks the best of many places. `fixtures` are the things that the main person works where they stand.

    `times_s` must be the same for every frame rate, so that the rate does not change the shot.
    """
    pose, count = poses[0], len(times_s)
    focal_px = float(round(CENTRE[0] / np.tan(np.radians(rng.uniform(52, 82)) / 2)))
    places = _free_places(rng, room, poses, *pick(rng, _HEIGHTS_M))
    subject = (pose.skull + pose.grips.sum(axis=1)) / 3 + rng.uniform(-0.2, 0.12) * UP
    offsets = subject[None] - places[:, None]
    axes = _axes(offsets if mount != "still" else _middle_direction(offsets), rng.normal(0, (0.07, 0.03, 0.015)))
    every_axes = np.broadcast_to(axes, (len(places), count, 3, 3)).reshape(-1, 3, 3)
    candidates = Camera(places.repeat(count, 0), every_axes, focal_px)

    head_shown, action_shown = _shares_shown(candidates, room, pose)
    filled = np.median((pose.skull[:, 2] + 0.13) * focal_px / length(offsets) / (2 * CENTRE[1]), axis=1)
    scores = 5 * action_shown - abs(np.log(filled / rng.uniform(0.6, 1.7))) + rng.normal(0, 0.12, len(places))
    for item in fixtures:
        framed = candidates.frames(candidates.optical(item.point(item.middle)[None, None]), -40).reshape(-1, count)
        from_front = np.cos(bearing(places - item.position) - item.yaw).clip(0, 0.7)
        scores += (framed.mean(axis=1) + 2 * from_front) / len(fixtures)
    best = int(np.where((head_shown > 0.85) & (action_shown > 0.75), scores, -np.inf).argmax())
    if head_shown[best] <= 0.85 or action_shown[best] <= 0.75:
        raise DeadEndError("no camera sees the person")
    if mount == "still":
        return Camera(places[best, None], axes[best], focal_px)

    position = np.tile(places[best], (count, 1))
    if mount == "driving":
        position += _drive(rng, room, poses, places[best], times_s)
    lagging = gaussian_filter1d(subject, rng.uniform(0.7, 1.6) / (times_s[1] - times_s[0]), axis=0, mode="nearest")
    return Camera(position, _axes(lagging - position, drift(rng, times_s, 3, 0.12) * (0.06, 0.015, 0.005)), focal_px)


def _shares_shown(candidates: Camera, room: Room, pose: Pose) -> tuple[Array, Array]:
    """How much of the time each candidate shows the head, and the upper body with most weight on a hand that grips."""
    count = len(pose.skull)
    frames = np.arange(len(candidates.position)) % count
    points = np.concatenate([pose.skull[:, None] + 0.12 * UP, pose.grips, pose.trunk.waist[:, None]], axis=1)[frames]
    furniture = [(item, Trajectory.still(item)) for item in room.furniture]
    seen = candidates.frames(candidates.optical(points), -15) & ~behind_things(candidates.position, points, furniture)
    seen[:, 1:3] &= ~behind_torso(candidates.position, points[:, 1:3], pose, frames)
    seen = seen.reshape(-1, count, 4)
    weights = np.column_stack([np.ones(count), 0.3 + 2 * (pose.curl > 0.45), np.ones(count)])
    return seen[..., 0].mean(axis=1), (seen * weights).mean(axis=(1, 2)) / weights.mean()


def _axes(sights: Array, errors: Array) -> Array:
    return rotation(bearing(sights) + errors[..., 0], dip(sights) + errors[..., 1], errors[..., 2]) @ TO_OPTICAL


def _middle_direction(offsets: Array) -> Array:
    """Halfway between the extremes of (N, T, 3), as (N, 1, 3)."""
    directions = unit(offsets)
    return directions.min(axis=1, keepdims=True) + directions.max(axis=1, keepdims=True)


def _clear(room: Room, poses: list[Pose], places: Array) -> Array:
    """Whether each of (N, 3) is out of the furniture and never in a person's way."""
    pelvises = np.concatenate([pose.trunk.pelvis for pose in poses])
    apart = length(places[:, None, :2] - pelvises[:, :2]).min(axis=1) > 0.85
    return apart & (room.clearance_m(places[:, :2]) > 0.12)


def _free_places(rng: Generator, room: Room, poses: list[Pose], low_m: float, high_m: float) -> Array:
    places = rng.uniform((0, 0, low_m), (*room.size_m[:2], high_m), (3 * _CANDIDATES, 3))
    places = places[_clear(room, poses, places)][:_CANDIDATES]
    if not len(places):
        raise DeadEndError("no place for a camera")
    return places


def _drive(rng: Generator, room: Room, poses: list[Pose], start: Array, times_s: Array) -> Array:
    """The displacement (T, 3) of a robot that sets off along a free straight line at some point."""
    for _ in range(12):
        way = rng.uniform(-1, 1, 3) * (1, 1, 0)
        if _clear(room, poses, start + np.linspace(0, 1, 8)[:, None] * way).all():
            start_s = rng.uniform(times_s[0], times_s.mean())
            return ease((times_s - start_s) / (2 + length(way) / 0.25))[:, None] * way
    raise DeadEndError("no way for the robot")
