"""The interface behind which every attention model stands."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from attention_ros.attention.window import Window
from attention_ros.scene import Array


@dataclass(frozen=True, eq=False)
class Belief:
    """`probabilities` (N,) are one for each candidate; what they leave of 1 is for attending to nothing.

    `heat` is a square map from 0 to 1 that covers the whole picture.
    """

    probabilities: Array
    phase: Mapping[str, float] = field(default_factory=dict)
    task: Mapping[str, float] = field(default_factory=dict)
    subtask: Mapping[str, float] = field(default_factory=dict)
    heat: Array | None = None
    score_power: float = 1.0  # The answer is chosen first, and then its probability is raised to this.


class Model(Protocol):
    name: str
    tasks: tuple[str, ...]
    """The tasks that a planner may name as known."""
    steadied: bool
    """Whether its beliefs are smoothed over time. Baselines are reported as they are."""
    needs_pictures: bool
    """Whether each window must come with its `bgr`."""

    def believe(self, window: Window, known_task: str) -> Belief: ...
