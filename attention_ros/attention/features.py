"""What the relational network sees of a window: relations between body and candidates, never pixels or places.

Lengths are in torsos, the hands are ordered by nearness, and x is mirrored so that each candidate lies to the right.
So the answer does not depend on the picture's size, on where the person stands, or on left and right.
"""

from typing import NamedTuple

import numpy as np

from attention_ros import geometry
from attention_ros.attention import gait
from attention_ros.attention.classes import number_of
from attention_ros.attention.window import Window
from attention_ros.scene import Array


class Held(NamedTuple):
    """Each candidate's fit to the latest class-free boxes, (N,), and the score of the best of those."""

    fits: Array
    score: float


class Features(NamedTuple):
    candidates: Array  # (N, F) float32
    classes: Array  # (N,) int64, from `classes.number_of`
    person: Array  # (G,) float32
    held: Held | None = None  # for `trust`; None where no class-free box is at the hands


class _Body(NamedTuple):
    """In torsos, over the window: (T, 2) for a part, (T, 2, 2) for a left and right pair."""

    xyxy: Array
    head: Array
    facing: Array
    chest: Array
    hands: Array
    hands_seen: Array  # (T, 2)
    forearms: Array
    keypoints: Array  # (T, 17, 3)


def describe(window: Window) -> Features:
    body, evidence = _body(window), window.candidates.evidence
    xyxy = window.candidates_xyxy / window.torso_px
    on_held, holding, held = _held(evidence, body, xyxy[-1])
    heading, walking = gait.describe(body.keypoints, body.xyxy, xyxy[-1])
    columns = [
        *_over_time(_relations(body, xyxy)),
        *_shape(body, xyxy[-1]),
        *_evidence(evidence, body, xyxy[-1]),
        *on_held,
        *_soft(heading),
    ]
    classes = np.array([number_of(label) for label in window.candidates.objects.labels], dtype=np.int64)
    person = np.concatenate([_posture(body), holding, _soft(walking)])
    return Features(np.array(columns, dtype=np.float32).T, classes, person.astype(np.float32), held)


def _body(window: Window) -> _Body:
    keypoints = window.keypoints / (window.torso_px, window.torso_px, 1)
    xyxy = window.person_xyxy / window.torso_px
    head = geometry.head(keypoints, xyxy)
    chest = geometry.mean_seen(keypoints[:, geometry.SHOULDERS], head + np.array([0, 0.4]))
    hands = geometry.hands(keypoints)
    known = hands[..., 2:] > 0
    has_forearm = known & (keypoints[:, geometry.ELBOWS, 2:] > 0)
    places = np.where(known, hands[..., :2], chest[:, None] + (0, 0.9))
    forearms = (places - keypoints[:, geometry.ELBOWS, :2]) * has_forearm
    return _Body(xyxy, head, geometry.facing(keypoints), chest, places, hands[..., 2], forearms, keypoints)


def _length(vectors: Array) -> Array:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def _along(vectors: Array, directions: Array) -> Array:
    return (vectors[..., 0] * directions[..., 0] + vectors[..., 1] * directions[..., 1]) / (_length(directions) + 0.02)


def _soft(lengths: Array) -> Array:
    """Linear within a hand's breadth and logarithmic beyond."""
    return np.arcsinh(8 * lengths) / 2


def _relations(body: _Body, xyxy: Array) -> Array:
    """(R, T, N): how each candidate stands to the hands, the head and the trunk in each frame."""
    centres = geometry.centres(xyxy)
    side = np.where(centres[-1, :, 0] < body.chest[-1, 0], -1, 1)
    offsets_now = _length(centres[-1, :, None] - body.hands[-1])
    nearness = geometry.gaps(xyxy[-1, :, None], body.hands[-1]) + 0.3 * offsets_now + 0.3 * (1 - body.hands_seen[-1])
    near = nearness.argmin(axis=1)
    from_head, from_chest = centres - body.head[:, None], centres - body.chest[:, None]

    rows = []
    for which in (near, 1 - near):
        hand = body.hands[:, which]
        offset, arm = centres - hand, hand - body.chest[:, None]
        rows += [geometry.gaps(xyxy, hand), _length(offset), offset[..., 0] * side, offset[..., 1]]
        rows += [_along(offset, body.forearms[:, which]), arm[..., 0] * side / 2, arm[..., 1] / 2]
    rows += [geometry.gaps(xyxy, body.head[:, None]), from_chest[..., 0] * side / 2, from_chest[..., 1] / 2]
    rows += [_along(body.facing[:, None], from_head) * 2, body.facing[:, None, 0] * side * 2]
    rows += [_length(centres - centres[-1]), _length(body.hands[:, near] - body.hands[-1, near])]
    rows += [_along(body.chest[-1] - body.chest[:, None], from_chest[-1])]
    rows += [_along(body.hands[-1, near] - body.hands[:, near], centres[-1] - body.hands[:, near])]
    seen = [body.hands_seen[:, near], body.hands_seen[:, 1 - near]]
    return np.concatenate([_soft(np.array(rows)), seen])


def _over_time(relations: Array) -> Array:
    """(T * R, N): the newest frame's relations, then each earlier frame's as a change from them."""
    newest = relations[:, -1:]
    return (
        np.concatenate([newest, relations[:, :-1] - newest], axis=1)
        .transpose(1, 0, 2)
        .reshape(relations.shape[0] * relations.shape[1], -1)
    )


