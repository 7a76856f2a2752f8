"""Plays an actor's score: the whole body and the things in the hands, for all frames at once."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d

from attention_ros.scene import Array
from attention_ros.sim import body as anatomy
from attention_ros.sim.actor import Actor, Anchor, Hold
from attention_ros.sim.body import SIDES, Body, Trunk, bend_limb
from attention_ros.sim.chance import drift
from attention_ros.sim.curve import ease
from attention_ros.sim.item import Item, Trajectory
from attention_ros.sim.space import UP, across, bearing, dip, dot, frame_along, rotation, turn, unit, unturn, vector

_WHEELCHAIR_AHEAD_M = 0.17
_HEAD_STEP_S = 0.08


@dataclass(frozen=True, eq=False)
class Pose:
    """A body over T frames, in the world. Paired parts are (T, 2, ...).

    `head` and `feet` are axes. So is `hands`, with x along the fingers and y out of the palm.
    `grips` is the point that each hand closes on.
    """

    body: Body
    trunk: Trunk
    skull: Array
    head: Array
    elbows: Array
    wrists: Array
    hands: Array
    curl: Array
    grips: Array
    knees: Array
    ankles: Array
    feet: Array

    def on_head(self, local: Array) -> Array:
        return self.skull[:, None] + turn(self.head[:, None], local.reshape(-1, 3) * self.body.scale)

    @property
    def keypoints(self) -> Array:
        """(T, 17, 3), in COCO's order."""
        trunk = self.trunk
        parts = self.on_head(anatomy.FACE), trunk.shoulders, self.elbows, self.wrists, trunk.hips, self.knees
        return np.concatenate([*parts, self.ankles], axis=1)


def animate(actor: Actor, times_s: Array, rng: np.random.Generator) -> Pose:
    body, root = actor.body, actor.root(times_s)
    feet = _footrests(root) if actor.wheeled else np.stack([foot(times_s) for foot in actor.feet], axis=1)
    stride_m = unturn(rotation(root[:, 2]), feet[:, 0, :3] - feet[:, 1, :3])[:, 0]
    hip_m = actor.hip_height(times_s)[:, 0]
    walking = stride_m * (hip_m > 0.7)
    sway = drift(rng, times_s, 3, 0.25) * (0.025, 0.012, 0.012) * (1 + 1.5 * body.unsteadiness)
    bend = actor.bend(times_s) + sway + vector(0.15 * walking, 0, 0)
    trunk = Trunk.posed(body, vector(root[:, 0], root[:, 1], hip_m - 0.11 * walking**2), root[:, 2], bend)

    (yaw, pitch), wobble = _head(actor, times_s), 0.05 * drift(rng, times_s, 3, 0.3)
    head = trunk.facing @ rotation(yaw + wobble[:, 0], pitch + wobble[:, 1], 0.6 * wobble[:, 2])
    neck = frame_along(trunk.chest[..., 0] + head[..., 0], trunk.chest[..., 1] + head[..., 1])
    skull = trunk.neck + turn(neck, anatomy.SKULL * body.scale)
    mouth = skull + turn(head, anatomy.MOUTH * body.scale)

    goals = []
    for side, hand in enumerate(actor.hands):
        goal = hand.goal(times_s)
        swing_m = -0.4 * SIDES[side] * walking * hand.swing(times_s)[:, 0]
        unrest = 0.008 * drift(rng, times_s, 3, 0.3) + 0.002 * body.unsteadiness * drift(rng, times_s, 3, 4)
        offset = hand.offset(times_s) + vector(swing_m, 0, 0.8 * swing_m**2) + unrest * (1 - goal[:, 3:4])
        goals.append(_locate(goal, trunk, mouth) + turn(trunk.facing, offset))
    shapes = np.stack([hand.shape(times_s) for hand in actor.hands], axis=1)
    elbows, wrists, hands, grips = _arms(body, trunk, np.stack(goals, axis=1), shapes)

    foot_axes = rotation(feet[..., 3], 0 if actor.wheeled else 4 * feet[..., 2])
    thigh_m, shin_m = anatomy.THIGH * body.scale, anatomy.SHIN * body.scale
    forward = rotation(feet[..., 3])[..., 0] + trunk.facing[:, None, :, 0] + 0.3 * UP
    knees, ankles = bend_limb(trunk.hips, feet[..., :3] + anatomy.ANKLE * body.scale * UP, thigh_m, shin_m, forward)
    return Pose(body, trunk, skull, head, elbows, wrists, hands, shapes[..., 1], grips, knees, ankles, foot_axes)


def _footrests(root: Array) -> Array:
    places = vector(root[:, :1], root[:, 1:2], 0) + turn(rotation(root[:, 2:]), vector(0.42, 0.1 * SIDES, 0.1))
    return np.concatenate([places, np.broadcast_to(root[:, None, 2:], (len(root), 2, 1))], axis=-1)


