"""The first paper's tables remade: `python benchmarks/heatmap_tables.py DATA WORK [TABLE...]`.

It follows attention_recipe.py and heatmap_recipe.py. In the rendered rooms one frame in 15 is scored, and a network
sees only the frames that those windows hold.
"""

import sys
from dataclasses import replace
from itertools import starmap
from unittest.mock import patch

import numpy as np
from attention_recipe import Recipe, report
from heatmap_recipe import CUES, trained

from attention_ros import geometry
from attention_ros.attention import pixels, stage
from attention_ros.attention.catalogue import load_model
from attention_ros.attention.context import Context
from attention_ros.attention.heatmap import Heatmap, mean_heat
from attention_ros.attention.model import Belief
from attention_ros.attention.window import sampled
from attention_ros.evaluation.judge import judge
from attention_ros.io.sources import open_source
from attention_ros.io.tracks import read_tracks
from attention_ros.settings import Settings

EVERY = 15
FUSION_POWERS = (0, 0.25, 0.5, 1)


class Sparing:
    """A model that is asked only about the frames that come with a picture."""

    steadied = needs_pictures = False

    def __init__(self, name):
        self._model = load_model(str(name))
        self.name, self.tasks = self._model.name, ()
        self.looks_back = isinstance(self._model, Heatmap) and self._model.card.design.conv3d

    def believe(self, window, known_task):
        return Belief(np.zeros(len(window.candidates))) if window.bgr is None else self._model.believe(window, "")


def cases(recipe, kind):
    """Each recording with what perception saw in it, and the labels to score."""
    for recording, perceived in zip(recipe.recordings(kind), recipe.perceived(kind), strict=True):
        labels = [label for label in recipe.given_labels(recording) if kind == "clips" or label.frame % EVERY == 0]
        yield recording, list(read_tracks(perceived.tracks)), labels


def with_pictures(recording, seen, labels, looks_back):
    wanted = {label.frame for label in labels}
    if looks_back:
        times_s = [(each.stamp_ns - seen[0].stamp_ns) / 1e9 for each in seen]
        wanted |= {row for last in wanted for row in sampled(times_s[: last + 1])}
    frames = open_source(recording.pictures, depth=False)
    return zip(seen, (frame if frame.index in wanted else None for frame in frames), strict=True)


def score(recipe, title, name, kind="rendered-test", true_boxes=False):
    judgements = []
    for recording, seen, labels in cases(recipe, kind):
        if true_boxes:
            truth = read_tracks(recording.tracks)
            seen = [replace(each, detections=true.detections) for each, true in zip(seen, truth, strict=True)]
        model = Sparing(name)
        with patch.object(stage, "load_model", return_value=model):
            attention = stage.AttentionStage(Settings())
        results = starmap(attention.step, with_pictures(recording, seen, labels, model.looks_back))
        judgements.append(judge(results, labels, 0.3 if kind == "clips" else 0.5))
    report(f"{kind}, {title}", judgements)


def methods(recipe):
    """Table 3."""
    score(recipe, "head-ray", "head-ray")
    score(recipe, "heatmap, detected boxes", trained(recipe, "heatmap"))
    score(recipe, "heatmap, true boxes", trained(recipe, "heatmap"), true_boxes=True)
    score(recipe, "bincls", trained(recipe, "bincls"))


def always_answering(recipe):
    """Table 3 by the paper's own rule, which never abstains."""
    with patch("attention_ros.attention.heatmap._EVEN_ODDS_HEAT", 1e-12):
        score(recipe, "heatmap always answering, true boxes", trained(recipe, "heatmap"), true_boxes=True)
        score(recipe, "heatmap always answering, detected boxes", trained(recipe, "heatmap"))


def cues(recipe):
    """Table 7."""
    for name in CUES:
        score(recipe, name, trained(recipe, name))


def clips(recipe):
    score(recipe, "heatmap", trained(recipe, "heatmap"), "clips")


def fusion(recipe):
    """How often `relational`'s likeliest box on the clips is right, when each is weighted by a power of its heat."""
    right = []
    for recording, seen, labels in cases(recipe, "clips"):
        context, due = Context(), {label.frame: label for label in labels if len(label.attended)}
        relational, heatmap = (
            load_model(str(path)) for path in (recipe.unseen_model(recording.name), trained(recipe, "heatmap"))
        )
        for each, frame in with_pictures(recording, seen, due.values(), looks_back=True):
            xyxy = context.step(each).objects.xyxy
            windows = [context.window(name)._replace(bgr=frame.bgr) for name in each.people.ids if frame]
            heats, label = [heatmap.believe(window, "").heat for window in windows], due.get(each.index)
            if label and (row := geometry.best_overlap(each.people.xyxy, label.person_xyxy)) is not None:
                warmth = mean_heat(heats[row], pixels.in_square(xyxy, frame.bgr)) + 0.02
                likely = relational.believe(windows[row], "").probabilities * warmth ** np.vstack(FUSION_POWERS)
                right.append(geometry.iou(xyxy[likely.argmax(axis=1)], label.attended.xyxy).max(axis=1) >= 0.3)
    print(f"{len(right)} labels, by power of the heat:", dict(zip(FUSION_POWERS, np.mean(right, axis=0), strict=True)))


if __name__ == "__main__":
    tables = {table.__name__: table for table in (methods, always_answering, cues, clips, fusion)}
    for wanted in sys.argv[3:] or tables:
        tables[wanted](Recipe(*sys.argv[1:3]))
