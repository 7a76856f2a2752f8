"""Pools verdicts over recordings into figures, with 95% intervals by bootstrap over whole recordings.

Neighbouring frames are nearly copies of each other, so an interval over labels would be far too narrow.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from attention_ros.evaluation import gaze
from attention_ros.evaluation.judge import Judgement, Outcome, Verdict
from attention_ros.evaluation.lead_time import EARLY, lead_times
from attention_ros.scene import PHASES, Array

TITLES = {
    "accuracy": "accuracy",
    "early_accuracy": "early accuracy",
    "idle_accuracy": "idle accuracy",
    "ray_accuracy": "ray accuracy (lenient)",
    "named_accuracy": "accuracy, name right too",
    "candidate_recall": "candidate recall",
    "lead_time_s": "lead time, s",
    "calibration_error": "calibration error",
    "changes_per_minute": "changes a minute",
}

_RESAMPLES = 2000
_BINS = 10

# What each label adds to a share; None where the label has no part in it.
_SHARES: dict[str, Callable[[Verdict, bool], bool | None]] = {
    "accuracy": lambda verdict, attends: verdict.right if attends else None,
    "early_accuracy": lambda verdict, attends: verdict.right if attends and verdict.label.phase in EARLY else None,
    "idle_accuracy": lambda verdict, attends: None if attends else verdict.right,
    "ray_accuracy": lambda verdict, attends: verdict.ray if attends else None,
    "named_accuracy": lambda verdict, attends: verdict.named if attends else None,
    "candidate_recall": lambda verdict, attends: verdict.proposed if attends else None,
}


@dataclass(frozen=True)
class Figure:
    """`value` is None where nothing counts towards it, and `interval` where fewer than two recordings do.

    `count` is what it rests on: labels, contacts for the lead time, and minutes for the changes.
    """

    value: float | None
    interval: tuple[float, float] | None
    count: float


Figures = dict[str, Figure]


@dataclass(frozen=True)
class Summary:
    """The keys of each `Figures` are those of TITLES, and with depth `overall` has those of `gaze.TITLES` too.

    `misses` counts labels by cause.
    """

    overall: Figures
    by_phase: dict[str, Figures]
    by_task: dict[str, Figures]
    misses: dict[str, int]


def summarise(judgements: Sequence[Judgement]) -> Summary:
    """One model's figures, from its judgement on each recording."""
    leads = {verdict: lead for each in judgements for verdict, lead in lead_times(each.verdicts).items()}
    everything = [verdict for judgement in judgements for verdict in judgement.verdicts]

    def where(attribute: str, name: str) -> Figures:
        chosen = [[v for v in each.verdicts if getattr(v.label, attribute) == name] for each in judgements]
        return _figures([verdicts for verdicts in chosen if verdicts], leads)

    overall = _figures([judgement.verdicts for judgement in judgements], leads)
    overall["changes_per_minute"] = _ratio([(each.changes, each.watched_s / 60) for each in judgements])
    overall |= _gaze_figures([judgement.verdicts for judgement in judgements if judgement.in_3d])
    phases, tasks = {v.label.phase for v in everything}, {v.label.task for v in everything if v.label.task}
    causes = Counter(verdict.outcome for verdict in everything if not verdict.right)
    return Summary(
        overall,
        {phase: where("phase", phase) for phase in (*PHASES, "none") if phase in phases},
        {task: where("task", task) for task in sorted(tasks)},
        {outcome.value: causes[outcome] for outcome in Outcome if outcome is not Outcome.RIGHT},
    )


def accuracy(judgements: Iterable[Judgement]) -> Figure:
    return _ratio([_share("accuracy", judgement.verdicts) for judgement in judgements])


def accuracy_gain(judgements: Sequence[Judgement], over: Sequence[Judgement]) -> Figure:
    """The difference in accuracy on the same recordings. Pairing them makes its interval the one to decide by."""
    ours, theirs = (np.array([_share("accuracy", each.verdicts) for each in side]) for side in (judgements, over))
    return _ratio(np.column_stack([ours[:, 0] - theirs[:, 0], ours[:, 1]]))


def _figures(recordings: list[list[Verdict]], leads: dict[Verdict, float]) -> Figures:
    figures = {name: _ratio([_share(name, verdicts) for verdicts in recordings]) for name in _SHARES}
    figures["lead_time_s"] = _ratio([_sum_and_count(map(leads.get, verdicts)) for verdicts in recordings])
    figures["calibration_error"] = _calibration_error(recordings)
    return figures


def _gaze_figures(recordings: list[list[Verdict]]) -> Figures:
    pairs = [[(v.label.gaze, v.gaze) for v in verdicts if v.label.gaze] for verdicts in recordings]
    return {
        name: _ratio([_sum_and_count(measure(*pair) for pair in each) for each in pairs])
        for name, measure in gaze.MEASURES.items()
        if any(pairs)
    }


def _share(name: str, verdicts: list[Verdict]) -> tuple[float, int]:
    return _sum_and_count(_SHARES[name](verdict, len(verdict.label.attended) > 0) for verdict in verdicts)


def _sum_and_count(values: Iterable[float | None]) -> tuple[float, int]:
    counted = [value for value in values if value is not None]
    return sum(counted), len(counted)


def _ratio(sums_and_counts: Sequence[tuple[float, float]] | Array) -> Figure:
    return _bootstrap(np.reshape(sums_and_counts, (-1, 2)), lambda totals: totals[..., 0] / totals[..., 1])


def _calibration_error(recordings: list[list[Verdict]]) -> Figure:
    """Expected calibration error: over bins of the top answer's probability, its mean distance from the share right."""
    rows = np.zeros((len(recordings), _BINS + 1))
    for row, verdicts in zip(rows, recordings, strict=True):
        answered = [(verdict.answer.scores[0], verdict.right) for verdict in verdicts if len(verdict.answer)]
        probability, right = np.reshape(answered, (-1, 2)).T
        bins = np.clip(probability * _BINS, 0, _BINS - 1).astype(int)
        row[:] = *np.bincount(bins, probability - right, _BINS), len(answered)
    return _bootstrap(rows, lambda totals: np.abs(totals[..., :-1]).sum(axis=-1) / totals[..., -1])


def _bootstrap(rows: Array, statistic: Callable[[Array], Array]) -> Figure:
    """`rows` holds sums for each recording, the last being its count; `statistic` works on their totals."""
    rows = rows[rows[:, -1] > 0]
    if not len(rows):
        return Figure(None, None, 0)
    totals, interval = rows.sum(axis=0), None
    if len(rows) > 1:
        drawn = np.random.default_rng(0).multinomial(len(rows), np.full(len(rows), 1 / len(rows)), _RESAMPLES)
        low, high = np.percentile(statistic(drawn @ rows), (2.5, 97.5)).tolist()
        interval = low, high
    return Figure(float(statistic(totals)), interval, float(totals[-1]))
