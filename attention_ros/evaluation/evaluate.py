"""Several models on many recordings, in parallel."""

import itertools
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import joblib

from attention_ros.attention.stage import AttentionStage
from attention_ros.errors import UserError
from attention_ros.evaluation.cache import observations
from attention_ros.evaluation.judge import Judge, Judgement
from attention_ros.evaluation.metrics import Figure, Summary, accuracy_gain, summarise
from attention_ros.evaluation.published import Published, holds_answers
from attention_ros.evaluation.recordings import Recording
from attention_ros.io.bag_source import BagSource
from attention_ros.io.bags import bag_files
from attention_ros.io.bags.reader import Bag
from attention_ros.io.labels import read_labels
from attention_ros.io.sources import open_source
from attention_ros.scene import Frame, Label, Result
from attention_ros.settings import Settings

PUBLISHED = "published"
"""Stands in for a model's name: the answers that a bag already holds."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """For each model, one judgement for each recording, in their order."""

    recordings: Sequence[Recording]
    judgements: dict[str, list[Judgement]]
    iou: float
    topic: str | None = None

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        return {model: summarise(judgements) for model, judgements in self.judgements.items()}

    @cached_property
    def gains(self) -> dict[str, Figure]:
        """Each later model's accuracy, less the first's."""
        first, *others = self.judgements
        return {model: accuracy_gain(self.judgements[model], self.judgements[first]) for model in others}


def evaluate(
    recordings: Sequence[Recording],
    models: Iterable[str] = (),
    settings: Settings | None = None,
    iou: float = 0.5,
    topic: str | None = None,
    cache: Path | None = None,
    jobs: int | None = None,
    on_recording: Callable[[], None] = lambda: None,
) -> Evaluation:
    """With no models named, scores the published answers if every recording has them, and else `settings.model`."""
    if not 0 < iou <= 1:
        raise UserError(f"bad setting iou: {iou} is not above 0 and at most 1")
    settings = settings or Settings()
    names = list(dict.fromkeys(models)) or [PUBLISHED if all(map(_has_answers, recordings)) else settings.model]
    _check_before_long_work(recordings, names, settings)
    parallel = joblib.Parallel(min(jobs or joblib.cpu_count(), max(len(recordings), 1)), return_as="generator")
    tasks = (joblib.delayed(_score)(recording, names, settings, iou, topic, cache) for recording in recordings)
    judgements: dict[str, list[Judgement]] = {name: [] for name in names}
    for recording, scored in zip(recordings, parallel(tasks), strict=True):
        for name, judgement in scored.items():
            judgements[name].append(judgement)
        if unseen := max(sum(verdict.time_s is None for verdict in each.verdicts) for each in scored.values()):
            _log.warning("%s: %d labels are on frames with no output, and have no prediction", recording.name, unseen)
        on_recording()
    return Evaluation(recordings, judgements, iou, topic)


def _bag_of(recording: Recording) -> Bag | None:
    return Bag(recording.pictures) if recording.pictures and bag_files(recording.pictures) else None


def _has_answers(recording: Recording) -> bool:
    bag = _bag_of(recording)
    return bag is not None and holds_answers(bag)


def _stages(models: list[str], settings: Settings) -> dict[str, AttentionStage]:
    return {
        name: AttentionStage(settings.model_copy(update={"model": name}), settings.whole_sequence)
        for name in models
        if name != PUBLISHED
    }


def _frames(
    recording: Recording, stages: Iterable[AttentionStage], settings: Settings, topic: str | None
) -> Iterable[Frame | None]:
    """Perception is cached but pictures and depth are not, so they are read again where they are needed."""
    if bag := _bag_of(recording):
        source = BagSource(bag, topic, depth=settings.use_depth)
        if settings.use_depth and source.depth_topic:
            return source
    if recording.pictures and any(stage.needs_pictures for stage in stages):
        return source if bag else open_source(recording.pictures)
    return itertools.repeat(None)


def _check_before_long_work(recordings: Sequence[Recording], models: list[str], settings: Settings) -> None:
    viewers = [name for name, stage in _stages(models, settings).items() if stage.needs_pictures]
    for recording in recordings:
        if recording.pictures:
            _labels(recording)
        elif viewers:
            raise UserError(
                f"the model {viewers[0]} needs pictures, and {recording.name} has only tracks; leave it out"
            )


def _labels(recording: Recording) -> list[Label]:
    labels = read_labels(recording.labels)
    if not labels:
        raise UserError(f"{recording.labels} holds no labels; add some, or remove the file")
    return labels


def _score(
    recording: Recording, models: list[str], settings: Settings, iou: float, topic: str | None, cache: Path | None
) -> dict[str, Judgement]:
    labels, stages = _labels(recording), _stages(models, settings)
    judges = {name: Judge(labels, iou) for name in stages}
    if PUBLISHED in models:
        bag = _bag_of(recording)
        if bag is None:
            raise UserError(f"{recording.name} is not a bag, so it holds nothing published; name another model")
        published = Published(bag, topic)
        judges[PUBLISHED] = Judge(labels, iou, published.candidates_known)
        for result in published:
            judges[PUBLISHED].step(result)
    if stages:
        waiting: dict[str, list[Result]] = {name: [] for name in stages}
        frames = _frames(recording, stages.values(), settings, topic)
        for observation, frame in zip(observations(recording, settings, topic, cache), frames, strict=False):
            for name, stage in stages.items():
                take = waiting[name].append if settings.whole_sequence else judges[name].step
                take(stage.step(observation, frame))
        for name, stage in stages.items():
            for result in stage.in_hindsight(waiting[name]):
                judges[name].step(result)
    judgements = {name: referee.finish() for name, referee in judges.items()}
    if not all(judgement.frames for judgement in judgements.values()):
        raise UserError(f"{recording.tracks} holds no frames; give a tracks file with one line a frame")
    return judgements
