"""Object memory: detections added up over time into things with stable ids."""

import itertools
import math
from collections import Counter

import numpy as np

from attention_ros import geometry
from attention_ros.attention.candidates import EVIDENCE, Candidates, deserves_name
from attention_ros.attention.classes import kind_of
from attention_ros.attention.moment import Moment
from attention_ros.scene import HELD, Array, Objects

MOST_OBJECTS = 100
_TOUCH_TORSOS = 0.2
_PORTABLE_TORSOS = 1.3
_SAME_OBJECT = 0.3
_DUPLICATE = 0.7
_SETTLE_SCORE = 0.3
_FIRST_STEP_S = 0.2

_TRACK = np.dtype(
    [
        ("id", object),
        ("foreign", bool),  # the detector gave the id
        ("votes", object),  # Counter of class names
        ("label", object),
        ("xyxy", float, (4,)),  # where it was last seen, moved with the camera since
        ("hand", object),  # the hand that was on it then, or ""
        ("from_hand", float, (4,)),  # its box, relative to that hand
        ("with_hand", float),  # running mean of its velocity times the hand's
        ("of_hand", float),  # running mean of the hand's velocity squared
        ("exposed_s", float),  # time unseen with nobody in front of it
        ("evidence", EVIDENCE),
    ]
)


class ObjectMemory:
    """Changes only when the detector looks; `at` carries it forward to any later frame.

    So detections that arrive late are folded in against the frame they were made on. An object that goes missing
    under a hand travels with that hand until it is seen again, in the hand or where it lay.
    """

    def __init__(self) -> None:
        self._ids = map(str, itertools.count(1))
        self.clear()

    def clear(self) -> None:
        self._tracks = np.zeros(0, _TRACK)
        self._looked: Moment | None = None

    def at(self, moment: Moment) -> Candidates:
        tracks, evidence = self._tracks, self._tracks["evidence"]
        lying, in_hand = self._places(moment)
        xyxy = np.where(evidence["carried"][:, None] > 0, in_hand, lying)
        return Candidates(Objects(tuple(tracks["id"]), tuple(tracks["label"]), xyxy, evidence["lasting"]), evidence)

    def fold(self, detections: Objects, moment: Moment) -> None:
        """Takes in one look, made at `moment`. Only its strongest MOST_OBJECTS boxes count."""
        step_s = moment.time_s - self._looked.time_s if self._looked else _FIRST_STEP_S
        if step_s <= 0:
            return
        by_score = np.argsort(-detections.scores, kind="stable")
        detections = detections[[row for row in by_score if detections.labels[row].lower() != "person"][:MOST_OBJECTS]]
        lying, in_hand = self._places(moment)
        rows, columns = self._match(detections, lying, in_hand)
        fresh = np.setdiff1d(np.arange(len(detections)), columns)

        # Concatenating copies the tracks, so candidates handed out earlier stay as they were.
        tracks = np.concatenate([self._tracks, self._born(detections[fresh])], dtype=_TRACK)
        tracks["xyxy"][: len(lying)] = lying
        _weigh_motion(tracks, rows, detections.xyxy[columns], in_hand[rows], moment, step_s)
        rows, columns = np.append(rows, np.arange(len(lying), len(tracks))), np.append(columns, fresh)
        seen = detections[columns]
        _place(tracks, rows, seen)
        _add_evidence(tracks, rows, seen, step_s)
        _vote(tracks, rows, seen, step_s)
        tracks["evidence"]["named"] = deserves_name(tracks["evidence"])
        _hand_over(tracks, moment, step_s)
        _settle_in_hand(tracks)
        self._tracks, self._looked = _worth_keeping(tracks, moment, step_s), moment

    def _places(self, moment: Moment) -> tuple[Array, Array]:
        """Where each object is if it lay still, and where if its hand took it along: two (N, 4)."""
        tracks = self._tracks
        lying = moment.view.since(self._looked.view).move(tracks["xyxy"]) if self._looked else tracks["xyxy"]
        in_hand = lying.copy()
        for name, hand in zip(moment.hand_names, moment.hands, strict=True):
            if hand[2] > 0:
                held = tracks["hand"] == name
                in_hand[held] = tracks["from_hand"][held] + hand[[0, 1, 0, 1]]
        return lying, in_hand

    def _match(self, detections: Objects, lying: Array, in_hand: Array) -> tuple[Array, Array]:
        tracks = self._tracks
        evidence, labels = tracks["evidence"], np.array(detections.labels, dtype=object)
        same_name = tracks["label"][:, None] == labels
        # Faint clutter on the spot that a carried object has left must not call it back.
        could_be_it = same_name | (detections.scores > 0.5 * (evidence["lasting"] * evidence["carried"])[:, None])
        overlap = np.maximum(geometry.iou(lying, detections.xyxy) * could_be_it, geometry.iou(in_hand, detections.xyxy))
        overlap *= evidence["held"][:, None] == (labels == HELD)
        # An established object and a strong detection get each other first, before the weak boxes around them.
        standing = np.sqrt(evidence["lasting"][:, None] * np.clip(detections.scores, 0, 1))
        affinity = (overlap >= _SAME_OBJECT) * (overlap + 0.15 * same_name + 0.5 * standing)
        ids = np.array(detections.ids, dtype=object)
        by_id = tracks["foreign"][:, None] | (ids != "")
        return geometry.best_pairs(np.where(by_id, tracks["id"][:, None] == ids, affinity), _SAME_OBJECT)

    def _born(self, detections: Objects) -> Array:
        tracks = np.zeros(len(detections), _TRACK)
        tracks["id"] = [given or next(self._ids) for given in detections.ids]
        tracks["foreign"] = [given != "" for given in detections.ids]
        tracks["votes"] = [Counter() for _ in detections.ids]
        tracks["hand"], tracks["xyxy"] = "", detections.xyxy
        tracks["evidence"]["held"] = [label == HELD for label in detections.labels]
        return tracks


