"""How long before contact the right object was named."""

from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from attention_ros import geometry
from attention_ros.evaluation.judge import Verdict

EARLY = ("approach", "reach")
MAX_LABEL_GAP_S = 0.5

_SAME_PERSON = 0.05


def lead_times(verdicts: list[Verdict]) -> dict[Verdict, float]:
    """Seconds for which the answer had been right without a break, at each first `use` after an early label.

    Labels further apart than MAX_LABEL_GAP_S say nothing of the time between them, so sparse labels give no contacts.
    """
    right_since: dict[Verdict, float] = {}
    leads = {}
    for before, after in _successive(verdicts):
        if before.time_s is None or after.time_s is None or after.time_s - before.time_s > MAX_LABEL_GAP_S:
            continue
        if before.label.phase in EARLY:
            since_s = right_since.get(before, before.time_s) if before.right else after.time_s
            right_since[after] = since_s
            if after.label.phase == "use":
                leads[after] = after.time_s - since_s
    return leads


def _successive(verdicts: list[Verdict]) -> Iterator[tuple[Verdict, Verdict]]:
    """Each label with the same person's next one. Labels carry no ids, so several people are told apart by box."""
    seen = (verdict for verdict in verdicts if verdict.label.person_xyxy is not None)
    frames = (list(group) for _, group in groupby(seen, key=lambda verdict: verdict.label.frame))
    for earlier, later in pairwise(frames):
        if len(earlier) == len(later) == 1:
            yield earlier[0], later[0]
            continue
        boxes = (np.array([verdict.label.person_xyxy for verdict in group]) for group in (earlier, later))
        for row, column in zip(*geometry.best_pairs(geometry.iou(*boxes), _SAME_PERSON), strict=True):
            yield earlier[row], later[column]
