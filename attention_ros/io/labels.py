"""Labels files: what each person truly attends to, on any of a recording's frames."""

from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, TypeAdapter
from typing_extensions import NotRequired, TypedDict

from attention_ros.io.jsonl import MAX_BOXES, Box, FrameNumber, JsonlWriter, Triple, read_records
from attention_ros.scene import Gaze, Label, Objects

_FORMAT = "attention_ros.labels"


class _Attended(TypedDict):
    label: str
    box: Box


class _Gaze(TypedDict):
    origin: Triple
    direction: Triple
    point: NotRequired[Triple | None]
    intention: NotRequired[str | None]


class _Line(TypedDict):
    frame: FrameNumber
    person: Box | None
    phase: Literal["approach", "reach", "use", "none"]
    attended: Annotated[list[_Attended], Field(max_length=MAX_BOXES)]
    task: NotRequired[str | None]
    subtask: NotRequired[str | None]
    gaze: NotRequired[_Gaze | None]


_LINE = TypeAdapter(_Line)


def read_labels(path: str | Path) -> list[Label]:
    """The labels in the file's order. Letter case carries no meaning, so every name comes back in lower case."""
    return list(read_records(Path(path), _FORMAT, _parse))


def _parse(text: str) -> Label:
    line = _LINE.validate_json(text.lower())
    attended, person, gaze = line["attended"], line["person"], line.get("gaze")
    return Label(
        line["frame"],
        None if person is None else np.array(person),
        line["phase"],
        Objects(
            ("",) * len(attended),
            tuple(record["label"].strip() for record in attended),
            np.array([record["box"] for record in attended]),
            np.ones(len(attended)),
        ),
        line.get("task"),
        line.get("subtask"),
        None if gaze is None else _gaze(gaze),
    )


def _gaze(record: _Gaze) -> Gaze:
    point = None if record.get("point") is None else np.array(record["point"])
    return Gaze(np.array(record["origin"]), np.array(record["direction"]), point, record.get("intention"))


def gaze_record(gaze: Gaze) -> dict[str, Any]:
    return {
        "origin": gaze.origin.round(4).tolist(),
        "direction": gaze.direction.round(6).tolist(),
        "point": None if gaze.point is None else gaze.point.round(4).tolist(),
        "intention": gaze.intention,
    }


class LabelsWriter(JsonlWriter):
    FORMAT = _FORMAT

    def write(self, label: Label) -> None:
        attended = zip(label.attended.labels, label.attended.xyxy.tolist(), strict=True)
        record: dict[str, Any] = {
            "frame": int(label.frame),
            "person": None if label.person_xyxy is None else label.person_xyxy.tolist(),
            "phase": label.phase,
            "attended": [{"label": name, "box": box} for name, box in attended],
        }
        record |= {key: name for key, name in (("task", label.task), ("subtask", label.subtask)) if name is not None}
        if label.gaze is not None:
            record["gaze"] = gaze_record(label.gaze)
        self._write_record(record)
