"""The relational network."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from attention_ros.attention.classes import NAMES
from attention_ros.scene import PHASES

WIDTH = 64


class Logits(NamedTuple):
    choice: Tensor  # (B, N + 1); the last is for attending to nothing
    phase: Tensor  # (B, phases)
    step: Tensor  # (B, steps), one for each pair of task and sub-task


def _layers(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, WIDTH), nn.SiLU(), nn.Linear(WIDTH, outputs))


class Member(nn.Module):
    """Scores each candidate alone, pools the likely ones into a picture of the scene, and scores them again in it.

    The task branch is that of Nan et al. (2020): a feature trained to name task and sub-task (equations 3 and 4)
    is summed back into the one that decides (equation 5).
    """

    def __init__(self, candidate_features: int, person_features: int, tasks: int, steps: int) -> None:
        super().__init__()
        self.person_features = person_features
        self.relations = nn.Linear(candidate_features, WIDTH)
        self.classes = nn.Embedding(len(NAMES) + 1, WIDTH)
        self.candidate = _layers(WIDTH, WIDTH)
        self.alone = nn.Linear(WIDTH, 1)
        self.scene = _layers(WIDTH + person_features + 1, WIDTH)
        self.known_task = nn.Embedding(tasks + 1, WIDTH)
        self.task_branch = _layers(WIDTH, WIDTH)
        self.step = nn.Linear(WIDTH, steps)
        self.phase = nn.Linear(WIDTH, len(PHASES))
        self.query = nn.Linear(WIDTH, WIDTH)
        self.in_scene = nn.Linear(WIDTH, 1)
        self.nothing = _layers(WIDTH, 1)
        for embedding in (self.classes, self.known_task):
            nn.init.normal_(embedding.weight, std=0.02)

    def forward(self, candidates: Tensor, classes: Tensor, person: Tensor, task: Tensor, padding: Tensor) -> Logits:
        """Takes (B, N, F), (B, N), (B, G), (B,) with 0 for an unknown task, and (B, N) that is 0 or very negative."""
        each = nn.functional.silu(self.relations(candidates) + self.classes(classes))
        each = each + self.candidate(each)
        alone = self.alone(each)[..., 0] + padding
        pooled = (alone.softmax(dim=1)[:, None] @ each)[:, 0]
        scene = self.scene(torch.cat([pooled, person, alone.logsumexp(dim=1, keepdim=True) / 4], dim=1))
        scene = scene + self.known_task(task)
        task_driven = self.task_branch(scene)
        fused = scene + task_driven
        in_scene = self.in_scene(nn.functional.silu(each + self.query(fused)[:, None]))[..., 0]
        return Logits(
            torch.cat([alone + in_scene, self.nothing(fused)], dim=1), self.phase(fused), self.step(task_driven)
        )


class Network(nn.Module):
    """Members that were trained apart. Their mean is better calibrated than any one of them."""

    def __init__(self, members: Sequence[Member], steps: Sequence[tuple[str, str]]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)
        self.steps = list(steps)

    def forward(self, candidates: Tensor, classes: Tensor, person: Tensor, task: Tensor) -> tuple[Tensor, ...]:
        """The probabilities of choice, phase and step for one person."""
        inputs = candidates[None], classes[None], person[None], task, torch.zeros(1, 1)
        answers = zip(*(member(*inputs) for member in self.members), strict=True)
        return tuple(torch.cat(logits).softmax(dim=1).mean(dim=0) for logits in answers)
