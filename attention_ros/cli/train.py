"""`attention-ros train`."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from attention_ros import models
from attention_ros.attention.design import Design
from attention_ros.cli.options import with_settings
from attention_ros.errors import UserError
from attention_ros.settings import AttentionSettings, Settings


class Trainable(str, Enum):
    relational = "relational"
    heatmap = "heatmap"
    bincls = "bincls"
    held = "held"
    gaze = "gaze"


class _Options(Design, Settings):
    pass


@with_settings(_Options, omit=[*AttentionSettings.model_fields, "whole_sequence"])
def command(
    model: Annotated[Trainable, typer.Argument(help="What to train.")],
    data: Annotated[list[Path], typer.Argument(help="Labelled recordings or folders. Each gets an equal share.")],
    out: Annotated[Path, typer.Option(help="The weights file to write.")],
    settings: _Options,
    start: Annotated[Path | None, typer.Option(help="Weights to go on from.", show_default="the shipped ones")] = None,
    from_scratch: Annotated[bool, typer.Option("--from-scratch", help="Do not go on from trained weights.")] = False,
    validation: Annotated[list[Path] | None, typer.Option(help="Recordings whose loss is shown ten times.")] = None,
    updates: Annotated[int | None, typer.Option(min=1, help="Steps for each member of the ensemble.")] = None,
    batch: Annotated[int | None, typer.Option(min=2, max=4096, help="Examples in each update.")] = None,
    learning_rate: Annotated[float | None, typer.Option(min=1e-7, max=0.1, help="The schedule's peak.")] = None,
    bfloat16: Annotated[bool, typer.Option("--bfloat16", help="Faster where the CPU or GPU has it.")] = False,
    seed: Annotated[int, typer.Option(min=0, help="The same seed and data give the same weights.")] = 0,
) -> None:
    """Train a model, or fine-tune the shipped one on your own recordings. After a kill, the same command goes on."""
    from attention_ros.evaluation.recordings import find_recordings
    from attention_ros.io.whole_file import refuse_overwriting

    given = settings.model_dump(exclude_unset=True)
    switches = Design(**{name: given.pop(name) for name in Design.model_fields if name in given})
    design = switches if model in (Trainable.heatmap, Trainable.bincls) else None
    if switches.model_fields_set and not design:
        raise UserError(f"{min(switches.model_fields_set)} is a switch of heatmap, not of {model.value}; leave it out")
    if start and from_scratch:
        raise UserError("--start and --from-scratch contradict each other; give one")
    groups, held_out = [find_recordings([path]) for path in data], find_recordings(validation or [])
    recordings = [recording for group in groups for recording in group]
    if both := {each.labels.resolve() for each in recordings} & {each.labels.resolve() for each in held_out}:
        raise UserError(f"{min(both)} is in both the training data and --validation; keep them apart")
    inputs = [file for each in (*recordings, *held_out) for file in each.files()]

    if model is Trainable.gaze:
        from attention_ros.training import gaze

        if any([start, validation, updates, batch, learning_rate, bfloat16]):
            raise UserError("gaze is always fitted afresh, until it converges; of the options it takes only --seed")
        refuse_overwriting([out], inputs)
        return gaze.train(recordings, Settings(**given), out, seed)

    if not (start or from_scratch or model is Trainable.bincls):
        start = models.FOLDER / f"{model.value}.onnx"
    refuse_overwriting([out], [*filter(None, [start]), *inputs])
    from attention_ros.training.command import Training

    Training(
        model.value, groups, held_out, Settings(**given), design, start, updates, batch, learning_rate, seed, bfloat16
    ).write(out)
