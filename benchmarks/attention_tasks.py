"""How well the task is named, and what telling it is worth: `python benchmarks/attention_tasks.py DATA WORK`.

Run it after attention_recipe.py. Only CAD-120 and the simulator have task labels.
"""

import sys
from collections import Counter

import numpy as np
from attention_recipe import Recipe

from attention_ros.attention.stage import AttentionStage
from attention_ros.evaluation.judge import judge
from attention_ros.evaluation.metrics import accuracy_gain
from attention_ros.io.tracks import read_tracks, top_name
from attention_ros.settings import Settings


def main(recipe):
    for kind in ("cad120", "rendered-test"):
        inferred, told, named = [], [], {"task": [], "subtask": []}
        for recording in recipe.perceived(kind):
            labels, seen = recipe.given_labels(recording), list(read_tracks(recording.tracks))
            tasks = Counter(label.task for label in labels if label.task)
            model, task = str(recipe.unseen_model(recording.name)), max(tasks, key=tasks.get, default="")
            results = {each.index: result for each, result in zip(seen, answers(seen, model, ""), strict=True)}
            inferred.append(judge(results.values(), labels))
            told.append(judge(answers(seen, model, task), labels))
            for label in (label for label in labels if label.task and label.frame in results):
                for name, pairs in named.items():
                    people = results[label.frame].attention
                    pairs.append((getattr(label, name), top_name(getattr(people[0], name)) if people else None))
        for name, pairs in named.items():
            truths = Counter(truth for truth, _ in pairs)
            right, commonest = np.mean([truth == ours for truth, ours in pairs]), max(truths.values()) / len(pairs)
            print(f"{kind}, {name}: {right:.2f} right among {len(truths)}; the commonest is {commonest:.2f}")
        print(f"{kind}, change in accuracy when told the task:", accuracy_gain(told, inferred), flush=True)


def answers(seen, model, task):
    return map(AttentionStage(Settings(model=model, task=task)).step, seen)


if __name__ == "__main__":
    main(Recipe(*sys.argv[1:]))
