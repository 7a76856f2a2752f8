"""Labels from an export in the format "CVAT for video 1.1"."""

import logging
import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from attention_ros import geometry
from attention_ros.errors import UserError
from attention_ros.scene import PHASES, Array, Label, Objects

_log = logging.getLogger(__name__)
_YES, _NO = ("true", "yes", "1"), ("false", "no", "0", "none")
_UNSET = ("", "__undefined__")
_WHOLE_PICTURE = np.array([0, 0, 100_000.0, 100_000.0])


@dataclass(frozen=True, eq=False)
class _Shape:
    """One track on one frame. `phase` is None unless it is attended."""

    track: str
    name: str
    xyxy: Array
    attributes: dict[str, str]
    phase: str | None


def read_cvat(path: Path) -> list[Label]:
    """One label for each person on each frame where any track is visible."""
    tracks = _tracks(path)
    frames: dict[int, list[_Shape]] = defaultdict(list)
    for track in tracks:
        for element in track:
            if element.tag in ("box", "polygon") and element.get("outside", "0") != "1":
                try:
                    frames[_frame_number(element)].append(_shape(track, element))
                except ValueError as error:
                    where = f"track {track.get('id')}, frame {element.get('frame')}"
                    raise UserError(f"{path}, {where}: {error}; mend it in CVAT and export again") from None
    if not any("attended" in shape.attributes for shapes in frames.values() for shape in shapes):
        raise UserError(f"no track in {path} has an attribute named attended; add it to the objects' labels in CVAT")
    has_people = any(shape.name == "person" for shapes in frames.values() for shape in shapes)
    notes: set[str] = set()
    labels = [label for frame in sorted(frames) for label in _labels(frame, frames[frame], has_people, notes)]
    for note in sorted(notes):
        _log.warning("%s: %s", path, note)
    return labels


def _tracks(path: Path) -> list[ElementTree.Element]:
    remedy = 'export it as "CVAT for video 1.1" and give the annotations.xml inside the zip'
    try:
        tracks = ElementTree.parse(path).findall("track")
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise UserError(f"{path} is not XML ({error}); {remedy}") from None
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}; check the path") from None
    if not tracks:
        raise UserError(f"{path} holds no tracks; {remedy}")
    if len({track.get("task_id") for track in tracks}) > 1:
        raise UserError(f"{path} holds several videos; export one task at a time")
    return tracks


def _frame_number(element: ElementTree.Element) -> int:
    text = element.get("frame", "").strip()
    if not text.isdecimal():
        raise ValueError("the frame is not a whole number")
    return int(text)


def _shape(track: ElementTree.Element, element: ElementTree.Element) -> _Shape:
    given = (*track.findall("attribute"), *element.findall("attribute"))
    texts = {each.get("name", "").strip().lower(): (each.text or "").strip().lower() for each in given}
    attributes = {name: "" if text in _UNSET else text for name, text in texts.items()}
    attended, phase = attributes.get("attended") or "none", attributes.get("phase") or "none"
    if attended not in (*_YES, *_NO, *PHASES):
        raise ValueError(f"attended is {attended!r}, not true, false, none or one of {', '.join(PHASES)}")
    if phase not in (*PHASES, "none"):
        raise ValueError(f"phase is {phase!r}, not none or one of {', '.join(PHASES)}")
    stated = None if attended in _NO else attended if attended in PHASES else phase
    return _Shape(track.get("id", ""), track.get("label", "").strip().lower(), _xyxy(element), attributes, stated)


def _xyxy(element: ElementTree.Element) -> Array:
    """The upright box around a polygon or a turned box."""
    if element.tag == "polygon":
        points = np.array([point.split(",") for point in element.get("points", "").split(";")], float).reshape(-1, 2)
    else:
        x1, y1, x2, y2 = (float(element.get(name, "nan")) for name in ("xtl", "ytl", "xbr", "ybr"))
        angle = math.radians(float(element.get("rotation", "0")))
        turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
        corners = np.array([[x1, y1], [x2, y1], [x2, y2], [x1, y2]])
        points = (corners - corners.mean(axis=0)) @ turn + corners.mean(axis=0)
    if not np.isfinite(points).all():
        raise ValueError("a corner is missing or is not a number")
    return np.concatenate([points.min(axis=0), points.max(axis=0)]).round(2)


def _labels(frame: int, shapes: list[_Shape], has_people: bool, notes: set[str]) -> list[Label]:
    people = [shape for shape in shapes if shape.name == "person"]
    attended = [shape for shape in shapes if shape.phase and shape.name != "person"]
    if not people and has_people and not attended:
        return [Label(frame, None, "none", Objects.empty())]
    if not people:
        notes.add("where no person track is drawn, labels are compared with the largest person in view")
        people = [_Shape("", "person", _WHOLE_PICTURE, {}, None)]
    owners = [_owner(shape, people, notes) for shape in attended]
    return [
        _label(frame, person, [shape for shape, owner in zip(attended, owners, strict=True) if owner is person])
        for person in people
    ]


def _owner(shape: _Shape, people: list[_Shape], notes: set[str]) -> _Shape:
    """The person whose `name` attribute, or else track id, is the object's `person` attribute."""
    wanted = shape.attributes.get("person")
    named = [person for person in people if (person.attributes.get("name") or person.track) == wanted] or people
    if len(named) > 1:
        notes.add(f"track {shape.track} names none of the people in view, so it goes to the nearest")
    centre = geometry.centres(shape.xyxy)
    return min(named, key=lambda p: (geometry.gaps(p.xyxy, centre), math.dist(geometry.centres(p.xyxy), centre)))


def _label(frame: int, person: _Shape, attended: list[_Shape]) -> Label:
    stated = {shape.phase for shape in attended} | {person.attributes.get("phase")}
    phase = next((name for name in reversed(PHASES) if name in stated), "use") if attended else "none"
    boxes, count = np.array([shape.xyxy for shape in attended]), len(attended)
    objects = Objects(("",) * count, tuple(shape.name for shape in attended), boxes, np.ones(count))
    task, subtask = (person.attributes.get(name) or None for name in ("task", "subtask"))
    return Label(frame, person.xyxy, phase, objects, task, subtask)
