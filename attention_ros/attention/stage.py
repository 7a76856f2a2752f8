"""The attention stage: people and detections in, attended objects out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from attention_ros import geometry
from attention_ros.attention.answer import Answerer
from attention_ros.attention.catalogue import load_model
from attention_ros.attention.classes import plain
from attention_ros.attention.context import Context
from attention_ros.errors import UserError
from attention_ros.scene import Array, Attention, Depth, Frame, Objects, Observation, People, Result
from attention_ros.settings import AttentionSettings

if TYPE_CHECKING:
    from attention_ros.gaze.sighting import Space
    from attention_ros.gaze.stage import GazeStage

MOST_PEOPLE = 32
_FORGET_PERSON_S = 1.0


class AttentionStage:
    """One stage serves one stream. Past MOST_PEOPLE in a frame, the smallest get an empty answer.

    With `hindsight`, it keeps what `in_hindsight` needs, which grows with the stream.
    """

    def __init__(self, settings: AttentionSettings, hindsight: bool = False) -> None:
        self._model = load_model(settings.model)
        self._hindsight = hindsight
        self._gaze: GazeStage | None = None
        self._settings = settings.model_copy(update={"gaze_weights": ""})
        self.settings = settings
        self._context = Context()
        self._answerers: dict[str, Answerer] = {}
        self._primary_id: str | None = None

    @property
    def model_name(self) -> str:
        return self._model.name

    @property
    def needs_pictures(self) -> bool:
        return self._model.needs_pictures

    @property
    def settings(self) -> AttentionSettings:
        """May be replaced while running; only `model` is fixed."""
        return self._settings

    @settings.setter
    def settings(self, settings: AttentionSettings) -> None:
        if settings.task and settings.task not in self._model.tasks:
            known = ", ".join(self._model.tasks) or "none"
            raise UserError(f"bad setting task: {self.model_name} does not know '{settings.task}' (it knows: {known})")
        if settings.gaze_weights != self._settings.gaze_weights:
            self._gaze = self._load_gaze(settings.gaze_weights)
        self._settings = settings

    def remember(self, detections: Objects, stamp_ns: int) -> None:
        """Takes detections that arrive apart from their frame. They count from the next step not before them."""
        self._context.remember(detections, stamp_ns)

    def step(self, observation: Observation, frame: Frame | Depth | None = None) -> Result:
        """Of the frame, most models use only the depth."""
        bgr = frame.bgr if isinstance(frame, Frame) else None
        if bgr is None and self.needs_pictures:
            raise UserError(
                f"the model {self._settings.model} needs pictures, and tracks have none; give a video or bag"
            )
        people = observation.people
        by_size = np.argsort(-geometry.areas(people.xyxy), kind="stable")
        followed = people[by_size[:MOST_PEOPLE]]
        limited = replace(observation, people=followed)
        candidates = self._context.step(limited, self._settings.max_detection_age_s).published()
        space, problem = self._survey(limited, frame)
        answers = {person_id: self._answer(person_id, candidates, bgr, space) for person_id in followed.ids}
        attention = tuple(answers.get(person_id) or Attention(person_id, Objects.empty()) for person_id in people.ids)
        for each in attention:  # An answer may outlive the box that gave it its id.
            candidates += each.attended[
                np.array([name not in candidates.ids for name in each.attended.ids], dtype=bool)
            ]
        return Result(observation, candidates, attention, self._primary(followed), space is not None, problem)

    def in_hindsight(self, results: Iterable[Result]) -> Iterator[Result]:
        """Takes all of this stage's results, and gives them back with gaze decoded from the whole sequence."""
        results = list(results)
        return self._gaze.in_hindsight(results) if self._gaze else iter(results)

    def _load_gaze(self, weights: str) -> GazeStage:
        from attention_ros.gaze.stage import GazeStage  # without depth, none of it is loaded

        return GazeStage(weights, self._hindsight)

    def _survey(self, observation: Observation, frame: Frame | Depth | None) -> tuple[Space | None, str]:
        if frame is None or not self._settings.use_depth:
            return None, ""
        if frame.depth_m is None or frame.intrinsics is None:
            return None, frame.depth_problem
        self._gaze = self._gaze or self._load_gaze(self._settings.gaze_weights)
        return self._gaze.survey(observation, frame.depth_m, frame.intrinsics)

    def _answer(self, person_id: str, candidates: Objects, bgr: Array | None, space: Space | None) -> Attention:
        window = self._context.window(person_id)._replace(bgr=bgr)
        self._answerers = {
            other_id: answerer
            for other_id, answerer in self._answerers.items()
            if 0 <= window.time_s - answerer.time_s <= _FORGET_PERSON_S
        }
        if person_id not in self._answerers:
            self._answerers[person_id] = Answerer(person_id, self._model.steadied)
        belief = self._model.believe(window, self._settings.task)
        if space and self._gaze:
            belief = self._gaze.doubted(belief, candidates.xyxy, person_id, space)
        answer = self._answerers[person_id].step(belief, candidates, self._settings.threshold, window.time_s)
        answer = replace(answer, attended=answer.attended[self._allowed(answer.attended)])
        return self._gaze.place(answer, space) if space and self._gaze else answer

    def _allowed(self, candidates: Objects) -> Array:
        """Filters hide an answer; they never promote the runner-up, which would be a wrong one."""
        only, never = (
            {plain(name) for name in names.split(",")} - {""}
            for names in (self._settings.classes, self._settings.ignore_classes)
        )
        return np.array(
            [name not in never and (name in only or not only) for name in map(plain, candidates.labels)], bool
        )

    def _primary(self, largest_first: People) -> str | None:
        if self._settings.person:
            return self._settings.person if self._settings.person in largest_first.ids else None
        if self._primary_id not in largest_first.ids:
            self._primary_id = next(iter(largest_first.ids), None)
        return self._primary_id