def _shape(body: _Body, xyxy: Array) -> list[Array]:
    size, area = geometry.sizes(xyxy) + 0.01, geometry.areas(xyxy) + 1e-4
    person = body.xyxy[-1:]
    shared = geometry.intersections(xyxy, person)[:, 0]
    centres = geometry.centres(xyxy)
    nearest_hand = body.hands[-1, _length(centres[:, None] - body.hands[-1]).argmin(axis=1)]
    return [
        np.log(area) / 2,
        np.log(size[:, 0] / size[:, 1]),
        shared / area,
        shared / (geometry.areas(person) + 1e-4),
        _soft((xyxy[:, 3] - person[0, 3]) / 2),
        _soft((xyxy[:, 1] - body.head[-1, 1]) / 2),
        _soft(_length(centres - body.hands[-1].mean(axis=0))),
        np.log1p(_length((centres - nearest_hand) / size) * 2),
        _soft(geometry.gaps(xyxy, body.chest[-1])),
    ]


def _strength(scores: Array) -> Array:
    return np.log(scores + 0.004) / 2 + 1.5


def _evidence(evidence: Array, body: _Body, xyxy: Array) -> list[Array]:
    """What the memory knows of each candidate, and of the others around it."""
    weight = (evidence["recent"] + evidence["lasting"]) / 2 * ~evidence["held"]
    shared, area = geometry.intersections(xyxy, xyxy), geometry.areas(xyxy) + 1e-6
    np.fill_diagonal(shared, 0)
    alike = shared > 0.3 * (area[:, None] + area - shared)
    around = (shared > 0.8 * area[:, None]) & ~alike
    distance = _length(geometry.centres(xyxy)[:, None] - body.hands[-1]).min(axis=1)
    return [
        *(_strength(evidence[name]) for name in ("score", "recent", "lasting", "peak")),
        *(np.log1p(4 * np.minimum(evidence[name], 4)) / 2 for name in ("age_s", "unseen_s")),
        *(evidence[name] for name in ("hit_rate", "purity", "touch", "born_in_hand", "follow", "carried")),
        *(_soft(evidence[name] / 2) for name in ("hand_travel", "travel")),
        evidence["stand_in"] == 1,
        evidence["stand_in"] == 2,
        *evidence["kinds"].T,
        _strength(alike @ weight),
        _strength(alike @ (weight * evidence["travel"])),
        _strength((around * weight).max(axis=1, initial=0)),
        _strength((around.T * weight).max(axis=1, initial=0)),
        _strength((distance[:, None] > distance) @ weight),
    ]


def _held(evidence: Array, body: _Body, xyxy: Array) -> tuple[Array, Array, Held | None]:
    """How well each candidate fits the class-free boxes at this person's hands, and how strong those are.

    All is zero where there are none, as with another detector.
    """
    near = geometry.gaps(xyxy[:, None], body.hands[-1]).min(axis=1) < 1.2
    rows = np.flatnonzero(evidence["held"] & near)
    if not len(rows):
        return np.zeros((8, len(xyxy))), np.zeros(4), None
    steady = evidence["lasting"] * np.minimum(evidence["age_s"] / 1.5, 1)
    weights = np.array([evidence["score"], evidence["recent"] * evidence["hit_rate"], steady])[:, rows]
    shared, area = geometry.intersections(xyxy[rows], xyxy), geometry.areas(xyxy) + 1e-6
    overlap = shared / (area[rows, None] + area - shared)
    shares = weights**2 / (weights**2).sum(axis=1, keepdims=True).clip(1e-6)
    fits = [*weights @ overlap, *shares @ overlap, shares[1] @ (shared / area), shares[1] @ (shared / area[rows, None])]
    best = weights.max(axis=1)
    return 2 * np.array(fits), np.append(3 * best, 1), Held((fits[0] + fits[1]) / 2, float(best[:2].mean()))


def _posture(body: _Body) -> Array:
    """(G,): what the body alone says about whether it is busy. The higher hand comes first."""
    order = np.argsort(body.hands[-1, :, 1] - body.hands_seen[-1])
    hands, forearms = body.hands[:, order], body.forearms[-1, order]
    arms, size = hands - body.chest[:, None], geometry.sizes(body.xyxy[-1]) + 0.01
    lengths = [
        np.abs(arms[-1, :, 0]) / 2,
        arms[-1, :, 1] / 2,
        np.abs(forearms[:, 0]) / 2,
        forearms[:, 1] / 2,
        _length(hands[-1] - body.head[-1]) / 2,
        _length(np.diff(arms[::2], axis=0)).mean(axis=0),
        _length(arms[-1] - arms[0]),
        _along(body.facing[-1], hands[-1] - body.head[-1]) * 2,
        [_length(hands[-1, 0] - hands[-1, 1]), _length(body.chest[-1] - body.chest[0])],
        [abs(body.facing[-1, 0]) * 2, body.facing[-1, 1] * 4],
        [abs(body.head[-1, 0] - body.chest[-1, 0]), (body.head[-1, 1] - body.chest[-1, 1]) / 2],
    ]
    pairs_seen = body.keypoints[-1, 1:, 2].reshape(-1, 2).mean(axis=1)
    return np.concatenate([_soft(np.concatenate(lengths)), np.log(size), body.hands_seen[-1, order], pairs_seen])
