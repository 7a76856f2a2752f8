"""Fitting the held-object head to labelled pictures."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from attention_ros.perception.held import Card
from attention_ros.perception.patches import GRID
from attention_ros.training import sources, weights_file
from attention_ros.training.held_examples import Example, targets_of
from attention_ros.training.held_network import BODY_MAPS, TOKEN, Head, Heads, loss_of
from attention_ros.training.loop import Plan, Run, Source, optimise

FROM_SCRATCH = Plan(members=2, updates=1400, batch=24, learning_rate=4e-3, weight_decay=1.0)
FINE_TUNING = replace(FROM_SCRATCH, updates=200, learning_rate=1e-3)
read = sources.for_held


def train(sources: Sequence[Source[Example]], start: Path | None, plan: Plan, run: Run) -> Heads:
    torch.manual_seed(run.seed)
    heads = Heads([Head() for _ in range(plan.members)])
    if start:
        weights_file.load_into(heads, start)
    optimise(heads.members, _loss, sources, plan, run)
    return heads


def _loss(member: Head, examples: Sequence[Example], rng: np.random.Generator) -> torch.Tensor:
    columns = zip(*((example.tokens, example.body, *targets_of(example)) for example in examples), strict=True)
    tokens, body, *targets = (torch.from_numpy(np.stack(column)).float() for column in columns)
    return loss_of(*member(tokens, body), *targets)


def save(heads: Heads, path: Path) -> None:
    inputs = {"tokens": torch.zeros(1 + GRID * GRID, TOKEN), "body": torch.zeros(BODY_MAPS, GRID, GRID)}
    weights_file.save(heads, inputs, Card(model="held", version=1), path)
