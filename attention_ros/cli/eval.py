"""`attention-ros eval`."""

from __future__ import annotations

import json
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from attention_ros.cli.options import with_settings
from attention_ros.cli.progress import progress
from attention_ros.errors import UserError
from attention_ros.settings import Settings

if TYPE_CHECKING:
    from attention_ros.evaluation.evaluate import Evaluation


@with_settings(Settings, omit=("model",))
def command(
    paths: Annotated[list[Path], typer.Argument(help="Videos, bags or tracks files with labels, or folders of them.")],
    settings: Settings,
    model: Annotated[
        list[str] | None, typer.Option(help="Repeat to compare. `published` scores the answers that a bag holds.")
    ] = None,
    iou: Annotated[float, typer.Option(help="Overlap with a labelled box that makes an answer right.")] = 0.5,
    json_file: Annotated[Path | None, typer.Option("--json", help="Write every figure to this file.")] = None,
    report: Annotated[Path | None, typer.Option(help="Write an HTML report, with timelines and the misses.")] = None,
    min_accuracy: Annotated[
        float | None, typer.Option(min=0, max=1, help="Exit with status 1 if the first model's accuracy is lower.")
    ] = None,
    topic: Annotated[str | None, typer.Option(help="The bags' colour topic, where they have several.")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="Recordings at once.", show_default="one a core")] = None,
    cache: Annotated[Path | None, typer.Option(help="Folder for cached perception.", show_default="yours")] = None,
) -> None:
    """Score recordings against their labels."""
    from attention_ros.evaluation.evaluate import evaluate
    from attention_ros.evaluation.recordings import find_recordings
    from attention_ros.evaluation.report import render_report
    from attention_ros.evaluation.tables import as_json
    from attention_ros.io.whole_file import refuse_overwriting, whole_file

    recordings, outputs = find_recordings(paths), [path for path in (json_file, report) if path]
    refuse_overwriting(outputs, [*map(Path, model or ()), *(file for each in recordings for file in each.files())])
    with ExitStack() as stack:
        partial = {path: stack.enter_context(whole_file(path)) for path in outputs}
        with progress("recordings", len(recordings)) as advance:
            evaluation = evaluate(recordings, model or (), settings, iou, topic, cache, jobs, advance)
        if json_file:
            partial[json_file].write_text(json.dumps(as_json(evaluation), indent=2) + "\n", "utf-8")
        if report:
            partial[report].write_text(render_report(evaluation, jobs), "utf-8", "replace")
    _print_tables(evaluation)
    if min_accuracy is not None:
        _require(evaluation, min_accuracy)


def _print_tables(evaluation: Evaluation) -> None:
    from attention_ros.evaluation.tables import tables

    table = Table(box=None, show_header=False)
    for title, rows in tables(evaluation).items():
        table.add_row()
        table.add_row(title, "n", *map(Text, evaluation.judgements), style="bold")
        for row in rows:
            cells = (Text.assemble(cell.value, " ", (cell.interval, "dim")) for cell in row.cells)
            table.add_row(Text(row.title), row.n, *cells)
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 1000
    console.print(f"Recordings: {len(evaluation.recordings)}. IoU: {evaluation.iou}. In brackets: 95% intervals.")
    console.print(table)


def _require(evaluation: Evaluation, min_accuracy: float) -> None:
    model, summary = next(iter(evaluation.summaries.items()))
    accuracy = summary.overall["accuracy"].value
    if accuracy is None:
        raise UserError("no label has an attended object, so there is no accuracy to hold to --min-accuracy")
    if not accuracy >= min_accuracy:
        raise UserError(f"the accuracy of {model}, {accuracy:.4f}, is below --min-accuracy {min_accuracy}")