def _rate(step_s: float, time_constant_s: float) -> float:
    """The weight of the newest look in a running mean, whatever the detector's pace."""
    return 1 - math.exp(-step_s / time_constant_s)


def _weigh_motion(tracks: Array, rows: Array, seen_xyxy: Array, in_hand: Array, moment: Moment, step_s: float) -> None:
    """Regresses each object's motion since it was last seen on that of the hand that was on it."""
    evidence, before = tracks["evidence"], geometry.centres(tracks["xyxy"][rows])
    torso_px = moment.torso_px.max() if len(moment.people) else np.inf
    per_second = 1 / (torso_px * (evidence["unseen_s"][rows, None] + step_s))
    own, hand = ((geometry.centres(xyxy) - before) * per_second for xyxy in (seen_xyxy, in_hand))
    rate = _rate(step_s, 0.8)
    for column, value in (
        (tracks["with_hand"], (own * hand).sum(axis=1)),
        (tracks["of_hand"], (hand * hand).sum(axis=1)),
        (evidence["travel"], np.hypot(*own.T)),
    ):
        column[rows] += rate * (np.clip(value, -2, 2) - column[rows])
    evidence["follow"] = np.clip(tracks["with_hand"] / (tracks["of_hand"] + 0.02), -1, 1.5)
    evidence["hand_travel"] = np.sqrt(tracks["of_hand"])


def _place(tracks: Array, rows: Array, seen: Objects) -> None:
    """A detection much weaker than what is known of a still object shifts its box only a little."""
    known, evidence = tracks["xyxy"][rows], tracks["evidence"][rows]
    trust = np.clip(seen.scores / np.maximum(evidence["lasting"], 1e-3), 0.3, 1)
    trust[tracks["hand"][rows] != ""] = 1
    tracks["xyxy"][rows] = known + trust[:, None] * (seen.xyxy - known)


def _add_evidence(tracks: Array, rows: Array, seen: Objects, step_s: float) -> None:
    evidence = tracks["evidence"]
    evidence["score"] = 0
    evidence["score"][rows] = np.clip(seen.scores, 1e-3, 1)
    found = evidence["score"] > 0
    evidence["age_s"] += step_s
    evidence["unseen_s"] = np.where(found, 0, evidence["unseen_s"] + step_s)
    for name, value, time_constant_s in (
        ("recent", evidence["score"], 0.5),
        ("lasting", evidence["score"], 3.0),
        ("hit_rate", found, 2.0),
    ):
        # A young object's mean is over its own life, so that it does not start from zero.
        rate = np.maximum(_rate(step_s, time_constant_s), step_s / evidence["age_s"])
        evidence[name] += rate * (value - evidence[name])
    evidence["peak"] = np.maximum(evidence["score"], evidence["peak"] * (1 - _rate(step_s, 10.0)))


def _vote(tracks: Array, rows: Array, seen: Objects, step_s: float) -> None:
    evidence, keep = tracks["evidence"], 1 - _rate(step_s, 10.0)
    weights = evidence["score"][rows] * step_s
    labels, purities, totals = [], [], []
    for votes, label, weight in zip(tracks["votes"][rows], seen.labels, weights.tolist(), strict=True):
        for name in list(votes):
            votes[name] *= keep
        votes[label] += weight
        if len(votes) > 8:
            del votes[min(votes, key=votes.get)]
        labels.append(max(votes, key=votes.get))
        totals.append(votes.total())
        purities.append(votes[labels[-1]] / totals[-1])
    tracks["label"][rows], evidence["purity"][rows] = labels, purities
    share = np.minimum(weights / totals, 1)
    evidence["kinds"][rows] *= 1 - share[:, None]
    evidence["kinds"][rows, np.array([kind_of(label) for label in seen.labels], dtype=int)] += share


