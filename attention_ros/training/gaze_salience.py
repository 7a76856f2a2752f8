"""Trains the salience networks to pick the true candidate, given what the paper's model makes of each frame."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from attention_ros.gaze.gaussians import log_softmax
from attention_ros.gaze.inference import WEIGHTS, frame_scores
from attention_ros.gaze.salience import LAYERS, MEMBERS, Salience
from attention_ros.gaze.switching import Switching
from attention_ros.scene import Array
from attention_ros.training.gaze_examples import Example

_PASSES, _BATCH, _MOST_UPDATES = 8, 64, 6000
_LEARNING_RATE, _WEIGHT_DECAY, _DROPOUT = 6e-3, 0.4, 0.2
_NEAR_DIRECTION, _NEAR_POINT_M = 0.1, 0.25


def fit(examples: Sequence[Example], theta: Switching, seed: int) -> Salience:
    generator = torch.Generator().manual_seed(seed)
    layers = Salience(**{name: _fresh(*shape, generator) for name, shape in LAYERS.items()})
    person, candidates, given, wanted, in_view = (
        torch.from_numpy(np.array(column)) for column in zip(*(_row(each, theta) for each in examples), strict=True)
    )
    updates = min(_PASSES * len(examples) // _BATCH + 30, _MOST_UPDATES)
    optimiser = torch.optim.AdamW(layers, _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, updates + 1, pct_start=0.1)

    def dropout(values: torch.Tensor) -> torch.Tensor:
        return values * (torch.rand(MEMBERS, *values.shape[-2:], generator=generator) > _DROPOUT) / (1 - _DROPOUT)

    for _ in range(updates):
        rows = torch.randint(len(examples), (_BATCH,), generator=generator)
        choice, shown = layers.logits(person[rows], candidates[rows].float(), dropout).unbind(-1)
        misjudged = functional.binary_cross_entropy_with_logits(shown, in_view[rows].expand_as(shown), reduction="none")
        loss = (wanted[rows] * (misjudged - (choice + given[rows]).log_softmax(-1))).sum(-1).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return Salience(*(layer.detach().numpy() for layer in layers))


def _fresh(inputs: int, outputs: int, generator: torch.Generator) -> torch.Tensor:
    return (torch.randn(MEMBERS, inputs + 1, outputs, generator=generator) * 0.6 / inputs**0.5).requires_grad_()


def _row(example: Example, theta: Switching) -> tuple[Array, ...]:
    """Candidates share the credit by how near they come to the true direction and point."""
    evidence, truth = example.evidence, example.truth
    given = WEIGHTS.frame * frame_scores(theta, evidence.y, evidence.pose.phi, evidence.cubes)
    merit = -((evidence.y - example.y) ** 2).sum(axis=1) / (2 * _NEAR_DIRECTION**2)
    if truth.point is not None:
        merit -= np.fmin(np.linalg.norm(evidence.candidates.points_m - truth.point, axis=1), 1) / _NEAR_POINT_M
    numbers = np.logaddexp.reduce(given), np.exp(log_softmax(merit)), [truth.point is not None]
    return evidence.person_cues, evidence.candidate_cues, *(np.array(each, np.float32) for each in numbers)
