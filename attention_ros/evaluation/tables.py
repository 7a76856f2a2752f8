"""An evaluation as rows for the terminal and the report, and as JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from attention_ros.evaluation import gaze
from attention_ros.evaluation.evaluate import Evaluation
from attention_ros.evaluation.metrics import TITLES, Figure, Figures, accuracy


class Cell(NamedTuple):
    value: str
    interval: str = ""


class Row(NamedTuple):
    """`n` is what the first model's figure rests on, and there is one cell for each model."""

    title: str
    n: str
    cells: list[Cell]


def tables(evaluation: Evaluation) -> dict[str, list[Row]]:
    summaries = list(evaluation.summaries.values())
    overall = [_row(title, [summary.overall[name] for summary in summaries]) for name, title in TITLES.items()]
    if evaluation.gains:
        gains = [_cell(gain, "+.3f") for gain in evaluation.gains.values()]
        overall.insert(1, Row("gain over the first model", "", [Cell(""), *gains]))
    misses = {cause: [summary.misses[cause] for summary in summaries] for cause in summaries[0].misses}
    found = {
        "overall": overall,
        "3D": [
            _row(title, [summary.overall.get(name, Figure(None, None, 0)) for summary in summaries])
            for name, title in gaze.TITLES.items()
            if any(name in summary.overall for summary in summaries)
        ],
        "accuracy by phase": list(_accuracy_rows([summary.by_phase for summary in summaries])),
        "accuracy by task": list(_accuracy_rows([summary.by_task for summary in summaries])),
        "misses by cause": [
            Row(cause, "", [Cell(f"{count:,}") for count in counts]) for cause, counts in misses.items() if any(counts)
        ],
    }
    return {title: rows for title, rows in found.items() if rows}


def as_json(evaluation: Evaluation) -> dict[str, Any]:
    """The first model's figures are at the top level, and every model's under `models`."""
    models: dict[str, dict[str, Any]] = {
        model: _json(summary.overall)
        | {
            "by_phase": {name: _json(figures) for name, figures in summary.by_phase.items()},
            "by_task": {name: _json(figures) for name, figures in summary.by_task.items()},
            "by_recording": {
                recording.name: accuracy([judgement]).value
                for recording, judgement in zip(evaluation.recordings, evaluation.judgements[model], strict=True)
            },
            "misses": summary.misses,
        }
        for model, summary in evaluation.summaries.items()
    }
    first = next(iter(models))
    for model, gain in evaluation.gains.items():
        models[model]["accuracy_gain"] = gain.value
        models[model]["intervals"]["accuracy_gain"] = gain.interval
    about = {"format": "attention_ros.evaluation", "version": 1, "model": first, "iou": evaluation.iou}
    return about | {"recordings": len(evaluation.recordings)} | models[first] | {"models": models}


def _json(figures: Figures) -> dict[str, Any]:
    return {
        **{name: figure.value for name, figure in figures.items()},
        "intervals": {name: figure.interval for name, figure in figures.items()},
        "counts": {name: figure.count for name, figure in figures.items()},
    }


def _accuracy_rows(groups_by_model: list[dict[str, Figures]]) -> Iterator[Row]:
    for name, figures in groups_by_model[0].items():
        metric, note = ("accuracy", "") if figures["accuracy"].count else ("idle_accuracy", " (idle)")
        yield _row(name + note, [groups[name][metric] for groups in groups_by_model])


def _row(title: str, figures: list[Figure]) -> Row:
    count = f"{figures[0].count:,.1f}".removesuffix(".0")
    return Row(title, count, [_cell(figure, ".1f" if (figure.value or 0) >= 10 else ".3f") for figure in figures])


def _cell(figure: Figure, style: str) -> Cell:
    if figure.value is None:
        return Cell("-")
    interval = "[{:{style}}, {:{style}}]".format(*figure.interval, style=style) if figure.interval else ""
    return Cell(format(figure.value, style), interval)
