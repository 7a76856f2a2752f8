"""The HTML report: one file, with no scripts and nothing to fetch."""

from typing import Any

import jinja2
import joblib

from attention_ros import geometry
from attention_ros.evaluation import timeline
from attention_ros.evaluation.evaluate import Evaluation
from attention_ros.evaluation.judge import Outcome
from attention_ros.evaluation.metrics import accuracy
from attention_ros.evaluation.tables import tables
from attention_ros.evaluation.thumbnails import Picture, pictures, shown_misses
from attention_ros.scene import PHASES


def render_report(evaluation: Evaluation, jobs: int | None = None) -> str:
    """Recordings come worst first, by the first model's accuracy."""
    parallel = joblib.Parallel(jobs or -1, prefer="threads")
    sections = parallel(joblib.delayed(_section)(evaluation, row) for row in range(len(evaluation.recordings)))
    sections.sort(key=lambda section: 2 if (value := section["models"][0]["accuracy"]) is None else value)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("attention_ros.evaluation", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html.j2").render(
        models=list(evaluation.judgements),
        iou=evaluation.iou,
        tables=tables(evaluation),
        sections=sections,
        phases=(*PHASES, "none"),
        outcomes=[outcome.value for outcome in Outcome],
        bones=geometry.bones,
        seen=geometry.SEEN,
    )


def _section(evaluation: Evaluation, row: int) -> dict[str, Any]:
    recording = evaluation.recordings[row]
    judgements = {model: each[row] for model, each in evaluation.judgements.items()}
    first = next(iter(judgements.values()))
    frames = max(first.verdicts[-1].label.frame + 1, *(judgement.frames for judgement in judgements.values()))
    shown = {model: shown_misses(judgement) for model, judgement in judgements.items()}
    found = pictures(recording, {miss.label.frame for misses in shown.values() for miss in misses}, evaluation.topic)
    blank = Picture(first.size if all(first.size) else (640, 480))
    models = [
        {
            "name": model,
            "accuracy": accuracy([judgement]).value,
            "answers": timeline.answer_band(judgement, frames),
            "outcomes": timeline.outcome_bands(judgement, frames),
            "miss_count": sum(not verdict.right for verdict in judgement.verdicts),
            "misses": [(miss, found.get(miss.label.frame, blank)) for miss in shown[model]],
        }
        for model, judgement in judgements.items()
    ]
    return {"name": recording.name, "frames": frames, "truth": timeline.truth_bands(first, frames), "models": models}
