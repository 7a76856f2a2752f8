"""The default model: a small trained network over the window's skeleton and candidates."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel

from attention_ros import models
from attention_ros.attention import features
from attention_ros.attention.model import Belief
from attention_ros.attention.window import Window
from attention_ros.runtime import open_session, read_card
from attention_ros.scene import PHASES

SHIPPED = models.FOLDER / "relational.onnx"


class Card(BaseModel):
    """What a weights file says about itself, in its ONNX metadata."""

    model: Literal["relational"]
    version: Literal[1]
    steps: list[tuple[str, str]]
    """The pairs of task and sub-task that it tells apart."""


def tasks_of(steps: Sequence[tuple[str, str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(task for task, _ in steps))


class Relational:
    steadied = True

    def __init__(self, path: Path = SHIPPED) -> None:
        self._session = open_session(path)
        self.card = read_card(self._session, Card, path)
        self.name = f"relational@{hashlib.sha256(path.read_bytes()).hexdigest()[:8]}"
        self.tasks = tuple(task for task in tasks_of(self.card.steps) if task)

    def believe(self, window: Window, known_task: str) -> Belief:
        if not len(window.candidates):
            return Belief(np.zeros(0))
        task = np.array([tasks_of(self.card.steps).index(known_task) + 1 if known_task else 0])
        choice, phase, step = self._session.run(None, {**features.describe(window)._asdict(), "task": task})
        if known_task:
            step = (step + 1e-9) * [task == known_task for task, _ in self.card.steps]
        tasks: dict[str, float] = {}
        subtasks: dict[str, float] = {}
        for (task_name, subtask), probability in zip(self.card.steps, (step / step.sum()).tolist(), strict=True):
            if task_name:
                tasks[task_name] = tasks.get(task_name, 0) + probability
                subtasks[subtask] = subtasks.get(subtask, 0) + probability
        phases = dict(zip(PHASES, (phase * (1 - choice[-1])).tolist(), strict=True))
        return Belief(choice[:-1].astype(float), phases, tasks, subtasks)
