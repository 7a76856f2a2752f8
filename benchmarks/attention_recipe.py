"""Makes the shipped 2D weights and their cross-validated figures: `python benchmarks/attention_recipe.py DATA WORK`.

DATA holds `clips/` (videos, labels and SOURCES.tsv), `cad120/`, and the photographs `coco/` and `stanford40/`.
Everything is written under WORK, and a step whose file is there is skipped, so it can be stopped and started.
It ends with `held.onnx` and `relational.onnx`.

The clips are split by person into five folds, and each fold also leaves out one CAD-120 subject. The relational
network learns from held boxes made by a head that never saw that person, or it would trust them too much.
"""

import csv
import functools
import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import attention_photos
import joblib

from attention_ros.attention.stage import AttentionStage
from attention_ros.evaluation.cache import observations
from attention_ros.evaluation.judge import judge
from attention_ros.evaluation.metrics import summarise
from attention_ros.evaluation.recordings import find_recordings
from attention_ros.io.labels import read_labels
from attention_ros.io.sources import open_source
from attention_ros.io.tracks import TracksWriter
from attention_ros.io.whole_file import whole_file
from attention_ros.pipeline import perceive
from attention_ros.settings import Settings
from attention_ros.training import held, relational, sources
from attention_ros.training.loop import Run, Source

FOLDS = range(5)
RENDERED = (
    "--episodes 16 --seed 21",
    "--episodes 5 --seed 22 --task open_fridge",
    "--episodes 3 --seed 23 --task fetch_drink",
)
WALK_PASTS = "--episodes 10 --seed 32 --task pass_fridge"
SIMULATED = {
    "sim": ["--episodes 800 --seed 1", "--episodes 150 --seed 2 --task pass_fridge"],
    "rendered-train": [f"--render {each}" for each in (*RENDERED, WALK_PASTS, "--episodes 40 --seed 35")],
    "rendered-test": [f"--render --split test {each}" for each in RENDERED],
    "rendered-stills": ["--render --episodes 200 --seed 31 --fps 2"],
    "rendered-validation": ["--render --episodes 10 --seed 34 --fps 2"],
}
PHOTOS = ("coco", "stanford40")
HELD_SHARES = {"clips": 3, "rendered-stills": 2, "coco": 2, "stanford40": 3}
CROPS_OF_A_RENDER = 16
RELATIONAL_SHARES = {"sim": 5, "clips": 0.8, "cad120": 4, "rendered-train": 0.7}
# CAD-120's idle labels are mostly short pauses between two reaches, which say little about being at rest.
IDLE_WEIGHTS = {"cad120": 0.3}
MIXED = replace(relational.FINE_TUNING, updates=1000)


def nothing(*_):
    pass


