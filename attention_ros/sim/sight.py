"""Casts rays through a room: what hides what, and where a line of sight ends."""

from collections.abc import Iterable

import numpy as np

from attention_ros.scene import Array
from attention_ros.sim.actor import Actor
from attention_ros.sim.animation import Pose
from attention_ros.sim.body import EYES
from attention_ros.sim.chance import drift
from attention_ros.sim.item import Item, Trajectory
from attention_ros.sim.room import Room
from attention_ros.sim.space import across, dot, length, slab, unit

_EYE_RANGE_RAD = np.radians(50)
_TORSO = np.array([(-0.09, -0.15, -0.3), (0.11, 0.15, 0.36)])


def enter_blocks(origin: Array, rays: Array, path: Trajectory, blocks: Array) -> Array:
    """The multiple of each ray (T, P, 3) from `origin` (T, 3) at which it enters the blocks; infinite for a miss."""
    start, rays = (origin - path.position)[:, None] @ path.axes, rays @ path.axes
    first = np.array(np.inf)
    for low, high in blocks:
        enter, leave = slab(start, rays, low, high)
        first = np.minimum(first, np.where((enter <= leave) & (enter > 0), enter, np.inf))
    return first


def behind_things(
    eye: Array, points: Array, things: Iterable[tuple[Item, Trajectory]], owners: Array | None = None
) -> Array:
    """Whether each of (T, P, 3) is hidden by a large solid thing other than its owner, if `owners` (P,) are given."""
    rays = points - eye[:, None]
    hidden = np.zeros(rays.shape[:2], bool)
    for item, path in things:
        if item.kind.solid and item.radius_m > 0.2 and len(path.position) == 1:
            hidden |= (enter_blocks(eye, rays, path, item.blocks) < 0.98) & np.asarray(owners != item)
    return hidden


def behind_torso(eye: Array, points: Array, pose: Pose, frames: Array | slice, margin_m: float = 0.0) -> Array:
    rays = points - eye[:, None]
    torso = Trajectory(pose.trunk.waist[frames], pose.trunk.chest[frames])
    return enter_blocks(eye, rays, torso, _TORSO[None] * pose.body.scale) < 1 - margin_m / length(rays)


def to_walls(room: Room, origin: Array, rays: Array) -> Array:
    """The multiple of each ray at which it meets a wall, the floor or the ceiling."""
    return slab(origin, rays, np.zeros(3), room.size_m)[1]


def gaze(
    actor: Actor, pose: Pose, room: Room, paths: dict[Item, Trajectory], times_s: Array, rng: np.random.Generator
) -> tuple[Array, Array, Array, list[str]]:
    """For each frame the point between the eyes, the direction, the first surface it meets, and the intention."""
    current = np.maximum(np.searchsorted([fixation.start_s for fixation in actor.fixations], times_s) - 1, 0)
    aims = np.array([fixation.point for fixation in actor.fixations])[current]
    for number, fixation in enumerate(actor.fixations):
        if fixation.item:
            frames = current == number
            aims[frames] = paths[fixation.item].at(frames).points(fixation.point[None])[:, 0]
    eyes, forward = pose.on_head(EYES)[:, 0], pose.head[..., 0]
    wanted = unit(unit(aims - eyes) + 0.006 * drift(rng, times_s, 3, 1.5))
    beyond = dot(wanted, forward) < np.cos(_EYE_RANGE_RAD)
    limit = np.cos(_EYE_RANGE_RAD) * forward + np.sin(_EYE_RANGE_RAD) * across(wanted, forward)
    direction = np.where(beyond, limit, wanted)

    range_m = to_walls(room, eyes, direction)
    for item, path in paths.items():
        if item.kind.solid:
            range_m = np.minimum(range_m, enter_blocks(eyes, direction[:, None], path, item.blocks)[:, 0])
    return eyes, direction, eyes + range_m[:, None] * direction, [actor.fixations[n].intention for n in current]
