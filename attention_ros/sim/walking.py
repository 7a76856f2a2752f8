"""Getting about: walking step by step, rolling in a wheelchair, sitting down and getting up."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from attention_ros.scene import Array
from attention_ros.sim.actor import Actor, Anchor, anchored
from attention_ros.sim.body import SIDES
from attention_ros.sim.curve import RATE_HZ, ease
from attention_ros.sim.item import Item
from attention_ros.sim.reaching import rest_hands
from attention_ros.sim.space import bearing, length, wrap


def travel(actor: Actor, line: Array, heading: float) -> None:
    """Goes along the line (N, 2) and ends up with the given heading."""
    marks_m = np.concatenate([[0], length(np.diff(line, axis=0)).cumsum()])
    distance_m = marks_m[-1]
    speed = actor.rng.uniform(0.75, 1.05) * actor.body.pace * (0.6 if actor.wheeled else 1)
    sidestep = distance_m < (0.1 if actor.wheeled else 0.6)
    first_turn = abs(wrap((heading if sidestep else bearing(line[len(line) // 2] - line[0])) - actor.heading))
    wait_s = first_turn * (0.5 if actor.wheeled else 0.2) / actor.body.pace
    ramp_s, settle_s = 0.6, 0.7 if actor.wheeled else 0.1
    times = np.arange(0, wait_s + distance_m / speed + ramp_s + settle_s, 1 / RATE_HZ)
    speeds = ease((times - wait_s) / ramp_s) * ease((times[-1] - settle_s - times) / ramp_s) + 1e-9
    gone_m = speeds.cumsum() / speeds.sum() * distance_m
    xy = np.stack([np.interp(gone_m, marks_m, column) for column in line.T], axis=1)

    course = np.full(len(times), actor.heading)
    if not sidestep:
        moving = length(np.diff(line, axis=0)) > 1e-6
        course = np.interp(gone_m, marks_m[1:][moving], np.unwrap(bearing(np.diff(line, axis=0)[moving])))
        course = gaussian_filter1d(course, 0.15 * RATE_HZ, mode="nearest")
        course += actor.heading + wrap(course[0] - actor.heading) - course[0]
    headings = actor.heading + ease(times / min(0.5 + 1.6 * wait_s, times[-1])) * (course - actor.heading)
    last_turn = wrap(heading - headings[-1])
    turn_s = min(0.6 + settle_s + 0.35 * abs(last_turn), times[-1])
    headings += ease(1 + (times - times[-1]) / turn_s) * last_turn

    actor.root.follow(actor.now_s + times, np.column_stack([xy, headings]))
    (_push_wheels if actor.wheeled else _take_steps)(actor, times[-1])
    actor.now_s += times[-1] + 1 / RATE_HZ


def _take_steps(actor: Actor, duration_s: float) -> None:
    """Each foot lands where the body will be halfway through its stance, so it never slides."""
    count = max(round(duration_s / (0.52 / actor.body.pace**0.3)), 1) + 1
    step_s = (duration_s + 0.25) / count
    first = int(actor.rng.integers(2))
    for step in range(count):
        side, start_s = (first + step) % 2, actor.now_s + step * step_s
        under = actor.root(np.inf if step >= count - 2 else start_s + 1.35 * step_s)
        actor.feet[side].move(start_s - 0.1 * step_s, 1.1 * step_s, actor.footprint(under, side))
        actor.feet[side].bump(start_s - 0.1 * step_s, step_s, (0, 0, 0.08 - 0.05 * actor.body.unsteadiness, 0))
        actor.bend.bump(start_s, step_s, (0, 0.02, SIDES[side] * (0.015 + 0.06 * actor.body.unsteadiness)))


def _push_wheels(actor: Actor, duration_s: float) -> None:
    for side, hand in zip(SIDES, actor.hands, strict=True):
        if hand.hold is None:
            hand.goal.move(actor.now_s - 0.1, 0.5, anchored(Anchor.PELVIS, (0.04, 0.31 * side, 0.06)))
            hand.offset.shake(actor.now_s, duration_s, (0.13, 0, 0), 0.9)
            hand.goal.move(actor.now_s + duration_s - 0.3, 0.6, hand.rest)


def place_on(seat: Item, along: float) -> Array:
    """Where the pelvis goes, `along` being from -1 to 1 across a couch."""
    from_front_m = 0.27 if seat.name == "chair" else 0.22
    return seat.point((seat.size[0] / 2 - from_front_m, along * max(seat.size[1] / 2 - 0.48, 0), 0))[:2]


def sit(actor: Actor, seat: Item, xy: Array, duration_s: float) -> None:
    """Lowers the pelvis to `xy`, from in front of the seat."""
    actor.seat, start_s = seat, actor.now_s
    root = np.array((*xy, actor.heading))
    actor.root.move(start_s, duration_s, root)
    actor.hip_height.move(start_s, duration_s, [seat.top_m + (0.09 if seat.name in ("chair", "wheelchair") else 0.05)])
    actor.recline_rad = actor.rng.uniform(-0.08, 0.15) if seat.name == "chair" else actor.rng.uniform(-0.3, 0.1)
    actor.recline_rad *= 0.3 if actor.wheeled else 1
    actor.bend.move(start_s, duration_s, (0, actor.recline_rad, 0))
    actor.bend.bump(start_s, duration_s, (0, 0.6, 0))
    for side, foot in enumerate(actor.feet):
        foot.move(start_s, duration_s, actor.footprint(root, side, actor.rng.uniform(0.34, 0.44)))
    lap = np.array((actor.rng.uniform(0.18, 0.32), actor.rng.uniform(0.07, 0.16), 0.11))
    rest_hands(actor, [anchored(Anchor.PELVIS, lap * (1, side, 1)) for side in SIDES], duration_s, palm_down=0.9)
    actor.now_s += duration_s


def get_up(actor: Actor) -> None:
    start_s, duration_s = actor.now_s, actor.seconds(1.3, 1.8)
    actor.seat, actor.recline_rad = None, 0.0
    actor.root.move(start_s, duration_s, (*actor.ahead((0.41, 0, 0))[:2], actor.heading))
    actor.hip_height.move(start_s + 0.25 * duration_s, 0.75 * duration_s, [actor.standing_hip_m])
    actor.bend.move(start_s, duration_s, (0, 0, 0))
    actor.bend.bump(start_s, duration_s, (0, 0.7, 0))
    rest_hands(actor, actor.hanging(), duration_s)
    actor.now_s += duration_s