def _locate(goal: Array, trunk: Trunk, mouth: Array) -> Array:
    """The world position of goals made by `anchored`."""
    parts = goal.reshape(-1, len(Anchor), 4)
    origins = np.stack([trunk.pelvis, trunk.neck, mouth], axis=1)
    return parts[:, 0, :3] + (parts[:, 1:, 3:] * origins).sum(axis=1) + turn(trunk.facing, parts[:, 1:, :3].sum(axis=1))


def _head(actor: Actor, times_s: Array) -> Array:
    """Yaw and pitch (2, T) from the heading. The head turns only part of the way to its goal; the eyes do the rest."""
    grid_s = np.arange(0, actor.now_s + 1, _HEAD_STEP_S)
    x, y, heading = actor.root(grid_s).T
    trunk = Trunk.posed(actor.body, vector(x, y, actor.hip_height(grid_s)[:, 0]), heading, actor.bend(grid_s))
    eyes = trunk.neck + turn(trunk.chest, (0.06, 0, 0.14))
    sight = unturn(trunk.facing, _locate(actor.head_goal(grid_s), trunk, trunk.neck) - eyes)
    chest = unturn(trunk.facing, trunk.chest[..., 0])
    share = actor.body.head_share
    # A goal that passes behind the back lets go of the head, which would otherwise swing from shoulder to shoulder.
    aside = bearing(sight) * ease((np.pi - abs(bearing(sight))) / 1.2)
    yaw = bearing(chest) + np.clip(share * (aside - bearing(chest)), -1.1, 1.1)
    pitch = 0.3 * dip(chest) + np.clip(0.85 * share * (dip(sight) - 0.3 * dip(chest)), -0.4, 0.7)
    return CubicSpline(grid_s, gaussian_filter1d([yaw, pitch], 1.0, mode="nearest"), axis=1)(times_s)


def _arms(body: Body, trunk: Trunk, goals: Array, shapes: Array) -> tuple[Array, Array, Array, Array]:
    """Solves with a straight wrist first, which tells how the hand can lie, and then for the wrist that puts it so."""
    upper_m, fore_m, palm_m = (part * body.scale for part in (anatomy.UPPER_ARM, anatomy.FOREARM, anatomy.PALM))
    palm_down, gap_m = shapes[..., :1], shapes[..., 2:]
    raised = ease(unturn(trunk.chest[:, None], goals - trunk.shoulders)[..., 2] / 0.4 + 0.7)
    outward = turn(trunk.chest[:, None], vector(1.2 * raised - 0.45, (0.3 + 0.2 * raised) * SIDES, -0.6))
    elbows, ends = bend_limb(trunk.shoulders, goals, upper_m, fore_m + palm_m, outward)
    forearm = unit(ends - elbows)
    fingers = unit(forearm * (1 - np.minimum(15 * gap_m, 0.5) * UP * (1 - palm_down.clip(0))))
    inward = unit(np.cross(forearm, across(outward, unit(goals - trunk.shoulders))) * -SIDES[:, None])
    inward = unit(inward - 0.8 * dot(inward, UP) * UP)
    hands = frame_along(fingers, inward * (1.1 - abs(palm_down)) - palm_down * UP)
    to_grip = palm_m * hands[..., 0] + gap_m * hands[..., 1]
    elbows, wrists = bend_limb(trunk.shoulders, goals - to_grip, upper_m, fore_m, outward)
    return elbows, wrists, hands, wrists + to_grip


def trajectories(items: list[Item], actors: list[Actor], poses: list[Pose], times_s: Array) -> dict[Item, Trajectory]:
    moving: dict[Item, Trajectory] = {}
    for actor, pose in zip(actors, poses, strict=True):
        if actor.seat and actor.wheeled:
            under = pose.trunk.pelvis * (1, 1, 0) + _WHEELCHAIR_AHEAD_M * pose.trunk.facing[..., 0]
            moving[actor.seat] = Trajectory(under, pose.trunk.facing)
        for hold in actor.holds:
            if hold.item not in moving:
                still = Trajectory.still(hold.item)
                moving[hold.item] = Trajectory(*(a.repeat(len(times_s), axis=0) for a in (still.position, still.axes)))
            _follow_hand(moving[hold.item], hold, pose, times_s)
    return {item: Trajectory.still(item) for item in items} | moving


def _follow_hand(path: Trajectory, hold: Hold, pose: Pose, times_s: Array) -> None:
    held, after = (times_s >= hold.start_s) & (times_s < hold.end_s), times_s >= hold.end_s
    pitch, roll, yaw = hold.angles(times_s[held]).T
    path.axes[held] = pose.trunk.facing[held] @ rotation(0, pitch, roll) @ rotation(yaw)
    path.position[held] = pose.grips[held, hold.hand] - path.axes[held] @ hold.grip
    if hold.left:
        path.position[after], path.axes[after] = hold.left.position, rotation(hold.left.yaw)