class Recipe:
    def __init__(self, data, work):
        self.data, self.work = Path(data).resolve(), Path(work)
        with (self.data / "clips" / "SOURCES.tsv").open(encoding="utf-8") as file:
            people = {Path(row["file"]).stem: row["person_group"] for row in csv.DictReader(file, delimiter="\t")}
        by_size = [person for person, _ in Counter(people.values()).most_common()]
        self.clip_folds = {name: by_size.index(person) % len(FOLDS) for name, person in people.items()}
        self.subjects = sorted({path.name.split("-")[0] for path in (self.data / "cad120").iterdir()})
        self.examples = functools.cache(self._examples)

    def left_out(self, name, fold):
        """Whether fold number `fold` is kept from this recording. The shipped weights are fold None."""
        return fold is not None and (self.clip_folds.get(name) == fold or name.startswith(self.subjects[fold % 3]))

    def recordings(self, kind):
        if kind == "cad120":
            return find_recordings([self.data / kind])
        if not (self.work / kind).exists():
            partial = self.work / f"{kind}.partial"
            for arguments in SIMULATED.get(kind, ()):
                subprocess.run(
                    [sys.executable, "-m", "attention_ros", "sim", "--fps", "10", "--out", partial, *arguments.split()],
                    check=True,
                )
            if kind == "clips":
                self._add_labels(partial)
            partial.rename(self.work / kind)
        return find_recordings([self.work / kind])

    def _add_labels(self, folder):
        """The clips with their own labels and those of clip_labels.jsonl, which are model-labelled."""
        folder.mkdir(parents=True)
        more = Path(__file__).with_name("clip_labels.jsonl").read_text("utf-8").splitlines()
        for name in self.clip_folds:
            (folder / f"{name}.mp4").symlink_to(self.data / "clips" / f"{name}.mp4")
            lines = (self.data / "clips" / f"{name}.labels.jsonl").read_text("utf-8").splitlines()
            lines += [line for line in more if json.loads(line)["recording"] == name]
            (folder / f"{name}.labels.jsonl").write_text("\n".join(lines), "utf-8")

    def kept(self, name, make):
        path = self.work / f"{name}.joblib"
        if not path.exists():
            with whole_file(path) as partial:
                joblib.dump(make(), partial)
        return joblib.load(path)

    def _examples(self, kind, model, variant=""):
        if kind in PHOTOS:
            photos = self.kept(f"{kind}-taught", lambda: list(attention_photos.taught(self.data / kind)))
            found = self.kept(f"{kind}-for-held", lambda: list(attention_photos.examples_of(photos)))
            return {f"{kind}-{number}": examples for number, examples in enumerate(found)}
        recordings = self.recordings(kind) if model == "held" else self.perceived(kind, variant)
        reader = getattr(sources, f"for_{model}")
        if kind == "rendered-stills":
            reader = functools.partial(reader, most_crops=CROPS_OF_A_RENDER)
        found = self.kept(
            f"{kind}{variant}-for-{model}", lambda: sources.read_all(reader, recordings, Settings(), 0, nothing)
        )
        return dict(zip((recording.name for recording in recordings), found, strict=True))

    def mixture(self, shares, model, fold):
        return [self.source(kind, self.examples(kind, model), share, fold) for kind, share in shares.items()]

    def source(self, kind, examples, share, fold):
        kept = [each for name, each in examples.items() if not self.left_out(name, fold)]
        return Source(kept, share, IDLE_WEIGHTS.get(kind, 1))

    def held_weights(self, fold=None):
        path = self.work / ("held.onnx" if fold is None else f"held-{fold}.onnx")
        if not path.exists():
            held.save(held.train(self.mixture(HELD_SHARES, "held", fold), None, held.FROM_SCRATCH, Run()), path)
        return path

    def perceived(self, kind, variant="", frames=open_source, **settings):
        """The recordings as tracks. A clip is seen with the held head of the fold that leaves it out."""
        recordings = []
        for recording in self.recordings(kind):
            if recording.pictures:
                tracks = self.work / f"{kind}{variant}-perceived" / f"{recording.name}.tracks.jsonl.gz"
                if not tracks.exists():
                    head = self.held_weights(self.clip_folds.get(recording.name))
                    with TracksWriter(tracks) as writer:
                        for _, seen in perceive(
                            frames(recording.pictures), Settings(held_weights=str(head), **settings)
                        ):
                            writer.write(seen)
                recording = replace(recording, pictures=None, tracks=tracks)
            recordings.append(recording)
        return recordings

    def simulator_weights(self):
        path = self.work / "relational-sim.onnx"
        if not path.exists():
            mixture = self.mixture({"sim": 1}, "relational", None)
            relational.save(relational.train(mixture, None, relational.FROM_SCRATCH, Run()), path)
        return path

    def relational_weights(self, fold=None):
        path = self.work / ("relational.onnx" if fold is None else f"relational-{fold}.onnx")
        if not path.exists():
            mixture = self.mixture(RELATIONAL_SHARES, "relational", fold)
            relational.save(relational.train(mixture, self.simulator_weights(), MIXED, Run()), path)
        return path

    def fold_of(self, name):
        return next((fold for fold in FOLDS if self.left_out(name, fold)), None)

    def unseen_model(self, name):
        """Weights that were not fitted to the person in this recording."""
        return self.relational_weights(self.fold_of(name))

    def given_labels(self, recording):
        """A clip is scored on its own labels only; the added ones are for training."""
        given = self.data / "clips" / f"{recording.name}.labels.jsonl"
        return read_labels(given if given.exists() else recording.labels)

    def score(self, title, kind, model_for, variant="", labels_of=None):
        jobs = (
            joblib.delayed(judged)(
                each, (labels_of or self.given_labels)(each), str(model_for(each.name)), iou_of(kind)
            )
            for each in self.perceived(kind, variant)
        )
        judgements = joblib.Parallel(n_jobs=-1)(jobs)
        report(f"{kind}, {title}", judgements)
        return judgements


def iou_of(kind):
    return 0.3 if kind == "clips" else 0.5


def judged(recording, labels, model, iou):
    stage = AttentionStage(Settings(model=model))
    return judge(map(stage.step, observations(recording, Settings())), labels, iou)


def report(title, judgements):
    summary = summarise(judgements)
    print(title, summary.misses)
    for name, figure in summary.overall.items():
        if figure.interval:
            print(f"  {name:20} {figure.value:.3f}  [{figure.interval[0]:.2f}, {figure.interval[1]:.2f}]", flush=True)


def main(recipe):
    recipe.held_weights()
    recipe.relational_weights()
    recipe.score("relational, on all labels", "clips", recipe.unseen_model, labels_of=lambda it: read_labels(it.labels))
    for kind in ("clips", "cad120", "rendered-test"):
        recipe.score("relational", kind, recipe.unseen_model)
        recipe.score("relational from the simulator alone", kind, lambda _: recipe.simulator_weights())
        for baseline in ("nearest", "head-ray"):
            recipe.score(baseline, kind, lambda _, baseline=baseline: baseline)


if __name__ == "__main__":
    main(Recipe(*sys.argv[1:]))
