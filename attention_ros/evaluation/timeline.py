"""Truth against prediction along a recording, as bands of spans for the report."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import NamedTuple

from attention_ros.evaluation.judge import Judgement, Verdict

_COLUMNS = 400
"""A longer recording is drawn in this many steps, each showing what most of its frames show."""

_Mark = tuple[str, str]


class Span(NamedTuple):
    """`left` and `width` are percentages. `kind` picks the colour."""

    left: float
    width: float
    kind: str
    text: str
    frame: int


def truth_bands(judgement: Judgement, frames: int) -> list[list[Span]]:
    """One band for each person labelled at the same time."""
    return _bands(judgement, frames, lambda verdict: (verdict.label.phase, ", ".join(verdict.label.attended.labels)))


def outcome_bands(judgement: Judgement, frames: int) -> list[list[Span]]:
    return _bands(judgement, frames, lambda verdict: (verdict.outcome.value, ""))


def answer_band(judgement: Judgement, frames: int) -> list[Span]:
    """The primary person's answer, on unlabelled frames too."""
    answers = sorted(judgement.answers)
    starts = [frame for frame, _ in answers]
    samples = range(starts[0], judgement.frames, max(frames // (4 * _COLUMNS), 1)) if starts else ()
    names = ((frame, answers[bisect_right(starts, frame) - 1][1]) for frame in samples)
    return _spans(((frame, ("answer", name)) for frame, name in names if name), frames)


def _bands(judgement: Judgement, frames: int, mark: Callable[[Verdict], _Mark]) -> list[list[Span]]:
    lanes = defaultdict(list)
    for frame, verdicts in groupby(judgement.verdicts, key=lambda verdict: verdict.label.frame):
        for lane, verdict in enumerate(verdicts):
            lanes[lane].append((frame, mark(verdict)))
    return [_spans(marks, frames) for marks in lanes.values()]


def _spans(marks: Iterable[tuple[int, _Mark]], frames: int) -> list[Span]:
    count = min(frames, _COLUMNS)
    columns: dict[int, Counter[_Mark]] = defaultdict(Counter)
    for frame, mark in marks:
        columns[frame * count // frames][mark] += 1
    winners = [(column, votes.most_common(1)[0][0]) for column, votes in columns.items()]
    spans = []
    # Along a run of neighbouring columns, the column less its place in the list stays the same.
    for (_, (kind, text)), run in groupby(enumerate(winners), key=lambda item: (item[1][0] - item[0], item[1][1])):
        run_columns = [column for _, (column, _) in run]
        left, width = (round(100 * value / count, 2) for value in (run_columns[0], len(run_columns)))
        spans.append(Span(left, width, kind, text, -(-run_columns[0] * frames // count)))
    return spans