def _hand_over(tracks: Array, moment: Moment, step_s: float) -> None:
    """Notes which hand is on each object, and decides whether the object goes with it."""
    evidence = tracks["evidence"]
    found = evidence["score"] > 0
    touched = np.zeros(len(tracks), dtype=bool)
    tracks["hand"][found] = ""
    if len(moment.people):
        torso_px = np.repeat(moment.torso_px, 2)
        reach = geometry.gaps(tracks["xyxy"][:, None], moment.hands[:, :2]) / torso_px
        reach[:, moment.hands[:, 2] < geometry.SEEN] = np.inf
        off_centre = np.linalg.norm(geometry.centres(tracks["xyxy"])[:, None] - moment.hands[:, :2], axis=-1) / torso_px
        nearest = (reach + 0.1 * off_centre).argmin(axis=1)
        touched = reach[np.arange(len(tracks)), nearest] < _TOUCH_TORSOS
        portable = np.sqrt(geometry.areas(tracks["xyxy"])) < _PORTABLE_TORSOS * torso_px[nearest]
        taken = touched & portable & (tracks["hand"] == "") & (evidence["unseen_s"] < 0.5)
        tracks["hand"][taken] = np.array(moment.hand_names, dtype=object)[nearest[taken]]
        tracks["from_hand"][taken] = tracks["xyxy"][taken] - moment.hands[nearest[taken]][:, [0, 1, 0, 1]]

    in_hand = tracks["hand"] != ""
    newborn = evidence["age_s"] <= step_s
    evidence["born_in_hand"][newborn] = in_hand[newborn]
    stayed_behind = (evidence["hand_travel"] > 0.25) & (evidence["follow"] < 0.2)
    # One miss says little about an object that is often missed, or that this hand has brushed past before.
    vanished = ~found & (~stayed_behind | (evidence["hit_rate"] > 0.7))
    evidence["carried"] = in_hand & ((evidence["follow"] > 0.4) | vanished)
    evidence["touch"] += _rate(step_s, 2.0) * ((touched | (evidence["carried"] > 0)) - evidence["touch"])


def _settle_in_hand(tracks: Array) -> None:
    """A named object that is carried unseen takes the place of a class-free box of its size in the same hand."""
    evidence = tracks["evidence"]
    for row in np.flatnonzero(evidence["named"] & (evidence["carried"] > 0) & (evidence["score"] == 0)):
        ratio = geometry.areas(tracks["xyxy"]) / max(geometry.areas(tracks["xyxy"][row]), 1e-9)
        fit = (
            evidence["score"]
            * evidence["held"]
            * (tracks["hand"] == tracks["hand"][row])
            * (ratio > 0.25)
            * (ratio < 4)
        )
        if fit.max() >= _SETTLE_SCORE:
            tracks["from_hand"][row] = tracks["from_hand"][fit.argmax()]


def _worth_keeping(tracks: Array, moment: Moment, step_s: float) -> Array:
    """The better an object was seen, the longer it is kept; time behind a person counts a fifth."""
    evidence = tracks["evidence"]
    covered = geometry.intersections(tracks["xyxy"], moment.people.xyxy).max(axis=1, initial=0)
    hidden = (covered > 0.6 * geometry.areas(tracks["xyxy"])) & (evidence["peak"] > 0.2)
    found = evidence["score"] > 0
    tracks["exposed_s"] = np.where(found, 0, tracks["exposed_s"] + step_s * np.where(hidden, 0.2, 1))
    alive = tracks["exposed_s"] < 0.7 + 10 * evidence["peak"] * np.minimum(evidence["age_s"] - evidence["unseen_s"], 1)

    alive &= ~evidence["held"] | (evidence["unseen_s"] < 1)

    # Of two tracks on one spot, the unseen one goes if the other is better known.
    resting = (evidence["carried"] == 0) & ~evidence["held"]
    outranked = (geometry.iou(tracks["xyxy"], tracks["xyxy"]) > _DUPLICATE) & (
        evidence["peak"][:, None] < evidence["peak"]
    )
    alive &= found | tracks["foreign"] | ~resting | ~(outranked & resting).any(axis=1)
    rows = np.flatnonzero(alive)
    worth = (
        evidence["lasting"][rows] + evidence["score"][rows] + 0.05 * evidence["touch"][rows] + evidence["held"][rows]
    )
    return tracks[np.sort(rows[np.argsort(-worth, kind="stable")[:MOST_OBJECTS]])]
