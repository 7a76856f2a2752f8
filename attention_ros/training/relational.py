"""The relational network's loss, batches and training."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, dropout

from attention_ros.attention.relational import Card
from attention_ros.attention.steps import Step, tasks_of
from attention_ros.runtime import WeightsFile
from attention_ros.scene import PHASES
from attention_ros.training import sources, weights_file
from attention_ros.training.loop import Plan, Run, Source, all_examples, optimise
from attention_ros.training.relational_examples import Example
from attention_ros.training.relational_network import Logits, Member, Network
from attention_ros.training.steps import TASK_WEIGHT, UNLABELLED, extended, numbers, step_of

FROM_SCRATCH = Plan(members=3, updates=3000, batch=96, learning_rate=4e-3, weight_decay=0.1)
FINE_TUNING = replace(FROM_SCRATCH, updates=400, learning_rate=1.5e-3)
read = sources.for_relational
_PHASE_WEIGHT = 0.3
_CLASS_DROPOUT = 0.3
_FEATURE_DROPOUT = 0.05
_TASK_KNOWN = 0.25


class Targets(NamedTuple):
    rightness: Tensor  # (B, N + 1), the last for attending to nothing
    phase: Tensor
    step: Tensor


def loss_of(logits: Logits, targets: Targets) -> Tensor:
    """Summed over the batch. Any right box will do, so the probabilities of the right ones are added up."""
    choice = -(logits.choice.log_softmax(dim=1) + targets.rightness.clamp(min=1e-6).log()).logsumexp(dim=1)
    phase = cross_entropy(logits.phase, targets.phase, reduction="sum", ignore_index=UNLABELLED)
    step = cross_entropy(logits.step, targets.step, reduction="sum", ignore_index=UNLABELLED)
    return choice.sum() + _PHASE_WEIGHT * phase + TASK_WEIGHT * step


def train(sources: Sequence[Source[Example]], start: Path | None, plan: Plan, run: Run) -> Network:
    """Goes on from the weights at `start`, or begins afresh. New tasks in the labels are added to those it knows."""
    examples = all_examples(sources)
    steps = extended(WeightsFile(start).card(Card).steps if start else [], examples)
    first = examples[0].features
    torch.manual_seed(run.seed)
    sizes = first.candidates.shape[1], len(first.person), len(tasks_of(steps)), len(steps)
    network = Network([Member(*sizes) for _ in range(plan.members)], steps)
    if start:
        weights_file.load_into(network, start)

    def loss(member: Member, drawn: list[Example], rng: np.random.Generator) -> Tensor:
        # Examples with few candidates go together, or most of the work would be on padding.
        drawn.sort(key=lambda example: len(example.rightness))
        parts = [_batch(part, steps, rng) for part in (drawn[: len(drawn) // 2], drawn[len(drawn) // 2 :])]
        return torch.stack([loss_of(member(*inputs), targets) for inputs, targets in parts]).sum() / len(drawn)

    optimise(network.members, loss, sources, plan, run)
    return network


def save(network: Network, path: Path) -> None:
    member = network.members[0]
    inputs = {
        "candidates": torch.zeros(3, member.relations.in_features),
        "classes": torch.zeros(3, dtype=torch.int64),
        "person": torch.zeros(member.person_features),
        "task": torch.zeros(1, dtype=torch.int64),
    }
    card = Card(model="relational", version=1, steps=network.steps)
    weights_file.save(network, inputs, card, path, ragged=("candidates", "classes"))


def _batch(
    examples: Sequence[Example], steps: Sequence[Step], rng: np.random.Generator
) -> tuple[tuple[Tensor, ...], Targets]:
    size, most = len(examples), max(len(example.rightness) for example in examples)
    candidates = np.zeros((size, most, examples[0].features.candidates.shape[1]), np.float16)
    classes, padding = np.zeros((size, most), np.int64), np.full((size, most), -1e4, np.float32)
    rightness = np.zeros((size, most + 1), np.float32)
    for row, example in enumerate(examples):
        count = len(example.rightness)
        candidates[row, :count], classes[row, :count], padding[row, :count] = *example.features[:2], 0
        if example.phase == "none":
            rightness[row, -1] = 1
        else:  # Where no candidate is right, all that can be learned is that something is attended.
            rightness[row, :count] = example.rightness if example.rightness.any() else 1
    classes *= rng.random(classes.shape) > _CLASS_DROPOUT

    task = (numbers([example.task for example in examples], tasks_of(steps)) + 1).clamp(min=0)
    person = torch.from_numpy(np.stack([example.features.person for example in examples]))
    inputs = (
        torch.from_numpy(candidates).float(),
        torch.from_numpy(classes),
        dropout(person, _FEATURE_DROPOUT),
        task * torch.from_numpy(rng.random(size) < _TASK_KNOWN),
        torch.from_numpy(padding),
    )
    phase = numbers([example.phase for example in examples], PHASES)
    step = numbers(list(map(step_of, examples)), steps)
    return inputs, Targets(torch.from_numpy(rightness), phase, step)
