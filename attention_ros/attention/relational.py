"""The default model: a small trained network over the window's skeleton and candidates."""

from typing import Literal

import numpy as np
from pydantic import BaseModel

from attention_ros.attention import features
from attention_ros.attention.model import Belief
from attention_ros.attention.steps import Step, marginals, tasks_of
from attention_ros.attention.trust import trusting
from attention_ros.attention.window import Window
from attention_ros.runtime import WeightsFile
from attention_ros.scene import PHASES


class Card(BaseModel):
    """What a weights file says about itself, in its ONNX metadata."""

    model: Literal["relational"]
    version: Literal[1]
    steps: list[Step]


class Relational:
    steadied = True
    needs_pictures = False

    def __init__(self, file: WeightsFile) -> None:
        self._session, self.card, self.name = file.session, file.card(Card), file.identity()
        self.tasks = tuple(task for task in tasks_of(self.card.steps) if task)

    def believe(self, window: Window, known_task: str) -> Belief:
        if not len(window.candidates):
            return Belief(np.zeros(0))
        task = np.array([tasks_of(self.card.steps).index(known_task) + 1 if known_task else 0])
        candidates, classes, person, held = features.describe(window)
        inputs = {"candidates": candidates, "classes": classes, "person": person, "task": task}
        choice, phase, step = self._session.run(None, inputs)
        choice, phase, score_power = trusting(choice, phase, held)
        if known_task:
            step = (step + 1e-9) * [task == known_task for task, _ in self.card.steps]
        phases = dict(zip(PHASES, (phase * (1 - choice[-1])).tolist(), strict=True))
        return Belief(choice[:-1].astype(float), phases, *marginals(self.card.steps, step), score_power=score_power)
