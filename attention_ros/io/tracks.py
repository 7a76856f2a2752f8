"""Tracks files: what perception saw, one line a frame, with the answers added in the output of `run`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import ConfigDict, Field, TypeAdapter, with_config
from typing_extensions import NotRequired, TypedDict

from attention_ros.io.jsonl import MAX_BOXES, Box, FrameNumber, JsonlWriter, Number, Triple, read_records
from attention_ros.io.labels import gaze_record
from attention_ros.scene import KEYPOINTS, Attention, Objects, Observation, People, Result, View

MAX_PEOPLE = 64

_FORMAT = "attention_ros.tracks"
_IDS_MAY_BE_NUMBERS = ConfigDict(coerce_numbers_to_str=True)
_MISSING = (0.0, 0.0, 0.0)
_Side = Annotated[int, Field(gt=0, le=1_000_000)]


@with_config(_IDS_MAY_BE_NUMBERS)
class _Person(TypedDict):
    id: str
    box: Box
    score: NotRequired[Number]
    keypoints: NotRequired[dict[str, Triple | None]]


@with_config(_IDS_MAY_BE_NUMBERS)
class _Object(TypedDict):
    id: NotRequired[str | None]
    label: str
    box: Box
    score: NotRequired[Number]


_Objects = Annotated[list[_Object], Field(max_length=MAX_BOXES)]


class _Line(TypedDict):
    frame: FrameNumber
    t: Annotated[float, Field(gt=-4e9, lt=4e9)]
    stamp_ns: NotRequired[Annotated[int, Field(gt=-(2**63), lt=2**63)]]
    size: tuple[_Side, _Side]
    view: NotRequired[tuple[Number, Number, Annotated[float, Field(gt=0, le=1e12)]]]
    people: Annotated[list[_Person], Field(max_length=MAX_PEOPLE)]
    objects: NotRequired[_Objects | None]
    detections: NotRequired[_Objects | None]


_LINE = TypeAdapter(_Line)


def is_tracks_file(path: str | Path) -> bool:
    return str(path).lower().endswith((".jsonl", ".jsonl.gz"))


def read_tracks(path: str | Path) -> Iterator[Observation]:
    """Streams a tracks file. The output of `run` gives back the observations that it was made from."""
    return read_records(Path(path), _FORMAT, _parse)


def _parse(text: str) -> Observation:
    line = _LINE.validate_json(text)
    looked = line.get("detections", line.get("objects"))
    return Observation(
        line["frame"],
        line.get("stamp_ns", round(line["t"] * 1e9)),
        line["size"],
        _people(line["people"]),
        None if looked is None else _objects(looked),
        View(*line.get("view", ())),
    )


def _people(records: list[_Person]) -> People:
    ids = tuple(record["id"] for record in records)
    if len(set(ids)) < len(ids):
        raise ValueError("two people have the same id")
    named = [{name.lower(): point for name, point in record.get("keypoints", {}).items()} for record in records]
    return People(
        ids,
        np.array([record["box"] for record in records]),
        np.array([record.get("score", 1.0) for record in records]),
        np.array([[points.get(name) or _MISSING for name in KEYPOINTS] for points in named]),
    )


def _objects(records: list[_Object]) -> Objects:
    return Objects(
        tuple(record.get("id") or "" for record in records),
        tuple(record["label"] for record in records),
        np.array([record["box"] for record in records]),
        np.array([record.get("score", 1.0) for record in records]),
    )


class TracksWriter(JsonlWriter):
    """Observations are written exactly, so that a replay gives the same answers; answers are rounded."""

    FORMAT = _FORMAT
    _first_ns: int | None = None

    def write(self, item: Observation | Result) -> None:
        observation = item.observation if isinstance(item, Result) else item
        if self._first_ns is None:
            self._first_ns = observation.stamp_ns
        record: dict[str, Any] = {
            "frame": int(observation.index),
            "t": round((observation.stamp_ns - self._first_ns) / 1e9, 6),
            "stamp_ns": int(observation.stamp_ns),
            "size": [int(side) for side in observation.size],
        }
        if (view := observation.view) != View():
            record["view"] = [float(view.x), float(view.y), float(view.scale)]
        record["people"] = _person_records(observation.people)
        record["objects"] = None if observation.detections is None else _object_records(observation.detections)
        if isinstance(item, Result):
            if item.depth_problem:
                record["depth_problem"] = item.depth_problem
            record["detections"], record["objects"] = record["objects"], _object_records(_rounded(item.candidates))
            for person, attention in zip(record["people"], item.attention, strict=True):
                person.update(_answer(attention))
        self._write_record(record)


def _person_records(people: People) -> list[dict[str, Any]]:
    rows = zip(people.ids, people.xyxy.tolist(), people.scores.tolist(), people.keypoints.tolist(), strict=True)
    return [
        {
            "id": person_id,
            "box": box,
            "score": score,
            "keypoints": {name: point for name, point in zip(KEYPOINTS, points, strict=True) if any(point)},
        }
        for person_id, box, score, points in rows
    ]


def _object_records(objects: Objects) -> list[dict[str, Any]]:
    rows = zip(objects.ids, objects.labels, objects.xyxy.tolist(), objects.scores.tolist(), strict=True)
    return [{"id": object_id, "label": label, "box": box, "score": score} for object_id, label, box, score in rows]


def _rounded(objects: Objects) -> Objects:
    return Objects(objects.ids, objects.labels, objects.xyxy.round(1), objects.scores.round(4))


def _answer(attention: Attention) -> dict[str, Any]:
    attended = _object_records(_rounded(attention.attended))
    for record, box in zip(attended, attention.boxes_3d, strict=False):
        record["box_3d"] = box and {"centre": box.centre_m.round(4).tolist(), "size": box.size_m.round(4).tolist()}
    return {
        "attended": attended,
        "phase": top_name(attention.phase),
        "task": top_name(attention.task),
        "subtask": top_name(attention.subtask),
        **({"gaze": gaze_record(attention.gaze)} if attention.gaze else {}),
    }


def top_name(probabilities: Mapping[str, float]) -> str | None:
    return max(probabilities, key=probabilities.__getitem__, default=None)
