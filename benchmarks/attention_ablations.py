"""What each part is worth: `python benchmarks/attention_ablations.py DATA WORK [PART...]`, after attention_recipe.py.

A part is taken out, one member of the simulator's network is fine-tuned without it for each fold, and that is scored
without it. The row `nothing` is the same small recipe with every part in.
"""

import sys
from contextlib import ExitStack
from dataclasses import replace
from unittest.mock import patch

import joblib
import numpy as np
from attention_recipe import FOLDS, RELATIONAL_SHARES, Recipe, iou_of, nothing, report

from attention_ros.attention import window
from attention_ros.attention.memory import ObjectMemory
from attention_ros.attention.stage import AttentionStage
from attention_ros.evaluation.cache import observations
from attention_ros.evaluation.judge import judge
from attention_ros.io.labels import read_labels
from attention_ros.scene import HELD
from attention_ros.settings import Settings
from attention_ros.training import relational, sources
from attention_ros.training.loop import Run
from attention_ros.training.relational_network import Member

fold_look, build_member = ObjectMemory.fold, Member.__init__


def forgetful(memory, detections, moment):
    memory.clear()
    fold_look(memory, detections, moment)


def without_held(memory, detections, moment):
    fold_look(memory, detections[np.array([label != HELD for label in detections.labels], dtype=bool)], moment)


def without_task_branch(member, *sizes):
    build_member(member, *sizes)
    member.task_branch.register_forward_hook(lambda module, inputs, output: 0 * output)


# The patches that take each part out, and the data on which it can matter.
PARTS = {
    "nothing": ([], ("clips", "cad120")),
    "window": ([patch.object(window, "STEP_S", 0)], ("clips", "cad120")),
    "task-encoding": ([patch.object(Member, "__init__", without_task_branch)], ("clips", "cad120")),
    "memory": ([patch.object(ObjectMemory, "fold", forgetful)], ("clips",)),
    "hand-crop": ([], ("clips",)),
    "held": ([patch.object(ObjectMemory, "fold", without_held)], ("clips",)),
}


def ablate(recipe, part, kinds):
    variant = "-no-crops" * (part == "hand-crop")
    recordings = {
        "sim": recipe.recordings("sim")[:100],
        "clips": recipe.perceived("clips", variant, hand_crops=not variant),
        "cad120": recipe.recordings("cad120")[::2],
    }
    examples = {}
    for kind, group in recordings.items():
        found = sources.read_all(sources.for_relational, group, Settings(), 0, nothing)
        examples[kind] = dict(zip((each.name for each in group), found, strict=True))
    for fold in FOLDS:
        mixture = [recipe.source(kind, examples[kind], RELATIONAL_SHARES[kind], fold) for kind in recordings]
        network = relational.train(
            mixture, recipe.simulator_weights(), replace(relational.FINE_TUNING, members=1), Run()
        )
        relational.save(network, recipe.work / f"without-{part}-{fold}.onnx")
    for kind in kinds:
        judgements = [judged(recipe, part, each, kind) for each in recordings[kind]]
        report(f"{kind}, without {part}", judgements)


def judged(recipe, part, recording, kind):
    """On the added labels too, for narrower intervals. To save time, two in three of the plain frames are left out."""
    labels = read_labels(recording.labels)
    sparse = {label.frame for label in labels} if kind == "clips" else set()
    seen = [
        each
        for each in observations(recording, Settings())
        if each.index % 3 == 0 or each.index in sparse or (sparse and each.detections is not None)
    ]
    stage = AttentionStage(Settings(model=str(recipe.work / f"without-{part}-{recipe.fold_of(recording.name)}.onnx")))
    shown = {each.index for each in seen}
    return judge(map(stage.step, seen), [label for label in labels if label.frame in shown], iou_of(kind))


if __name__ == "__main__":
    for name in sys.argv[3:] or PARTS:
        with ExitStack() as stack, joblib.parallel_config("sequential"):  # Patches do not reach other processes.
            for each in PARTS[name][0]:
                stack.enter_context(each)
            ablate(Recipe(*sys.argv[1:3]), name, PARTS[name][1])
