"""Rules on each label of one recording: was the answer right, and if not, why."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum

import numpy as np

from attention_ros import geometry
from attention_ros.attention.classes import plain
from attention_ros.io.playtime import Playtime
from attention_ros.scene import Array, Gaze, Label, Objects, Result


class Outcome(str, Enum):
    RIGHT = "right"
    NO_PERSON = "no person"
    NEVER_PROPOSED = "object never proposed"
    WRONG_CHOICE = "wrong choice"
    ABSTAINED = "abstained"
    FALSE_ALARM = "false alarm"
    NO_OUTPUT = "no output"


@dataclass(frozen=True, eq=False)
class Verdict:
    """One label against the top answer of the person matched to it.

    `time_s` is None where the recording gave no result for the frame, and `proposed` where its candidates are unknown.
    """

    label: Label
    outcome: Outcome
    time_s: float | None = None
    answer: Objects = field(default_factory=Objects.empty)
    keypoints: Array | None = None
    named: bool = False
    ray: bool = False
    proposed: bool | None = False
    gaze: Gaze | None = None

    @property
    def right(self) -> bool:
        return self.outcome is Outcome.RIGHT


@dataclass(eq=False)
class Judgement:
    """One model on one recording. `verdicts` are in frame order.

    `changes` counts changes of anyone's top answer over `watched_s` seconds of people in view. `answers` holds the
    primary person's top class, empty for nothing, at each frame where it changes.
    """

    verdicts: list[Verdict] = field(default_factory=list)
    changes: int = 0
    watched_s: float = 0.0
    answers: list[tuple[int, str]] = field(default_factory=list)
    frames: int = 0
    size: tuple[int, int] = (1, 1)
    in_3d: bool = False


def judge(results: Iterable[Result], labels: Iterable[Label], iou: float = 0.5) -> Judgement:
    """Judges one recording; `metrics.summarise` takes a list of these."""
    referee = Judge(labels, iou)
    for result in results:
        referee.step(result)
    return referee.finish()


class Judge:
    """Takes results one at a time and keeps none of them, so that several models can share one pass."""

    def __init__(self, labels: Iterable[Label], iou: float, candidates_known: bool = True) -> None:
        self._iou, self._candidates_known = iou, candidates_known
        self._unseen: dict[int, list[Label]] = defaultdict(list)
        for label in labels:
            self._unseen[label.frame].append(label)
        self._judgement, self._playtime = Judgement(), Playtime()
        self._time_s = 0.0
        self._tops: dict[str, str | None] = {}

    def step(self, result: Result) -> None:
        seen, judgement = result.observation, self._judgement
        time_s = self._playtime.at(seen)
        for label in self._unseen.pop(seen.index, ()):
            row = _matched_person(label, result)
            gaze = None if row is None else result.attention[row].gaze
            judgement.verdicts.append(replace(self._rule(label, result, row, time_s), gaze=gaze))
        judgement.in_3d |= result.in_3d
        judgement.frames, judgement.size = max(judgement.frames, seen.index + 1), seen.size
        self._follow_answers(result, time_s)

    def finish(self) -> Judgement:
        """A label whose frame never came has no prediction: a miss, unless nothing was attended."""
        proposed = False if self._candidates_known else None
        self._judgement.verdicts += [
            Verdict(label, Outcome.NO_OUTPUT if len(label.attended) else Outcome.RIGHT, proposed=proposed)
            for labels in self._unseen.values()
            for label in labels
        ]
        self._unseen.clear()
        self._judgement.verdicts.sort(key=lambda verdict: verdict.label.frame)
        return self._judgement

    def _follow_answers(self, result: Result, time_s: float) -> None:
        judgement, tops, primary = self._judgement, {}, ""
        for attention in result.attention:
            attended = attention.attended
            tops[attention.person_id] = (attended.ids[0] or attended.labels[0]) if len(attended) else None
            if attention.person_id == result.primary_id and len(attended):
                primary = attended.labels[0]
        stayed = tops.keys() & self._tops.keys()
        judgement.changes += sum(tops[person] != self._tops[person] for person in stayed)
        judgement.watched_s += len(stayed) * (time_s - self._time_s)
        self._tops, self._time_s = tops, time_s
        if not judgement.answers or judgement.answers[-1][1] != primary:
            judgement.answers.append((result.observation.index, primary))

    def _rule(self, label: Label, result: Result, row: int | None, time_s: float) -> Verdict:
        people, truth = result.observation.people, label.attended
        answer = Objects.empty() if row is None else result.attention[row].attended[:1]
        keypoints = None if row is None else people.keypoints[row]
        if not len(truth):
            return Verdict(label, Outcome.FALSE_ALARM if len(answer) else Outcome.RIGHT, time_s, answer, keypoints)

        hits = self._overlapped(truth, answer)
        proposed = bool(hits.any() or self._overlapped(truth, result.candidates).any())
        known = proposed if self._candidates_known else None
        if row is None or label.person_xyxy is None:
            return Verdict(label, Outcome.NO_PERSON, time_s, proposed=known)
        if hits.any():
            outcome = Outcome.RIGHT
        elif known is False:
            outcome = Outcome.NEVER_PROPOSED
        else:
            outcome = Outcome.WRONG_CHOICE if len(answer) else Outcome.ABSTAINED
        named = any(
            hit and plain(name) == plain(answer.labels[0]) for hit, name in zip(hits, truth.labels, strict=True)
        )
        head = geometry.head(people.keypoints[row], people.xyxy[row])
        ray = bool(len(answer)) and _ray_meets(head, geometry.centres(answer.xyxy[0]), truth.xyxy)
        return Verdict(label, outcome, time_s, answer, keypoints, named, ray, known)

    def _overlapped(self, truth: Objects, boxes: Objects) -> Array:
        """For each true object, whether one of the boxes is on it."""
        return np.asarray((geometry.iou(truth.xyxy, boxes.xyxy) >= self._iou).any(axis=1))


def _matched_person(label: Label, result: Result) -> int | None:
    """The person who overlaps the labelled one most; where nobody is labelled, whoever has the surest answer."""
    if label.person_xyxy is not None:
        return geometry.best_overlap(result.observation.people.xyxy, label.person_xyxy)
    merit = np.array([1 + each.attended.scores[0] if len(each.attended) else 0 for each in result.attention])
    return int(merit.argmax()) if merit.any() else None


def _ray_meets(origin: Array, through: Array, xyxy: Array) -> bool:
    """Whether the half-line meets any of the boxes (Nan et al. 2020, section 7.2), by clipping it to each."""
    direction = through - origin
    direction[direction == 0] = 1e-12
    crossings = (xyxy.reshape(-1, 2, 2) - origin) / direction
    enters, leaves = crossings.min(axis=1).max(axis=1), crossings.max(axis=1).min(axis=1)
    return bool((np.maximum(enters, 0) <= leaves).any())
