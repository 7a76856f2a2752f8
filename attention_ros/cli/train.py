"""`attention-ros train`."""

import importlib
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from attention_ros import models
from attention_ros.cli.options import with_settings
from attention_ros.cli.progress import progress
from attention_ros.errors import UserError
from attention_ros.settings import AttentionSettings, Settings


class Trainable(str, Enum):
    relational = "relational"
    held = "held"
    gaze = "gaze"


@with_settings(Settings, omit=[*AttentionSettings.model_fields, "whole_sequence"])
def command(
    model: Annotated[Trainable, typer.Argument(help="What to train.")],
    data: Annotated[list[Path], typer.Argument(help="Labelled recordings or folders. Each gets an equal share.")],
    out: Annotated[Path, typer.Option(help="The weights file to write.")],
    settings: Settings,
    start: Annotated[Path | None, typer.Option(help="Weights to go on from.", show_default="the shipped ones")] = None,
    from_scratch: Annotated[bool, typer.Option("--from-scratch", help="Start from no weights at all.")] = False,
    updates: Annotated[int | None, typer.Option(min=1, help="Steps for each member of the ensemble.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed and data give the same weights.")] = 0,
) -> None:
    """Train a model, or fine-tune the shipped one on your own recordings."""
    from attention_ros.evaluation.recordings import find_recordings
    from attention_ros.io.whole_file import refuse_overwriting, whole_file

    if start and from_scratch:
        raise UserError("--start and --from-scratch contradict each other; give one")
    groups = [find_recordings([path]) for path in data]
    recordings = [recording for group in groups for recording in group]
    trainer = importlib.import_module(f"attention_ros.training.{model.value}")
    if model is Trainable.gaze and (start or updates):
        raise UserError("gaze is always fitted afresh, until it converges; leave out --start and --updates")
    start = None if from_scratch or model is Trainable.gaze else start or models.FOLDER / f"{model.value}.onnx"
    refuse_overwriting([out], [*filter(None, [start]), *(file for each in recordings for file in each.files())])
    if model is Trainable.gaze:
        trainer.train(recordings, settings, out, seed)
        return

    from attention_ros.runtime import open_session, read_card
    from attention_ros.training import sources
    from attention_ros.training.loop import Source

    if start:
        read_card(open_session(start), trainer.Card, start)
    plan = trainer.FINE_TUNING if start else trainer.FROM_SCRATCH
    plan = replace(plan, updates=updates or plan.updates)
    reader = sources.for_held if model is Trainable.held else sources.for_relational
    losses: list[float] = []
    with whole_file(out) as partial:
        with progress("recordings", len(recordings)) as advance:
            examples = [Source(sources.read_all(reader, group, settings, seed, advance)) for group in groups]
        with progress("updates", plan.members * plan.updates) as advance:

            def report(loss: float) -> None:
                losses.append(loss)
                advance()

            trainer.save(trainer.train(examples, start, plan, seed, report), partial)
    first, last = losses[: plan.updates][:20], losses[-plan.updates :][-20:]
    print(
        f"Wrote {out}. The training loss went from {sum(first) / len(first):.2f} to {sum(last) / len(last):.2f}; "
        "score it with `attention-ros eval` on recordings that it has not seen."
    )
