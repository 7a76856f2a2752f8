"""Task labels as the targets of the task encoding."""

from collections.abc import Sequence
from typing import Any

import torch

from attention_ros.attention.steps import NO_STEP, Step

TASK_WEIGHT = 0.1  # Equation 8 of Nan et al. (2020)
UNLABELLED = -100


def step_of(example: Any) -> Step:
    return example.task, example.subtask or ""


def extended(known: Sequence[Step], examples: Sequence[Any]) -> list[Step]:
    """The known steps in their places, and after them the new ones in the labels."""
    return [*known, *sorted({step_of(each) for each in examples if each.task} - set(known))] or [NO_STEP]


def numbers(names: Sequence[object], vocabulary: Sequence[object]) -> torch.Tensor:
    places = {name: place for place, name in enumerate(vocabulary)}
    return torch.tensor([places.get(name, UNLABELLED) for name in names])
